# A focused tone through fat into liver, both absorbing, and its amplitude everywhere.
physics: acoustic
grid: {min: [-25 mm, -25 mm, -1 mm], max: [25 mm, 25 mm, 80 mm], spacing: 0.2 mm}
time: {duration: 80 us}
materials:
  water: {vp: 1490, density: 1000}
  fat: {vp: 1450, density: 920, absorption_db_per_cm: 0.6, absorption_power: 1.1}
  liver: {vp: 1580, density: 1060, absorption_db_per_cm: 0.7, absorption_power: 1.1}
background: water
geometry:
  - {shape: cylinder, center: [0, 0, 140 mm], radius: 120 mm, axis: y, material: fat}
  - {shape: cylinder, center: [0, 0, 140 mm], radius: 105 mm, axis: y, material: liver}
sources:
  - {type: bowl, position: [0, 0, 0], direction: [0, 0, 1], diameter: 44 mm, curvature_radius: 55 mm,
     amplitude: 100 kPa, waveform: {type: sine, frequency: 1 MHz}}
monitors:
  beam: {type: dft, fields: [p], frequencies: [1 MHz], stride: 2}
