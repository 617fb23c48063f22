# A silicon rod on glass, in 2D, lit from the air at 30 degrees. The plane wave's box and the far field's cut through the glass.
physics: maxwell
grid: {min: [-500 nm, 0, -350 nm], max: [500 nm, 0, 550 nm], spacing: auto}
materials:
  glass: {index: 1.5}
  silicon: {index: 3.5}
geometry:
  - {shape: box, min: [-.inf, -.inf, -.inf], max: [.inf, .inf, 0], material: glass}
  - {shape: cylinder, center: [0, 0, 120 nm], axis: [0, 1, 0], radius: 120 nm, material: silicon}
sources:
  - {type: plane_wave, min: [-300 nm, -.inf, -150 nm], max: [300 nm, .inf, 380 nm], direction: [0.5, 0, -0.866], polarization: [0, 1, 0],
     waveform: {type: pulse, band: [220 THz, 340 THz]}}
monitors:
  far: {type: far_field, min: [-400 nm, 0, -250 nm], max: [400 nm, 0, 470 nm], wavelengths: [1 um, 1.15 um, 1.3 um]}
  near: {type: dft, fields: [Ey], wavelengths: [1.15 um]}
