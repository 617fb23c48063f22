# A silicon taper in silica, both with their dispersion, between two mode ports.
physics: maxwell
grid: {min: [-8 um, -2 um, -1.2 um], max: [8 um, 2 um, 1.2 um], spacing: 25 nm}
time: {duration: 0.5 ps}
materials:
  core: {library: silicon}
  cladding: {library: silica}
background: cladding
geometry:
  - shape: polygon
    span: [-110 nm, 110 nm]
    material: core
    vertices: [[-9 um, -0.2 um], [-6 um, -0.2 um], [6 um, -0.7 um], [9 um, -0.7 um],
               [9 um, 0.7 um], [6 um, 0.7 um], [-6 um, 0.2 um], [-9 um, 0.2 um]]
ports:
  narrow: {type: mode, min: [-7 um, -1.5 um, -1 um], max: [-7 um, 1.5 um, 1 um], direction: [1, 0, 0]}
  wide: {type: mode, min: [7 um, -1.8 um, -1 um], max: [7 um, 1.8 um, 1 um], direction: [-1, 0, 0]}
sources:
  - {type: port, port: narrow, waveform: {type: pulse, band: [215 THz, 240 THz]}}
monitors:
  circuit: {type: s_parameters, wavelengths: {from: 1.28 um, to: 1.34 um, count: 31}}
