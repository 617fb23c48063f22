"""Designs a silicon patch that turns a guide's first mode into its second, from a grey start."""

import argparse
from collections.abc import Callable
from math import inf

import numpy as np
from matplotlib.image import imsave
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation

import undula
from undula.design import optimise, too_thin

Array = NDArray[np.float64]
Solid = NDArray[np.bool_]
Score = Callable[[Array], tuple[float, Array]]
PIXELS = "materials.design.permittivity.file"
OXIDE, SILICON = 2.25, 12.25
SIDE = 1.6e-6
STAGES = [(4, 0), (8, 0), (16, 30), (32, 300), (64, 3000), (128, 10000)]
VERDICT = "{} pixels are too thin; at worst {:.1f} dB back and {:.2f} dB through"


def converter(spacing: float) -> undula.Job:
    """In 2D, with E across the plane. Its pixels are as large as its cells."""

    def port(x: float, mode: int) -> dict[str, object]:
        line = {"min": [x, -1.1e-6, 0], "max": [x, 1.1e-6, 0]}
        return {"type": "mode", "direction": [-x, 0, 0], "mode": mode} | line

    def box(half_length: float, half_width: float, material: str) -> dict[str, object]:
        corner = np.array([half_length, half_width, inf])
        return {"shape": "box", "min": -corner, "max": corner, "material": material}

    last = (SIDE - spacing) / 2
    pixels = {"file": np.full((2, 2), OXIDE), "min": [-last, -last, 0], "max": [last, last, 0]}
    config = {
        "physics": "maxwell",
        "grid": {"min": [-1.4e-6, -1.3e-6, 0], "max": [1.4e-6, 1.3e-6, 0], "spacing": spacing},
        # A design on its way may ring for longer, and its gradient is exact all the same.
        "time": {"duration": "350 fs", "accept_unconverged": True},
        "materials": {
            "oxide": {"permittivity": OXIDE},
            "silicon": {"permittivity": SILICON},
            "design": {"permittivity": pixels},
        },
        "background": "oxide",
        "geometry": [box(inf, 0.2e-6, "silicon"), box(SIDE / 2, SIDE / 2, "design")],
        # The modes of both polarizations are counted, so this one's second is number 2.
        "ports": {"in": port(-1.2e-6, 0), "out": port(1.2e-6, 2)},
        "sources": [
            {
                "type": "port",
                "port": "in",
                "waveform": {"type": "pulse", "band": ["220 THz", "250 THz"]},
            }
        ],
        "monitors": {
            "circuit": {
                "type": "s_parameters",
                "wavelengths": {"from": "1265 nm", "to": "1295 nm", "count": 6},
            }
        },
    }
    return undula.Job(config)


def trimmed(design: Array, thinnest: float) -> Solid:
    """The penalty on thin features leaves a few rough pixels, which are turned over."""
    solid = design > 0.5
    for _ in range(3):
        solid ^= too_thin(solid, thinnest)
        solid ^= too_thin(~solid, thinnest)
    return solid


def thin_pixels(solid: Solid, thinnest: float) -> int:
    return int(np.sum(too_thin(solid, thinnest) | too_thin(~solid, thinnest)))


def judge(job: undula.Job, solid: Solid, thinnest: float, title: str) -> float:
    """Prints how a design does, and returns that as one number; the less, the better."""
    results = job.run({PIXELS: np.where(solid, SILICON, OXIDE), "time": {}})
    shares = abs(results["circuit"]["s"].values) ** 2
    thin, back, through = thin_pixels(solid, thinnest), shares[:, 0].max(), shares[:, 1].min()
    print(f"{title}: {VERDICT.format(thin, *10 * np.log10([back, through]))}", flush=True)
    return float(thin / 100 + 100 * back - through)


def polished(score: Score, solid: Solid, thinnest: float, rounds: int) -> Solid:
    """Turns over the pixels that the gradient favours most, if no feature gets too thin."""
    loss, gradient = score(solid.astype(float))
    count = 8
    for _ in range(rounds):
        trial, thin = solid.copy(), thin_pixels(solid, thinnest)
        on_edge = binary_dilation(solid) & binary_dilation(~solid)
        gains = np.where(solid, gradient, -gradient) * on_edge
        for number in np.argsort(-gains, None)[: np.sum(gains > 0)]:
            trial.flat[number] ^= True
            if thin_pixels(trial, thinnest) > thin:
                trial.flat[number] ^= True
            elif np.sum(trial != solid) == count:
                break
        new_loss, new_gradient = score(trial.astype(float))
        if new_loss < loss:
            solid, loss, gradient, count = trial, new_loss, new_gradient, count + 1
        elif (count := count // 2) == 0:
            break
    return solid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a rough result in a few seconds")
    parser.add_argument("--iterations", type=int, default=40, help="in each stage")
    options = parser.parse_args()
    spacing, stages = (40e-9, [(8, 0), (32, 0), (128, 0)]) if options.small else (10e-9, STAGES)
    job = converter(spacing)
    # What comes back counts for more at each stage. A large weight would stall the first.
    weight_of_reflection = 1

    def score(design: Array) -> tuple[float, Array]:
        results, back = job.vjp({PIXELS: OXIDE + (SILICON - OXIDE) * design})
        s = results["circuit"]["s"].values
        weights = np.array([weight_of_reflection, -1]) / len(s)
        gradient = back({"circuit/s": 2 * weights * s})[PIXELS]
        return 1 + float(np.sum(weights * abs(s) ** 2)), (SILICON - OXIDE) * gradient

    # A design with a mirror cannot feed an odd mode, and so has no gradient.
    count = round(SIDE / spacing)
    grey = np.linspace(0.4, 0.6, count)[:, None] * np.ones(count)
    thinnest = 100e-9 / spacing
    candidates = {}
    for stage in optimise(
        score, grey, stages, radius=1.2 * thinnest, thinnest=thinnest, iterations=options.iterations
    ):
        solid = trimmed(stage.design, thinnest)
        candidates[judge(job, solid, thinnest, f"loss {stage.loss:.4f}")] = solid
        weight_of_reflection *= 2
    solid = polished(score, candidates[min(candidates)], thinnest, options.iterations // 2)
    judge(job, solid, thinnest, "the best, polished")
    np.save("converter.npy", solid)
    imsave("converter.png", np.kron(solid, np.ones((4, 4))), cmap="binary", origin="lower")


if __name__ == "__main__":
    main()
