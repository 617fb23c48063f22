# One cell of a square lattice of alumina rods in air, with a period of 1 um. E lies along the rods.
physics: maxwell
grid: {min: [-0.5 um, -0.5 um, 0], max: [0.5 um, 0.5 um, 0], spacing: auto}
time: {duration: 0.3 ps}
boundaries: {x: periodic, y: periodic, bloch_phase: [180, 180, 0]}
materials:
  alumina: {permittivity: 8.9}
geometry:
  - {shape: cylinder, center: [0, 0, 0], radius: 0.2 um, material: alumina}
sources:
  # No mode has a node at a point that lies on no mirror.
  - {type: point, position: [0.12 um, 0.31 um, 0], direction: [0, 0, 1], waveform: {type: pulse, band: [15 THz, 210 THz]}}
monitors:
  bands: {type: resonances, fields: [Ez], positions: [[0.12 um, 0.31 um, 0], [-0.27 um, 0.08 um, 0]]}
