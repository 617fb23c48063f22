"""Images two vessels from the sound that they give off when light strikes them."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr

import undula

x = np.linspace(-4e-3, 4e-3, 81)
vessels = xr.DataArray(np.zeros((x.size, x.size)), {"z": x, "x": x})
for across, down, width in ((-1e-3, 0.5e-3, 0.3e-3), (1.2e-3, -0.8e-3, 0.2e-3)):
    vessels += 1e4 * np.exp(-((vessels.z - down) ** 2 + (vessels.x - across) ** 2) / (2 * width**2))

radius, sensors, speed, duration = 3.6e-3, 96, 1500, 8e-6
angles = np.linspace(0, 2 * np.pi, sensors, endpoint=False)
ring = radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
tissue = {
    "physics": "acoustic",
    "grid": {"min": [x[0], 0, x[0]], "max": [x[-1], 0, x[-1]], "spacing": x[1] - x[0]},
    "materials": {"tissue": {"vp": speed}},
    "time": {"steps": 400, "step": duration / 400},
}
listen = {"ring": {"type": "probe", "fields": ["p"], "positions": ring}}
heard = undula.Job(tissue | {"initial": {"p": vessels}, "monitors": listen}).run()["ring"].p

# A line of point sources sends a pressure p inwards if it is driven by 2 / c times the slope of p.
backwards = heard.assign_coords(time=duration - heard.time).sortby("time").differentiate("time")
amplitude = 2 / speed * (2 * np.pi * radius / sensors)
sources = [
    {"type": "point", "position": place, "amplitude": amplitude, "waveform": backwards[:, n]}
    for n, place in enumerate(ring)
]
look = {"image": {"type": "snapshot", "fields": ["p"], "every": 400}}
image = undula.Job(tissue | {"sources": sources, "monitors": look}).run()["image"].p[-1].squeeze()

inside = np.hypot(x[:, None], x) < 0.8 * radius
error = np.linalg.norm((image.values - vessels.values)[inside]) / np.linalg.norm(vessels)
print(f"error: {100 * error:.1f} %")
figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
vessels.plot.imshow(ax=left, vmin=0, vmax=1e4)
image.plot.imshow(ax=right, vmin=0, vmax=1e4)
figure.savefig("vessels.png")
