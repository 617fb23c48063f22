# A cylindrical transducer of 1 MHz, focused through water into liver.
physics: acoustic
grid: {min: [-7 mm, 0, -0.5 mm], max: [7 mm, 0, 18 mm], spacing: 0.125 mm}
time: {duration: 22 us}
materials:
  water: {vp: 1500 m/s, density: 1000 kg/m^3, b_over_a: 5}
  liver: {vp: 1580 m/s, density: 1060 kg/m^3, b_over_a: 6.8, absorption_db_per_cm: 0.5, absorption_power: 1.1}
background: water
geometry:
  - {shape: terrain, height: 4 mm, side: above, material: liver}
sources:
  - type: bowl
    position: [0, 0, 0]
    direction: [0, 0, 1]
    diameter: 12 mm
    curvature_radius: 12 mm
    amplitude: 1 MPa
    waveform: {type: sine, frequency: 1 MHz}
monitors:
  focus: {type: probe, fields: [p], positions: [[0, 0, 10 mm]]}
  harmonics: {type: dft, fields: [p], frequencies: [1 MHz, 2 MHz]}
  tension: {type: peak_negative, fields: [p], start: 18 us}
  beam: {type: intensity}
  heat: {type: heating}
