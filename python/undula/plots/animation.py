"""A snapshot in motion: its plane, the central slices of its volume, or its curve."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from numpy.typing import NDArray

from undula.plots.figure import height_for, new_figure, spread
from undula.plots.gif import Animation
from undula.plots.image import signed_scale
from undula.plots.sections import Plane, Section, sections
from undula.plots.thinning import envelope
from undula.plots.units import choose_unit, finite_peak, unit_for

MOST_FRAMES = 40
SAMPLES_PER_FRAME = 10_000  # from which the colour scale is chosen
CURVE_COLOUR = "#2166ac"  # one of the GIF's palette


def animate_snapshot(field: xr.DataArray, z_down: bool = False) -> Iterator[Animation]:
    """Nothing for one record or one node. Frames are read singly: for the scale, then to draw."""
    cuts = list(sections(field))
    records = spread(field.sizes["time"], MOST_FRAMES)
    if len(records) > 1 and len(cuts[0].axes) == 2:
        yield _images(field, cuts, records, z_down)
    elif len(records) > 1 and cuts[0].axes:
        yield _curve(field, cuts[0], records)


def _time_labels(field: xr.DataArray, records: Sequence[int]) -> list[str]:
    times = field["time"][list(records)]
    unit = unit_for(times)
    return [f"t = {unit.format(time)}" for time in times.values]


def _sample(frame: NDArray[np.float64]) -> NDArray[np.float64]:
    """Some of a frame's values, its peak among them."""
    return np.concatenate(
        [frame.ravel()[:: frame.size // SAMPLES_PER_FRAME + 1], [finite_peak(frame)]]
    )


def _images(
    field: xr.DataArray, cuts: Sequence[Section], records: Sequence[int], z_down: bool
) -> Animation:
    planes = [Plane(cut, z_down) for cut in cuts]
    samples = np.concatenate(
        [_sample(plane.values[record].values) for record in records for plane in planes]
    )
    unit = choose_unit(str(field.attrs.get("units", "")), finite_peak(samples))
    scale = signed_scale(unit.convert(samples))
    aspect = max(plane.aspect for plane in planes)
    figure = new_figure(min(height_for(1, len(planes), aspect) + 0.3, 7.0))
    panels = []
    for index, (plane, cut) in enumerate(zip(planes, cuts, strict=True)):
        panels.append(figure.add_subplot(1, len(planes), index + 1, title=cut.place))
        plane.show(panels[-1], scale, np.zeros(plane.values.shape[1:]))
    scale.add_colour_bar(figure, panels, unit.label(field.name))
    times = _time_labels(field, records)
    clock = figure.supxlabel(times[-1])

    def show_frame(frame: int) -> None:
        clock.set_text(times[frame])
        for plane, panel in zip(planes, panels, strict=True):
            plane.show_instead(panel, scale, unit.convert(plane.values[records[frame]]))

    moving: list[Artist] = [clock]
    for panel in panels:
        moving += [panel.images[0], *panel.lines, *panel.spines.values()]
    name = str(field.name)
    return Animation(figure, (name,), f"{name} over time", len(records), moving, show_frame)


def _curve(field: xr.DataArray, cut: Section, records: Sequence[int]) -> Animation:
    peak = max(finite_peak(cut.values[record].values) for record in records)
    unit = choose_unit(str(field.attrs.get("units", "")), peak)
    along = envelope(cut.values[0])[cut.axes]
    along_unit = unit_for(along)
    figure = new_figure(4.5)
    panel = figure.add_subplot(title=cut.place, xmargin=0)
    (line,) = panel.plot(along_unit.convert(along), np.zeros(along.size), color=CURVE_COLOUR)
    top = 1.05 * (peak / unit.factor) or 1.0
    panel.set(xlabel=along_unit.label(cut.axes), ylabel=unit.label(field.name), ylim=(-top, top))
    panel.grid(alpha=0.3)
    times = _time_labels(field, records)
    clock = figure.supxlabel(times[-1])

    def show_frame(frame: int) -> None:
        clock.set_text(times[frame])
        line.set_ydata(unit.convert(envelope(cut.values[records[frame]])))

    name = str(field.name)
    return Animation(figure, (name,), f"{name} over time", len(records), [clock, line], show_frame)
