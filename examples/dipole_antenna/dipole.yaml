# A wire dipole for 2.45 GHz, on cells that grow from 1 mm at the wire to 5 mm.
physics: maxwell
grid:
  min: [-40 mm, -40 mm, -55 mm]
  max: [40 mm, 40 mm, 55 mm]
  spacing: auto
  refine:
    wire: {min: [-1 mm, -1 mm, -28 mm], max: [1 mm, 1 mm, 28 mm], spacing: [1 mm, 1 mm, 2 mm]}
    feed: {min: [-1 mm, -1 mm, -1 mm], max: [1 mm, 1 mm, 1 mm], spacing: 1 mm}
time: {duration: 20 ns, until_decayed: 1e-4}
symmetry: {x: pmc, y: pmc}
geometry:
  - {shape: wire, from: [0, 0, -28 mm], to: [0, 0, 28 mm], material: pec}
ports:
  feed: {type: lumped, min: [0, 0, -1 mm], max: [0, 0, 1 mm], axis: z, resistance: 73 ohm}
sources:
  - {type: port, waveform: {type: pulse, band: [1.5 GHz, 3.5 GHz]}}
monitors:
  match: {type: s_parameters, frequencies: {from: 1.5 GHz, to: 3.5 GHz, count: 201}}
  far: {type: far_field, min: [-30 mm, -30 mm, -45 mm], max: [30 mm, 30 mm, 45 mm],
        frequencies: {from: 2.05 GHz, to: 2.85 GHz, count: 5}, phi: {from: 0, to: 330, count: 12}}
  near: {type: dft, fields: [Hy], min: [-.inf, 0, -.inf], max: [.inf, 0, .inf], frequencies: [2.45 GHz]}
