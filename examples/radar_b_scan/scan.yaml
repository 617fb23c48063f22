# A radar is pulled across a buried pipe, in 2D; each position is one shot.
physics: maxwell
grid: {min: [-0.6 m, 0, -0.5 m], max: [0.6 m, 0, 0.1 m], spacing: 5 mm}
time: {duration: 12 ns}
materials:
  sand: {permittivity: 4, conductivity: 1 mS/m}
geometry:
  - {shape: box, min: [-.inf, -.inf, -.inf], max: [.inf, .inf, 0], material: sand}
  - {shape: cylinder, center: [0, 0, -0.35 m], radius: 5 cm, axis: y, material: pec}
sources:
  - {type: point, position: [-2 cm, 0, 0], direction: [0, 1, 0], amplitude: 1 mA, waveform: {type: ricker, frequency: 800 MHz}}
survey:
  line: {from: [-0.52 m, 0, 0], to: [0.48 m, 0, 0], count: 41}
monitors:
  receiver: {type: probe, fields: [Ey], positions: [[2 cm, 0, 0]], spread: moving}
