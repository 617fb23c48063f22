# A hammer blow beside a hill 100 m high, heard by geophones and by a fibre in a trench. Here z points down.
physics: elastic
grid: {min: [0, 0, -120 m], max: [1200 m, 0, 240 m], spacing: auto}
time: {duration: 0.9 s}
materials:
  rock: {vp: 3000 m/s, vs: 1700 m/s, density: 2300 kg/m^3}
background: vacuum
geometry:
  - {shape: terrain, height: {file: hill.npy}, side: above, material: rock}
sources:
  - type: point
    position: [100 m, 0, 0]
    under_terrain: true
    direction: [0, 0, 1]
    amplitude: 1 MN
    waveform: {type: ricker, frequency: 10 Hz}
monitors:
  geophones:
    type: probe
    fields: [uz]
    line: {from: [150 m, 0, 0], to: [1150 m, 0, 0], count: 51}
    under_terrain: true
    every: 2 ms
    segy: true
  trench: {type: fibre, path: [[150 m, 0, 1 m], [1150 m, 0, 1 m]], under_terrain: true, gauge_length: 10 m, every: 2 ms}
