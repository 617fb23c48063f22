# A force in shale whose bedding dips by 30 degrees.
physics: elastic
grid: {min: [-800 m, 0, -800 m], max: [800 m, 0, 800 m], spacing: auto}
time: {duration: 0.5 s}
materials:
  shale: {vp: 3000 m/s, vs: 1500 m/s, density: 2400 kg/m^3, epsilon: 0.28, delta: 0.05, tilt: 30}
sources:
  - {type: point, position: [0, 0, 0], direction: [1, 0, 0], amplitude: 1 MN, waveform: {type: ricker, frequency: 14 Hz}}
monitors:
  # 750 m along the axis of symmetry, and 750 m across it.
  geophones: {type: probe, fields: [p], positions: [[375 m, 0, 649.5 m], [649.5 m, 0, -375 m]], every: 0.5 ms}
  section: {type: snapshot, fields: [vx], every: 0.1 s}
