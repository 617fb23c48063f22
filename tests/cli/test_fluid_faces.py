"""The face between two fluids, wherever it lies among the nodes."""

import numpy as np
import pytest

from rock_jobs import WATER, misfit, probe, results_of, shot, traces

MIDDLE = np.array([600.0, 0, 300])
HEAVY = 2200


def heard(source, receivers, **more):
    job = shot(WATER, [1200, 0, 600], 6, source, 10, 0.9, monitors={"rx": probe("p", *receivers)})
    job["time"]["step"] = 1e-3
    job["materials"]["heavy"] = WATER | {"density": HEAVY}
    return traces(results_of(job | more)["rx"])[..., 0]


# A steep face would need the rest of the tensor of densities.
@pytest.mark.parametrize(
    ("degrees", "shift", "bound"),
    [(0, 0, 0.001), (0, 1.5, 0.001), (0, 3, 0.001), (7, 0, 0.005), (25, 0, 0.012)],
)
def test_a_change_of_density_alone_reflects_as_an_image(degrees, shift, bound):
    angle = np.radians(degrees)
    along = np.array([np.cos(angle), 0, np.sin(angle)])
    down = np.array([-np.sin(angle), 0, np.cos(angle)])

    def place(distance, depth):
        return MIDDLE + distance * along + (depth + shift) * down

    corners = [place(*corner)[::2].tolist() for corner in [(-2e3, 0), (2e3, 0), (0, 4e3)]]
    ground = {"shape": "polygon", "axis": "y", "vertices": corners, "material": "heavy"}
    receivers = [place(-100, -90), place(400, -90)]
    echo = (HEAVY - 1000) / (HEAVY + 1000) * heard(place(-400, 80), receivers)
    wanted = heard(place(-400, -80), receivers) + echo
    got = heard(place(-400, -80), receivers, geometry=[ground])
    assert max(misfit(got[:, n], wanted[:, n]) for n in (0, 1)) < bound


@pytest.mark.filterwarnings("ignore:.*cells per wavelength")
@pytest.mark.parametrize("order", [4, 8])
@pytest.mark.parametrize(
    "other", [(1500, 9900), (1400, 9900), (700, 4000), (1600, 9900), (1500, 101)]
)
@pytest.mark.parametrize("width", [0, 12])
def test_balls_of_another_fluid_are_stable_at_the_default_step(order, other, width):
    random = np.random.default_rng(0)
    size = [24, width, 24] if width else [60, 0, 60]
    job = shot(WATER, size, 1, np.multiply(size, 0.51), 200, 1, time={"steps": 1500})
    job["grid"]["order"] = order
    job["boundaries"] = dict.fromkeys("xyz" if width else "xz", "periodic")
    job["materials"]["other"] = {"vp": other[0], "density": other[1]}
    job["geometry"] = [
        {
            "shape": "sphere",
            "center": (random.random(3) * size).tolist(),
            "radius": radius,
            "material": "other",
        }
        for radius in random.uniform(0.4, 5, 25).tolist()
    ]
    job["monitors"] = {"rx": probe("p", np.multiply(size, 0.3))}
    pressure = abs(traces(results_of(job)["rx"]))
    assert pressure[-500:].max() < 3 * pressure[:500].max()
