# 512^3 points with the absorbing layers, in a gridded earth whose files `undula bench` makes.
physics: acoustic
grid: {min: [0, 0, 0], max: [4800, 4800, 4800], spacing: 10, order: 8}
time: {steps: 2000}
boundaries: {absorbing_cells: 16}
materials:
  earth:
    vp: {file: vp.raw, shape: [33, 33, 33]}
sources:
  - {type: point, position: [2400, 2400, 2400], waveform: {type: sine, frequency: 10}}
monitors:
  rx: {type: probe, fields: [p], positions: [[2500, 2400, 2400]]}
