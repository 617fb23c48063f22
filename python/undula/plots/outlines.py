"""The outlines of a model's shapes, over a picture of a field."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from undula.plots.image import sample_edges
from undula.plots.units import Unit


@dataclass(frozen=True)
class Outlines:
    """Slices of a model's materials. A field carries them in its `outlines` attribute."""

    slices: Iterable[xr.DataArray] = ()

    def __deepcopy__(self, _memo: object) -> "Outlines":
        """xarray would copy them with every selection."""
        return self

    def draw(self, panel: Axes, plane: xr.DataArray, axes: str, unit: Unit) -> None:
        """Nothing unless a slice lies on the plane, which spans those axes."""
        (across,) = set("xyz") - set(axes)
        slack = 1e-6 * float(np.ptp(plane[axes[0]].values))
        ends = [{axis: plane[axis].values[end] for axis in axes} for end in (0, -1)]
        for cut in self.slices:
            if (
                set(cut.dims) == set(axes)
                and abs(float(cut[across] - plane[across])) <= slack
                and _covers(cut, ends)
            ):
                line = boundaries_in(cut, unit)
                # A dark line in a pale rim shows on every colour.
                line.set(
                    color="black",
                    lw=0.6,
                    path_effects=[withStroke(linewidth=1.4, foreground="white", alpha=0.6)],
                )
                panel.set_autoscale_on(False)
                panel.add_line(line)
                return


def _covers(cut: xr.DataArray, points: list[dict[str, float]]) -> bool:
    """To within a pixel."""
    for axis, at in (item for point in points for item in point.items()):
        edges = sample_edges(cut[axis].values)
        if not 2 * edges[0] - edges[1] <= at <= 2 * edges[-1] - edges[-2]:
            return False
    return True


def boundaries_in(cut: xr.DataArray, unit: Unit) -> Line2D:
    """Each side of a pixel that lies between two materials."""
    material = np.atleast_2d(cut.values)
    edges = [sample_edges(unit.convert(cut[axis])) for axis in reversed(cut.dims)]
    x, y = (*edges, np.array([-1.0, 1.0]))[:2]
    sides = []
    for axis in (0, 1):
        row, column = np.nonzero(np.diff(material, axis=axis))
        start = x[column + axis], y[row + 1 - axis]
        gap = np.full((2, row.size), np.nan)
        sides.append(np.stack([start, (x[column + 1], y[row + 1]), gap], axis=2).reshape(2, -1))
    across, up = np.hstack(sides)
    return Line2D(across, up, snap=False)
