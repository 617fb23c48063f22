# A boat tows an air gun and a streamer over a flat sea floor and a buried dome. z is depth.
physics: acoustic
grid: {min: [0, 0, 0], max: [3 km, 0, 1.2 km], spacing: auto}
time: {duration: 1.6 s}
boundaries: {z_min: free}
materials:
  water: {vp: 1500 m/s, density: 1.0 g/cm^3}
  sediment: {vp: 2000 m/s, density: 2.0 g/cm^3, qp: 80}
  salt: {vp: 4500 m/s, density: 2.2 g/cm^3}
background: water
geometry:
  - {shape: box, min: [-.inf, -.inf, 450 m], max: [.inf, .inf, .inf], material: sediment}
  - {shape: cylinder, center: [1.8 km, 0, 1.4 km], radius: 600 m, axis: y, material: salt}
sources:
  - {type: point, position: [1200 m, 0, 8 m], amplitude: 100 kPa, waveform: {type: ricker, frequency: 15 Hz}}
survey:
  line: {from: [1200 m, 0, 8 m], to: [2700 m, 0, 8 m], count: 6}
monitors:
  streamer:
    type: probe
    fields: [p]
    line: {from: [1100 m, 0, 12 m], to: [150 m, 0, 12 m], count: 77}
    spread: moving
    every: 4 ms
    segy: true
