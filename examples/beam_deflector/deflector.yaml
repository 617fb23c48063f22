# One period of a metasurface, in 2D: silicon ridges on glass, each wider than the last, turn light into the first order.
physics: maxwell
grid: {min: [0, 0, -0.6 um], max: [2.4 um, 0, 1.6 um], spacing: auto}
time: {duration: 3 ps, until_decayed: 1e-3}
boundaries: {x: periodic}
materials:
  silicon: {index: 3.48}
  glass: {index: 1.444}
geometry:
  - {shape: box, min: [-.inf, -.inf, -.inf], max: [.inf, .inf, 0], material: glass}
  - {shape: box, min: [0.58 um, -.inf, 0], max: [0.62 um, .inf, 0.6 um], material: silicon}
  - {shape: box, min: [1.16 um, -.inf, 0], max: [1.24 um, .inf, 0.6 um], material: silicon}
  - {shape: box, min: [1.71 um, -.inf, 0], max: [1.89 um, .inf, 0.6 um], material: silicon}
sources:
  - {type: plane_wave, min: [-.inf, -.inf, -0.3 um], max: [.inf, .inf, .inf], direction: [0, 0, 1], polarization: [0, 1, 0],
     waveform: {type: pulse, band: [185 THz, 202 THz]}}
monitors:
  through: {type: orders, min: [-.inf, 0, 1.4 um], max: [.inf, 0, 1.4 um], wavelengths: &band {from: 1.5 um, to: 1.6 um, count: 21}}
  back: {type: orders, min: [-.inf, 0, -0.5 um], max: [.inf, 0, -0.5 um], wavelengths: *band}
  field: {type: dft, fields: [Ey], wavelengths: [1.55 um]}
