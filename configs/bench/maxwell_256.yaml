# 256^3 cells with the absorbing layers: a dipole in a block of lossy soil, probed at every step.
physics: maxwell
grid: {min: [0, 0, 0], max: [236 mm, 236 mm, 236 mm], spacing: 1 mm}
time: {steps: 2000}
boundaries: {absorbing_cells: 10}
materials:
  soil: {permittivity: 4, conductivity: 0.001}
geometry:
  - {shape: box, min: [54 mm, 54 mm, 54 mm], max: [182 mm, 182 mm, 182 mm], material: soil}
sources:
  - {type: point, position: [118 mm, 118 mm, 118 mm], direction: [0, 0, 1], waveform: {type: sine, frequency: 6 GHz}}
monitors:
  rx: {type: probe, fields: [Ez], positions: [[128 mm, 118 mm, 118 mm]]}
