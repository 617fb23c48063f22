"""Curves of a field along one axis."""

from collections.abc import Sequence

import xarray as xr
from matplotlib.axes import Axes

from undula.plots.units import unit_for


def plot_lines(axes: Axes, curves: Sequence[xr.DataArray], labels: Sequence[str] = ()) -> None:
    """Plot one-dimensional arrays that share their axis and their unit."""
    along = curves[0][curves[0].dims[0]]
    along_unit, value_unit = unit_for(along), unit_for(*curves)
    marker = "o" if along.size == 1 else ""
    for curve in curves:
        axes.plot(along_unit.convert(along), value_unit.convert(curve), lw=1.2, marker=marker)
    axes.set_xlabel(along_unit.label(along.name))
    axes.set_ylabel(value_unit.label(curves[0].name))
    axes.margins(x=0)
    axes.grid(alpha=0.3)
    if labels:
        axes.legend(labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
