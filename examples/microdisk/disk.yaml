# A dipole in the rim of a dielectric disk, in 2D. It emits faster at each whispering-gallery mode.
physics: maxwell
grid: {min: [-1.8 um, -1.8 um, 0], max: [1.8 um, 1.8 um, 0], spacing: auto}
symmetry: {y: pmc}
materials:
  nitride: {index: 2}
geometry:
  - {shape: cylinder, center: [0, 0, 0], radius: 1 um, material: nitride}
sources:
  - {type: point, position: [0.85 um, 0, 0], direction: [0, 0, 1], waveform: {type: pulse, band: [195 THz, 265 THz]}}
monitors:
  dipole: {type: emission, frequencies: {from: 200 THz, to: 260 THz, count: 241}}
  gallery: {type: resonances, fields: [Ez], positions: [[-0.85 um, 0, 0]]}
  field: {type: dft, fields: [Ez], frequencies: [257.1 THz]}
