# A bowl of 16 mm radius and aperture, driven at 500 kHz and 60 kPa in water.
physics: acoustic
grid: {min: [-9 mm, -9 mm, -1 mm], max: [9 mm, 9 mm, 23 mm], spacing: auto}
time: {duration: 36 us, step: 60 ns}
materials:
  water: {vp: 1500 m/s, density: 1000 kg/m^3}
sources:
  - type: bowl
    position: [0, 0, 0]
    direction: [0, 0, 1]
    diameter: 16 mm
    curvature_radius: 16 mm
    amplitude: 60 kPa
    waveform: {type: sine, frequency: 500 kHz}
monitors:
  axis: {type: dft, fields: [p], frequencies: [500 kHz], line: {from: [0, 0, 4 mm], to: [0, 0, 22 mm], count: 181}}
  beam: {type: peak, fields: [p], min: [-.inf, 0, -.inf], max: [.inf, 0, .inf], start: 28 us}
