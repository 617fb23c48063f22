# A plane wave on a dielectric sphere, with its scattered power and its pattern.
physics: maxwell
grid: {min: [-1 um, -1 um, -1 um], max: [1 um, 1 um, 1 um], spacing: 8 nm}
time: {duration: 120 fs}
materials:
  bead: {index: 1.6}
geometry:
  - {shape: sphere, center: [0, 0, 0], radius: 0.6 um, material: bead}
sources:
  - {type: plane_wave, min: [-0.75 um, -0.75 um, -0.75 um], max: [0.75 um, 0.75 um, 0.75 um], direction: [0, 0, 1],
     polarization: [1, 0, 0], waveform: {type: pulse, band: [400 THz, 650 THz]}}
monitors:
  scattered: {type: flux, min: &low [-0.9 um, -0.9 um, -0.9 um], max: &high [0.9 um, 0.9 um, 0.9 um],
              wavelengths: {from: 480 nm, to: 720 nm, count: 25}}
  pattern: {type: far_field, min: *low, max: *high, wavelengths: [532 nm]}
