# A radar pulse enters dry sand, and echoes from a steel pipe, a cavity and the clay below.
physics: maxwell
grid:
  min: [-0.8 m, -0.2 m, -0.8 m]
  max: [0.8 m, 0.2 m, 0.2 m]
  spacing: 8 mm  # coarser than `auto`, for a quick first run
time:
  duration: 16 ns
materials:
  sand: {permittivity: 4, conductivity: 1 mS/m}
  clay: {permittivity: 8, conductivity: 20 mS/m}
geometry:
  - {shape: box, min: [-.inf, -.inf, -.inf], max: [.inf, .inf, 0], material: sand}
  - shape: polygon
    axis: y
    vertices: [[-0.8, -0.8], [0.8, -0.8], [0.8, -0.55], [-0.8, -0.7]]
    material: clay
  - {shape: cylinder, center: [0, 0, -0.4 m], radius: 5 cm, axis: y, material: pec}
  - {shape: sphere, center: [-0.45 m, 0, -0.3 m], radius: 8 cm, material: vacuum}
sources:
  - type: point
    position: [0, 0, 16 mm]
    direction: [0, 1, 0]
    amplitude: 1 mA*m
    waveform: {type: ricker, frequency: 600 MHz}
monitors:
  receivers:
    type: probe
    fields: [Ey]
    line: {from: [-0.7 m, 0, 16 mm], to: [0.7 m, 0, 16 mm], count: 71}
  section:
    type: snapshot
    fields: [Ey]
    min: [-.inf, 0, -.inf]
    max: [.inf, 0, .inf]
    every: 1 ns
  total: {type: energy, every: 20}
