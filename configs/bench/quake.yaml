# An earthquake in a gridded crust with attenuation, under a free surface with stations.
physics: elastic
grid: {min: [0, 0, 0], max: [16 km, 16 km, 8 km], spacing: 50 m}
time: {duration: 8 s}
boundaries: {z_min: free}
materials:
  crust:
    vp: {file: vp.raw, shape: [33, 33, 33]}
    vs: {file: vs.raw, shape: [33, 33, 33]}
    density: {file: density.raw, shape: [33, 33, 33]}
    qp: 120
    qs: 60
sources:
  - {type: moment, position: [7 km, 8 km, 4 km], strike: 110, dip: 45, rake: 90, amplitude: 1e16 N*m,
     waveform: {type: gaussian, sigma: 0.2 s, normalize: area}}
monitors:
  stations: {type: probe, fields: [vx, vy, vz], grid: {min: [1 km, 1 km, 0], max: [15 km, 15 km, 0], count: [8, 8, 1]}, every: 20 ms}
