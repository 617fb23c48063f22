"""Peak and RMS maps, with their maximum marked."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from undula.plots.figure import Picture, height_for, new_figure
from undula.plots.image import magnitude_scale
from undula.plots.lines import plot_lines
from undula.plots.sections import Plane, Section, blocks, sections
from undula.plots.units import finite_peak, length_unit, position_text, unit_for


def draw_magnitude(field: xr.DataArray, measure: str, z_down: bool = False) -> Iterator[Picture]:
    """A volume is cut through its maximum."""
    index = find_maximum(field)
    maximum = field.isel(index).compute()
    title = (
        f"{measure} {field.name}, maximum {unit_for(maximum).format(maximum)} "
        f"at {position_text(maximum, length_unit(field))}"
    )
    for section in sections(field, index):
        if len(section.axes) == 2:
            figure = _image(section, maximum, z_down)
        else:
            figure = _curve(section, maximum)
        figure.axes[0].set_title(section.place)
        yield Picture(figure, section.name, title)


def find_maximum(field: xr.DataArray) -> dict[str, int]:
    """The index along each axis of the first of the largest finite values."""
    largest, at = -np.inf, 0
    for offset, values in blocks(field):
        finite = np.where(np.isfinite(values), values, -np.inf)
        if finite.max() > largest:
            largest, at = finite.max(), offset + int(finite.argmax())
    index = np.unravel_index(at, field.shape)
    return {str(axis): int(n) for axis, n in zip(field.dims, index, strict=True)}


def _mark(axes: Axes, horizontal: float, vertical: float) -> None:
    axes.plot(horizontal, vertical, "+", color="#e00000", ms=12, mew=1.5, clip_on=False)


def _image(section: Section, maximum: xr.DataArray, z_down: bool) -> Figure:
    plane = Plane(section, z_down)
    unit = unit_for(maximum)
    values = unit.convert(plane.values)
    scale = magnitude_scale(values, finite_peak(unit.convert(maximum)))
    figure = new_figure(min(height_for(1, 1, plane.aspect), 8.0))
    panel = figure.add_subplot()
    plane.show(panel, scale, values)
    _mark(panel, *(plane.unit.convert(maximum[axis]).item() for axis in section.axes))
    scale.add_colour_bar(figure, [panel], unit.label(maximum.name))
    return figure


def _curve(section: Section, maximum: xr.DataArray) -> Figure:
    curve = section.values.compute() if section.axes else maximum.expand_dims("x")
    along = curve[curve.dims[0]]
    figure = new_figure(5)
    panel = figure.add_subplot()
    plot_lines(panel, [curve])
    position = unit_for(along).convert(maximum[along.name]).item()
    _mark(panel, position, unit_for(maximum).convert(maximum).item())
    panel.set_ylim(bottom=0)
    return figure
