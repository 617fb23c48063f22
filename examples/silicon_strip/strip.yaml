# The cross-section of a silicon wire of 500 x 220 nm in oxide. The guide runs along x, in which the grid is flat.
physics: maxwell
grid: {min: [0, -1.2 um, -1 um], max: [0, 1.2 um, 1 um], spacing: auto}
materials:
  silicon: {library: silicon}
  oxide: {library: silica}
background: oxide
geometry:
  - {shape: box, min: [-.inf, -250 nm, -110 nm], max: [.inf, 250 nm, 110 nm], material: silicon}
modes: {wavelengths: [1.55 um], count: 3}
