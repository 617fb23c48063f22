# A gold sphere of 80 nm diameter in water, lit by a plane wave. Two mirrors leave a quarter of the work.
physics: maxwell
grid: {min: [-72 nm, -72 nm, -72 nm], max: [72 nm, 72 nm, 72 nm], spacing: auto}
time: {duration: 100 fs, until_decayed: 1e-4}
symmetry: {x: pec, y: pmc}
materials:
  water: {index: 1.33}
  gold: {library: gold}
background: water
geometry:
  - {shape: sphere, center: [0, 0, 0], radius: 40 nm, material: gold}
sources:
  - {type: plane_wave, min: [-56 nm, -56 nm, -56 nm], max: [56 nm, 56 nm, 56 nm], direction: [0, 0, 1], polarization: [1, 0, 0],
     waveform: {type: pulse, band: [400 THz, 700 THz]}}
monitors:
  scattered: {type: flux, min: [-64 nm, -64 nm, -64 nm], max: [64 nm, 64 nm, 64 nm], wavelengths: &band {from: 450 nm, to: 700 nm, count: 26}}
  inside: {type: flux, min: [-48 nm, -48 nm, -48 nm], max: [48 nm, 48 nm, 48 nm], wavelengths: *band}
  far: {type: far_field, min: [-64 nm, -64 nm, -64 nm], max: [64 nm, 64 nm, 64 nm], wavelengths: [500 nm, 550 nm, 600 nm], phi: [0, 90, 180, 270]}
