"""Images of signed fields, on a colour scale that shows weak waves beside strong ones."""

import math
from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from undula.plots.units import finite_peak

# No picture has more pixels than this along a side, so no more samples are kept.
MOST_SAMPLES = 1500


def stride_for(size: int) -> int:
    return math.ceil(size / MOST_SAMPLES)


def outer_edges(centres: NDArray[np.float64]) -> tuple[float, float]:
    """Where the first of evenly spaced pixels begins and the last ends."""
    first, last = float(centres[0]), float(centres[-1])
    half = (last - first) / (2 * (centres.size - 1)) if centres.size > 1 else 0.5
    return first - half, last + half


class SignedScale:
    """A diverging colour scale: linear near zero, and logarithmic from there to the peak."""

    def __init__(self, values: NDArray[np.float64]) -> None:
        peak = finite_peak(values) or 1.0
        # Ahead of a wave front the field is vanishingly small, and must not set the scale.
        reached = np.abs(values[np.abs(values) > 1e-6 * peak])
        typical = float(np.percentile(reached, 60)) if reached.size else peak
        linear_decade = math.floor(math.log10(min(max(typical, 1e-4 * peak), peak)))
        decades = [10.0**n for n in range(linear_decade, math.floor(math.log10(peak)) + 1)]

        self._ticks = [-tick for tick in reversed(decades)] + [0.0, *decades]
        self._norm = SymLogNorm(decades[0], linscale=0.5, vmin=-peak, vmax=peak)
        self._colours = mpl.colormaps["RdBu_r"].with_extremes(bad="0.5")

    def show(
        self,
        axes: Axes,
        values: NDArray[np.float64],
        horizontal: NDArray[np.float64],
        vertical: NDArray[np.float64],
    ) -> None:
        """Draw values shaped (vertical, horizontal), given the centres of their pixels."""
        axes.imshow(
            self._colours(self._norm(np.ma.masked_invalid(values)), bytes=True),
            origin="lower",
            extent=(*outer_edges(horizontal), *outer_edges(vertical)),
        )

    def add_colour_bar(self, figure: Figure, beside: Sequence[Axes], label: str) -> None:
        bar = figure.colorbar(ScalarMappable(self._norm, self._colours), ax=beside, aspect=30)
        bar.set_ticks(self._ticks, labels=[f"{tick:g}".replace("-", "−") for tick in self._ticks])
        bar.minorticks_off()
        bar.set_label(label)
