"""Traces of a probe: curves for a few points, an image for many."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from numpy.typing import NDArray

from undula.plots.figure import Picture, new_figure
from undula.plots.image import SignedScale, stride_for
from undula.plots.lines import plot_lines
from undula.plots.units import choose_unit, finite_peak, length_unit, unit_for

MOST_CURVES = 8
VALUES_PER_READ = 4_000_000


def draw_probe(field: xr.DataArray) -> Iterator[Picture]:
    figure = _curves(field) if field.sizes["point"] <= MOST_CURVES else _gather(field)
    yield Picture(figure, (str(field.name),), str(field.name))


def _curves(field: xr.DataArray) -> Figure:
    field = field.compute()
    traces = [field.isel(point=point) for point in range(field.sizes["point"])]
    unit = length_unit(field)
    labels = [
        f"({', '.join(unit.number(trace[axis]) for axis in 'xyz')}) {unit.symbol}"
        for trace in traces
    ]
    figure = new_figure(5)
    plot_lines(figure.add_subplot(), traces, labels)
    return figure


def _gather(field: xr.DataArray) -> Figure:
    """Time runs down the page, as in a radargram or a shot gather."""
    position_label, positions = position_axis(field)
    kept = slice(None, None, stride_for(field.sizes["point"]))
    records_per_row = stride_for(field.sizes["time"])
    values = peaks_over_time(field.isel(point=kept), records_per_row)
    value_unit = choose_unit(str(field.attrs.get("units", "")), finite_peak(values))
    values = value_unit.convert(values)
    time_unit = unit_for(field["time"])
    times = time_unit.convert(field["time"])
    row_times = times[::records_per_row] + (times[:records_per_row].mean() - times[0])

    figure = new_figure(7)
    axes = figure.add_subplot()
    scale = SignedScale(values)
    scale.show(axes, values, positions[kept], row_times)
    axes.set(xlabel=position_label, ylabel=time_unit.label("time"), aspect="auto")
    axes.invert_yaxis()
    scale.add_colour_bar(figure, [axes], value_unit.label(field.name))
    return figure


def position_axis(field: xr.DataArray) -> tuple[str, NDArray[np.float64]]:
    """A label and a position for each point: a length if they are evenly spaced along a line."""
    points = np.column_stack([field[axis].values for axis in "xyz"])
    step = (points[-1] - points[0]) / (len(points) - 1)
    spacing = float(np.linalg.norm(step))
    tolerance = 1e-3 * spacing
    indices = np.arange(len(points), dtype=np.float64)
    if spacing == 0 or np.abs(np.diff(points, axis=0) - step).max() > tolerance:
        return "point", indices

    varying = np.flatnonzero(np.abs(step) > tolerance)
    if varying.size == 1:
        name, positions = "xyz"[varying[0]], points[:, varying[0]]
    else:
        name, positions = "distance along the line", spacing * indices
    unit = choose_unit("m", finite_peak(positions))
    return unit.label(name), unit.convert(positions)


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
