"""Traces of a probe: curves for a few points, an image for many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from numpy.typing import NDArray

from undula.plots.figure import Picture, new_figure
from undula.plots.image import signed_scale, stride_for
from undula.plots.lines import plot_lines
from undula.plots.sections import VALUES_PER_READ
from undula.plots.thinning import envelope
from undula.plots.units import choose_unit, finite_peak, length_unit, position_text, unit_for

MOST_CURVES = 8
_UNEVENNESS = 1e-3


@dataclass(frozen=True)
class Gather:
    """Traces side by side, thinned to what an image can show."""

    values: NDArray[np.float64]  # (row, trace), in SI units
    position_label: str
    positions: NDArray[np.float64]
    title: str = ""


def draw_probe(field: xr.DataArray) -> Iterator[Picture]:
    few = field.sizes["point"] <= MOST_CURVES
    figure = _curves(field) if few else draw_gathers(field, [read_gather(field)])
    yield Picture(figure, (str(field.name),), str(field.name))


def _curves(field: xr.DataArray) -> Figure:
    field = envelope(field)
    traces = [field.isel(point=point) for point in range(field.sizes["point"])]
    unit = length_unit(field)
    labels = [position_text(trace, unit) for trace in traces]
    figure = new_figure(5)
    plot_lines(figure.add_subplot(), traces, labels)
    return figure


def read_gather(field: xr.DataArray, title: str = "") -> Gather:
    label, positions = _offset_axis(field) or position_axis(field)
    kept = slice(None, None, stride_for(field.sizes["point"]))
    values = peaks_over_time(field.isel(point=kept), stride_for(field.sizes["time"]))
    return Gather(values, label, positions[kept], title)


def draw_gathers(field: xr.DataArray, gathers: Sequence[Gather]) -> Figure:
    """Time runs down the page, as in a radargram or a shot gather. All share one colour scale."""
    in_si = np.array([gather.values for gather in gathers])
    value_unit = choose_unit(str(field.attrs.get("units", "")), finite_peak(in_si))
    values = value_unit.convert(in_si)
    time_unit = unit_for(field["time"])
    times = time_unit.convert(field["time"])
    records_per_row = stride_for(times.size)
    row_times = times[::records_per_row] + (times[:records_per_row].mean() - times[0])

    rows = 1 if len(gathers) <= 3 else 2
    columns = -(-len(gathers) // rows)
    figure = new_figure(7 if rows == 1 else 10)
    scale = signed_scale(values)
    panels = []
    for index, gather in enumerate(gathers):
        panel = figure.add_subplot(rows, columns, index + 1, title=gather.title)
        scale.show(panel, values[index], gather.positions, row_times)
        panel.set(xlabel=gather.position_label, aspect="auto")
        if index % columns == 0:
            panel.set_ylabel(time_unit.label("time"))
        panel.invert_yaxis()
        panels.append(panel)
    scale.add_colour_bar(figure, panels, value_unit.label(field.name))
    return figure


def position_axis(field: xr.DataArray, prefix: str = "") -> tuple[str, NDArray[np.float64]]:
    """A label and a position for each point: a length if they are evenly spaced along a line."""
    if "distance" in field.coords and not prefix:
        unit = unit_for(field["distance"])
        return unit.label("distance along the fibre"), unit.convert(field["distance"])
    points = np.column_stack([field[prefix + axis].values for axis in "xyz"])
    if np.ptp(points[:, :2], axis=0).any() and _even_step(points) is None:
        # They may follow a terrain.
        points[:, 2] = 0
    step = _even_step(points)
    indices = np.arange(len(points), dtype=np.float64)
    if step is None:
        return str(field[prefix + "x"].dims[0]), indices

    spacing = float(np.linalg.norm(step))
    varying = np.flatnonzero(np.abs(step) > _UNEVENNESS * spacing)
    if varying.size == 1:
        name, positions = prefix.replace("_", " ") + "xyz"[varying[0]], points[:, varying[0]]
    else:
        name, positions = "distance along the line", spacing * indices
    unit = choose_unit("m", finite_peak(positions))
    return unit.label(name), unit.convert(positions)


def _even_step(points: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """From each point to the next, if that is always the same."""
    step: NDArray[np.float64] = (points[-1] - points[0]) / (len(points) - 1)
    strays = np.abs(np.diff(points, axis=0) - step).max()
    return step if strays < _UNEVENNESS * np.linalg.norm(step) else None


def _offset_axis(field: xr.DataArray) -> tuple[str, NDArray[np.float64]] | None:
    """For one shot of a survey, whose receivers are evenly spaced on a line through its source."""
    if "source_x" not in field.coords or "distance" in field.coords:
        return None
    apart = np.column_stack([(field[axis] - field[f"source_{axis}"]).values for axis in "xy"])
    step = _even_step(apart)
    if step is None:
        return None
    # As in SEG-Y, it grows with x or y.
    heading = step / np.linalg.norm(step) * np.sign(step[np.abs(step).argmax()])
    offsets = apart @ heading
    if np.linalg.norm(apart[0] - offsets[0] * heading) > np.linalg.norm(step) / 2:
        return None
    unit = choose_unit("m", finite_peak(offsets))
    return unit.label("offset"), unit.convert(offsets)


def peaks_over_time(field: xr.DataArray, records_per_row: int) -> NDArray[np.float64]:
    """The strongest sample in each run of records, as skipping records could lose a pulse."""
    records, points = field.shape
    records_per_read = records_per_row * max(1, VALUES_PER_READ // (records_per_row * points))
    rows = []
    for start in range(0, records, records_per_read):
        block = field[start : start + records_per_read].values
        for first in range(0, len(block), records_per_row):
            run = block[first : first + records_per_row]
            rows.append(run[np.abs(run).argmax(axis=0), np.arange(points)])
    return np.array(rows, np.float64)
