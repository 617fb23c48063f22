# 512^3 points with the absorbing layers, in an anisotropic earth with a tilted axis, whose files `undula bench` makes.
physics: acoustic
grid: {min: [0, 0, 0], max: [4540, 4540, 4540], spacing: 10, order: 8}
time: {steps: 2000}
materials:
  earth:
    vp: {file: vp.raw, shape: [33, 33, 33]}
    density: {file: density.raw, shape: [33, 33, 33]}
    epsilon: {file: epsilon.raw, shape: [33, 33, 33]}
    delta: {file: delta.raw, shape: [33, 33, 33]}
    tilt: {file: tilt.raw, shape: [33, 33, 33]}
    azimuth: 20
sources:
  - {type: point, position: [2400, 2400, 2400], waveform: {type: sine, frequency: 10}}
monitors:
  rx: {type: probe, fields: [p], positions: [[2500, 2400, 2400]]}
