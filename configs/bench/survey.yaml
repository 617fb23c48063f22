# 48 shots over a 2D earth, each with 400 receivers.
physics: acoustic
grid: {min: [0, 0, 0], max: [12 km, 0, 4 km], spacing: 12.5 m}
time: {duration: 5 s}
boundaries: {z_min: free}
materials:
  earth: {vp: {file: section.raw, shape: [33, 33]}}
sources:
  - {type: point, position: [200, 0, 10], waveform: {type: ricker, frequency: 10 Hz}}
survey:
  line: {from: [200, 0, 10], to: [11800, 0, 10], count: 48}
monitors:
  cable: {type: probe, fields: [p], line: {from: [0, 0, 15], to: [12 km, 0, 15], count: 400}, every: 4 ms}
