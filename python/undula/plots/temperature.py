"""What `undula.heat.pennes` finds."""

from collections.abc import Iterator

import xarray as xr

from undula.plots.figure import Picture, new_figure
from undula.plots.lines import plot_lines
from undula.plots.magnitude import draw_magnitude
from undula.plots.outlines import Outlines


def draw_temperature(warmed: xr.Dataset, outlines: Outlines) -> Iterator[Picture]:
    """The maps of the peak temperature and of the dose, and the hottest point over time."""
    peak = warmed["peak_temperature"].rename("temperature")
    yield from draw_magnitude(peak.assign_attrs(outlines=outlines), "peak")
    yield from draw_magnitude(warmed["dose"].assign_attrs(outlines=outlines), "thermal")
    figure = new_figure(5)
    plot_lines(figure.add_subplot(), [warmed["hottest"]])
    yield Picture(figure, ("hottest",), "the hottest point")
