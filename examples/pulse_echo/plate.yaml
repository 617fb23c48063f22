# One transducer sends a burst into a steel plate 20 mm thick, and hears a crack at 12 mm and the back wall.
physics: elastic
grid: {min: [-12 mm, 0, 0], max: [12 mm, 0, 20 mm], spacing: auto}
time: {duration: 9 us}
boundaries: {z: free}
materials:
  steel: {vp: 5900 m/s, vs: 3200 m/s, density: 7850 kg/m^3}
background: steel
geometry:
  - {shape: box, min: [0, -.inf, 12 mm], max: [4 mm, .inf, 12.05 mm], material: vacuum}
sources:
  - type: piston
    position: [0, 0, 0]
    direction: [0, 0, 1]
    diameter: 10 mm
    amplitude: 100 kPa
    waveform: {type: burst, frequency: 2.25 MHz, cycles: 3}
monitors:
  a_scan: {type: transducer, position: [0, 0, 0], direction: [0, 0, 1], diameter: 10 mm}
