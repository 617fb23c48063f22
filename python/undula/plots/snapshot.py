"""A few frames of a snapshot: images of planes, or curves along a line."""

import math
from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from undula.plots.figure import WIDTH_INCHES, Picture, new_figure
from undula.plots.image import SignedScale, outer_edges, stride_for
from undula.plots.lines import plot_lines
from undula.plots.units import length_unit, unit_for

MOST_FRAMES = 6


def draw_snapshot(field: xr.DataArray) -> Iterator[Picture]:
    name = str(field.name)
    spanned = "".join(axis for axis in "xyz" if field.sizes[axis] > 1)
    for axes in ("xy", "xz", "yz") if spanned == "xyz" else (spanned,):
        middle = {axis: field.sizes[axis] // 2 for axis in "xyz" if axis not in axes}
        section = field.isel(middle)
        unit = length_unit(field)
        place = ", ".join(f"{axis} = {unit.format(section[axis])}" for axis in middle)
        figure = _images(section, *axes) if len(axes) == 2 else _curves(section)
        yield Picture(figure, (name, axes) if spanned == "xyz" else (name,), f"{name} at {place}")


def choose_frames(records: int) -> list[int]:
    """Records spread evenly up to the last. The first, still at rest, is shown only if alone."""
    shown = min(records - 1, MOST_FRAMES)
    return [(records - 1) * frame // shown for frame in range(1, shown + 1)] or [0]


def _read_frames(section: xr.DataArray) -> list[xr.DataArray]:
    return [section.isel(time=record).compute() for record in choose_frames(len(section))]


def _time_labels(frames: list[xr.DataArray]) -> list[str]:
    unit = unit_for(*(frame["time"] for frame in frames))
    return [f"t = {unit.format(frame['time'])}" for frame in frames]


def _curves(section: xr.DataArray) -> Figure:
    figure = new_figure(5)
    if section.dims == ("time",):
        plot_lines(figure.add_subplot(), [section])
    else:
        frames = _read_frames(section)
        plot_lines(figure.add_subplot(), frames, _time_labels(frames))
    return figure


def _images(section: xr.DataArray, horizontal: str, vertical: str) -> Figure:
    thinned = {
        axis: slice(None, None, stride_for(section.sizes[axis])) for axis in (horizontal, vertical)
    }
    frames = _read_frames(section.isel(thinned))
    value_unit, unit = unit_for(*frames), unit_for(section[horizontal], section[vertical])
    values = value_unit.convert([frame.values for frame in frames])
    across, up = unit.convert(frames[0][horizontal]), unit.convert(frames[0][vertical])

    aspect = float(np.ptp(outer_edges(up)) / np.ptp(outer_edges(across)))
    rows, columns, height = _layout(len(frames), aspect)
    figure = new_figure(height)
    scale = SignedScale(values)
    panels = []
    for index, label in enumerate(_time_labels(frames)):
        panel = figure.add_subplot(rows, columns, index + 1, title=label)
        scale.show(panel, values[index], across, up)
        if index + columns >= len(frames):
            panel.set_xlabel(unit.label(horizontal))
        if index % columns == 0:
            panel.set_ylabel(unit.label(vertical))
        panels.append(panel)
    scale.add_colour_bar(figure, panels, value_unit.label(section.name))
    return figure


def _layout(panels: int, aspect: float) -> tuple[int, int, float]:
    """Rows, columns and the figure's height, for panels whose height over width is `aspect`."""
    columns = min(panels, 1 if aspect < 0.2 else 2 if aspect < 0.75 else 3 if aspect < 2.5 else 6)
    rows = math.ceil(panels / columns)
    panel_width = (WIDTH_INCHES - 1.4) / columns - 0.5
    return rows, columns, min(max(rows * (panel_width * aspect + 0.65) + 0.6, 4.0), 12.0)
