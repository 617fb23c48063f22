# SCEC's LOH.1: a strike-slip point source under a soft layer. x is north, y east and z down.
physics: elastic
grid: {min: [-1 km, -1 km, 0], max: [4 km, 5 km, 3 km], spacing: auto}
time: {duration: 7 s}
boundaries: {z_min: free, absorbing_cells: 12}
materials:
  layer: {vp: 4000, vs: 2000, density: 2600}
  rock: {vp: 6000, vs: 3464, density: 2700}
background: rock
geometry:
  - {shape: box, min: [-.inf, -.inf, -.inf], max: [.inf, .inf, 1 km], material: layer}
sources:
  - type: moment
    position: [0, 0, 2 km]
    strike: 0
    dip: 90
    rake: 0
    amplitude: 1e18 N*m
    waveform: {type: gaussian, sigma: 0.2 s, normalize: area}
monitors:
  stations: {type: probe, fields: [vx, vy, vz], line: {from: [600, 800, 0], to: [3000, 4000, 0], count: 5}}
  shaking: {type: peak, fields: [vx, vy], min: [-.inf, -.inf, 0], max: [.inf, .inf, 0]}
