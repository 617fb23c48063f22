"""The maps of topology optimisation, from free densities to a design that can be made.

Each returns its value, and a function that takes a gradient by that value back to one by its
input. Lengths are in pixels.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Back = Callable[[Array], Array]


class Stage(NamedTuple):
    """The design is of zeros and ones. Another optimisation can start from the free density."""

    loss: float
    design: Array
    density: Array


def smooth(density: Array, radius: float, periodic: bool = False) -> tuple[Array, Back]:
    """The mean under a cone. Unless the design is periodic, its edge goes on outwards."""
    reach = int(radius)
    offsets = np.indices((2 * reach + 1,) * density.ndim) - reach
    cone = np.maximum(radius - np.sqrt((offsets**2).sum(0)), 0)
    # Each pixel of the padded design, by its number in the design itself.
    numbers = np.arange(density.size).reshape(density.shape)
    origins = np.pad(numbers, reach, "wrap") if periodic else np.pad(numbers, reach, "edge")
    axes = tuple(range(density.ndim))
    kernel = np.fft.rfftn(cone / cone.sum(), origins.shape, axes)
    inside = (slice(2 * reach, None),) * density.ndim

    def convolve(values: Array, spectrum: NDArray[np.complex128]) -> Array:
        return np.fft.irfftn(np.fft.rfftn(values) * spectrum, origins.shape, axes)

    def back(gradient: Array) -> Array:
        padded = np.zeros(origins.shape)
        padded[inside] = gradient
        shares = convolve(padded, kernel.conj()).ravel()
        return np.bincount(origins.ravel(), shares).astype(np.float64).reshape(density.shape)

    return convolve(density.ravel()[origins], kernel)[inside], back


def project(density: Array, sharpness: float, threshold: float = 0.5) -> tuple[Array, Back]:
    """A smooth step from 0 to 1 (Wang, Lazarov and Sigmund, 2011)."""
    below, above = np.tanh(sharpness * threshold), np.tanh(sharpness * (1 - threshold))
    step = np.tanh(sharpness * (density - threshold))
    slope = sharpness * (1 - step**2) / (below + above)
    return np.clip((below + step) / (below + above), 0, 1), lambda gradient: slope * gradient


def thinness(
    smoothed: Array, radius: float, length: float, sharpness: float, periodic: bool = False
) -> tuple[float, Array]:
    """A penalty on solids and gaps that are thinner than `length`, and its gradient.

    It takes a design that was smoothed with `radius`, which must be at least half that length.
    Along the middle of a feature the smoothed design is level, and it is nearer to the threshold
    the thinner the feature is (Zhou, Lazarov, Wang and Sigmund, 2015).
    """
    if not 0 < length <= 2 * radius:
        raise ValueError("the length must be positive, and at most twice the radius")
    share = length / radius
    # The height of the smoothed design in the middle of a strip that is just thick enough.
    height = 0.5 + share**2 / 4 if share < 1 else share - share**2 / 4
    neighbours = [_neighbours(size, periodic) for size in smoothed.shape]
    slopes = [
        (smoothed.take(after, axis) - smoothed.take(before, axis)) / 2
        for axis, (before, after) in enumerate(neighbours)
    ]
    strictness = 64 * radius**2
    level = np.exp(-strictness * sum(slope**2 for slope in slopes))
    solid, back = project(smoothed, sharpness)
    thin, narrow = np.minimum(smoothed - height, 0), np.maximum(smoothed - (1 - height), 0)
    penalty = level * (solid * thin**2 + (1 - solid) * narrow**2)
    gradient = 2 * level * (solid * thin + (1 - solid) * narrow) + back(
        level * (thin**2 - narrow**2)
    )
    for axis, (before, after) in enumerate(neighbours):
        by_slope = np.moveaxis(-strictness * slopes[axis] * penalty, axis, 0)
        np.add.at(np.moveaxis(gradient, axis, 0), after, by_slope)
        np.add.at(np.moveaxis(gradient, axis, 0), before, -by_slope)
    return float(penalty.mean()), gradient / smoothed.size


def too_thin(part: NDArray[np.bool_], length: float) -> NDArray[np.bool_]:
    """The pixels of a solid, or of a gap, that lie in no disc `length` across which fits inside it.

    The length is rounded up to whole pixels. The edge of the design goes on outwards.
    """
    from scipy.ndimage import binary_opening

    width = max(int(np.ceil(length - 1e-6)), 1)
    offsets = np.indices((width,) * part.ndim) - (width - 1) / 2
    disc = (offsets**2).sum(0) <= (width / 2) ** 2
    reached = binary_opening(np.pad(part, width, "edge"), disc)
    return np.asarray(part & ~reached[(slice(width, -width),) * part.ndim])


def optimise(
    score: Callable[[Array], tuple[float, Array]],
    density: Array,
    stages: Iterable[tuple[float, float]],
    *,
    radius: float,
    thinnest: float,
    iterations: int,
    periodic: bool = False,
) -> Iterator[Stage]:
    """Lower a score with scipy's L-BFGS-B, through the three maps above.

    Args:
        score: Gives the loss of a design whose pixels lie between 0 and 1, and its gradient.
        density: Where to start.
        stages: The sharpness of each, and its weight for the penalty on thin features.
        radius: Of the smoothing.
        thinnest: The least width of a solid or a gap.
        iterations: The most in a stage.
        periodic: Whether the design repeats.

    Yields:
        What each stage has come to.
    """
    from scipy.optimize import Bounds, minimize

    def objective(flat: Array, sharpness: float, weight: float) -> tuple[float, Array]:
        smoothed, unsmooth = smooth(flat.reshape(density.shape), radius, periodic)
        solid, unproject = project(smoothed, sharpness)
        loss, gradient = score(solid)
        penalty, by_smoothed = thinness(smoothed, radius, thinnest, sharpness, periodic)
        return loss + weight * penalty, unsmooth(unproject(gradient) + weight * by_smoothed).ravel()

    options = {"maxiter": iterations, "maxfun": 2 * iterations, "gtol": 0}
    for stage in stages:
        found = minimize(
            objective,
            density.ravel(),
            stage,
            "L-BFGS-B",
            jac=True,
            bounds=Bounds(0, 1),
            options=options,
        )
        density = found.x.reshape(density.shape)
        design = np.asarray(smooth(density, radius, periodic)[0] > 0.5, float)
        yield Stage(found.fun, design, density)


def _neighbours(size: int, periodic: bool) -> list[NDArray[np.int64]]:
    places = np.arange(size)
    return [
        (places + by) % size if periodic else np.clip(places + by, 0, size - 1) for by in (-1, 1)
    ]
