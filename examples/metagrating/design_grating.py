"""Designs a silicon grating that turns light of 1050 nm by 50 degrees, from a grey start."""

import argparse
from functools import partial
from math import inf

import numpy as np
from matplotlib.image import imsave
from numpy.typing import NDArray

import undula
from undula.design import optimise

Array = NDArray[np.float64]
PIXELS = "materials.design.permittivity.file"
CONTRAST = 3.45**2 - 1
PERIOD = np.array([1050e-9 / np.sin(np.radians(50)), 525e-9])
HEIGHT = 325e-9
# The stages on cells as large as the pixels, and then those on cells half as large.
STAGES = [[(6, 0), (12, 0), (24, 10), (48, 100)], [(96, 300), (256, 1000)]]
# A little loss while it is designed keeps a grating from relying on a sharp resonance.
DAMPING = {"materials.design.conductivity": "60 S/m"}


def grating(pixels: tuple[int, int], cells_in_pixel: int) -> undula.Job:
    """The pixels are counted along y, and then x."""
    pixel = PERIOD / pixels[::-1]
    design = {
        "file": np.ones(pixels),
        "axes": "yx",
        "min": [*pixel / 2, 0],
        "max": [*PERIOD - pixel / 2, HEIGHT],
    }
    spacing = np.array([*pixel, HEIGHT / round(HEIGHT / pixel[1])]) / cells_in_pixel
    light = {"type": "plane_wave", "direction": [0, 0, 1], "polarization": [1, 0, 0]}
    behind = {"min": [-inf, -inf, -HEIGHT / 2], "max": [inf, inf, inf]}
    plane = {"min": [-inf, -inf, 1.75 * HEIGHT], "max": [inf, inf, 1.75 * HEIGHT]}
    config = {
        "physics": "maxwell",
        "grid": {"min": [0, 0, -HEIGHT], "max": [*PERIOD, 2 * HEIGHT], "spacing": spacing},
        # A design on its way may ring for longer, and its gradient is exact all the same.
        "time": {"duration": "300 fs", "accept_unconverged": True},
        "boundaries": {"x": "periodic", "y": "periodic"},
        "materials": {"silica": {"index": 1.45}, "design": {"permittivity": design}},
        "geometry": [
            {"shape": "box", "min": [-inf, -inf, -inf], "max": [inf, inf, 0], "material": "silica"},
            {
                "shape": "box",
                "min": [-inf, -inf, 0],
                "max": [inf, inf, HEIGHT],
                "material": "design",
            },
        ],
        "sources": [
            light | behind | {"waveform": {"type": "pulse", "band": ["265 THz", "305 THz"]}}
        ],
        "monitors": {"out": {"type": "orders", "wavelengths": ["1050 nm"]} | plane},
    }
    return undula.Job(config)


def share_of_each_order(results: undula.Results) -> tuple[float, Array]:
    """The efficiency, and what the power of each order counts for in it."""
    orders = results["out"]
    weights = (orders.order_x == 1) * (orders.order_y == 0) / orders.incident_power
    weights = weights.transpose(*orders.forward_power.dims)
    return float((weights * orders.forward_power).sum()), weights.values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a rough result in under a minute")
    parser.add_argument("--iterations", type=int, default=30, help="in each stage")
    options = parser.parse_args()
    pixels, stages = ((10, 26), [[(8, 0), (32, 0)]]) if options.small else ((32, 84), STAGES)

    def score(job: undula.Job, design: Array) -> tuple[float, Array]:
        results, back = job.vjp({PIXELS: 1 + CONTRAST * design}, DAMPING)
        efficiency, weights = share_of_each_order(results)
        gradient = CONTRAST * back({"out/forward_power": -weights})[PIXELS]
        # Rounding errors would in time break the mirror that the design starts with.
        return 1 - efficiency, (gradient + gradient[::-1]) / 2

    # An even grey diffracts nothing, and so has no gradient.
    y, x = np.meshgrid(*((np.arange(count) + 0.5) / count for count in pixels), indexing="ij")
    grey = 0.5 - 0.1 * np.sin(2 * np.pi * x) - 0.05 * np.cos(2 * np.pi * y)
    thinnest = 50e-9 * pixels[0] / PERIOD[1]
    for cells_in_pixel, some in enumerate(stages, 1):
        for stage in optimise(
            partial(score, grating(pixels, cells_in_pixel)),
            grey,
            some,
            radius=1.3 * thinnest,
            thinnest=thinnest,
            iterations=options.iterations // cells_in_pixel,
            periodic=True,
        ):
            print(f"loss {stage.loss:.4f}", flush=True)
            grey, design = stage.density, stage.design
            np.save("metagrating.npy", design)
            picture = np.kron(design, np.ones((8, 8)))
            imsave("metagrating.png", picture, cmap="binary", origin="lower")
    for cells_in_pixel in (1,) if options.small else (2, 4):
        results = grating(pixels, cells_in_pixel).run(
            {PIXELS: 1 + CONTRAST * design, "time": {"until_decayed": 0.01}}
        )
        efficiency = share_of_each_order(results)[0]
        print(f"with {cells_in_pixel} cells a pixel, {efficiency:.1%} goes into the first order")


if __name__ == "__main__":
    main()
