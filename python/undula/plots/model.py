"""Slices of a model, with its sources and probes marked."""

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from undula.model import Model
from undula.plots.figure import new_figure, one_line
from undula.plots.image import outer_edges
from undula.plots.sections import z_is_depth
from undula.plots.units import Unit, unit_for

MOST_LEGEND_MATERIALS = 20
LEGEND_SHARE = 0.2  # of the width of the figure
SOURCE_COLOUR = "#d00000"
PROBE_COLOUR = "#0030c0"
BUILT_IN_COLOURS = {"vacuum": "white", "pec": "0.25"}


def draw_model(model: Model) -> Figure:
    """Sources and probes are projected onto every slice, whether or not they lie in it."""
    shown = sorted({int(index) for cut in model.slices.values() for index in np.unique(cut)})
    colours = _material_colours(model.materials, shown)
    unit = unit_for(*(cut[axis] for cut in model.slices.values() for axis in "xyz"))
    z_down = z_is_depth(model.physics, model.slices.values())

    legend_inches = 0.22 * min(len(shown), MOST_LEGEND_MATERIALS) + 1.4
    several = len(model.slices) > 1
    on_a_line = all(cut.ndim == 1 for cut in model.slices.values())
    figure = new_figure(max(9.0 if several else 2.5 if on_a_line else 6.5, legend_inches))
    side = 2 if several else 1
    grid = figure.add_gridspec(max(side, (len(model.slices) + 1) // 2), side)
    for index, (spanned, cut) in enumerate(model.slices.items()):
        axes = figure.add_subplot(grid[index])
        _draw_slice(axes, cut, spanned, colours, unit)
        _mark(axes, model, spanned, unit)
        if z_down and spanned[1:] == "z":
            axes.invert_yaxis()
    _add_legend(figure, model, shown, colours)
    return figure


def _material_colours(materials: list[str], shown: list[int]) -> NDArray[np.float64]:
    """An RGB row for each material. Pale ones come first, to leave the marks visible."""
    pale = mpl.colormaps["Set3"]([5, 0, 2, 6, 3, 4, 1, 9, 8, 7])
    deep = mpl.colormaps["tab20b"](range(1, 20, 2))
    palette = np.vstack([pale, deep])[:, :3]
    colours = np.zeros((len(materials), 3))
    for order, index in enumerate(i for i in shown if materials[i] not in BUILT_IN_COLOURS):
        colours[index] = palette[order % len(palette)]
    for index in shown:
        if materials[index] in BUILT_IN_COLOURS:
            colours[index] = to_rgb(BUILT_IN_COLOURS[materials[index]])
    return colours


def _draw_slice(
    axes: Axes, cut: xr.DataArray, spanned: str, colours: NDArray[np.float64], unit: Unit
) -> None:
    edges = [outer_edges(unit.convert(cut[axis])) for axis in spanned] + [(-1.0, 1.0)]
    axes.imshow(
        colours[np.atleast_2d(cut.values)],
        origin="lower",
        extent=(*edges[0], *edges[1]),
        aspect="equal" if len(spanned) == 2 else "auto",
        interpolation="nearest",
    )
    axes.set_autoscale_on(False)
    axes.set_xlabel(unit.label(spanned[0]))
    if len(spanned) == 2:
        axes.set_ylabel(unit.label(spanned[1]))
    else:
        axes.set_yticks([])
    axes.set_title(", ".join(f"{a} = {unit.format(cut[a])}" for a in "xyz" if a not in spanned))


def _mark(axes: Axes, model: Model, spanned: str, unit: Unit) -> None:
    limits = np.array([axes.get_xlim(), axes.get_ylim()])

    def project(points: NDArray[np.float64]) -> NDArray[np.float64]:
        flat = np.zeros((len(points), 2))
        flat[:, : len(spanned)] = points[:, ["xyz".index(axis) for axis in spanned]] / unit.factor
        return np.clip(flat, limits[:, 0], limits[:, 1])

    probes = np.unique(project(model.probes), axis=0)
    axes.add_line(_probe_marks(probes))
    for corners in model.sources:
        (left, bottom), (right, top) = project(corners)
        if (left, bottom) == (right, top):
            axes.add_line(_point_source_marks(np.array([[left, bottom]])))
        else:
            outline = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
            axes.plot(*outline, color=SOURCE_COLOUR, lw=2, clip_on=False, zorder=3)


def _probe_marks(points: NDArray[np.float64]) -> Line2D:
    # A dense grid of probes must not hide the model beneath it.
    size = 6 if len(points) <= 50 else 3 if len(points) <= 2000 else 0.3
    return Line2D(
        points[:, 0], points[:, 1], ls="", marker="v", ms=size, mew=0, color=PROBE_COLOUR, zorder=3
    )


def _point_source_marks(points: NDArray[np.float64]) -> Line2D:
    return Line2D(
        points[:, 0], points[:, 1], ls="", marker="*", ms=14, mec="w", color=SOURCE_COLOUR, zorder=4
    )


def _add_legend(
    figure: Figure, model: Model, shown: list[int], colours: NDArray[np.float64]
) -> None:
    entries: list[tuple[Artist, str]] = [
        (Patch(facecolor=colours[index], edgecolor="0.4"), one_line(model.materials[index], 20))
        for index in shown[:MOST_LEGEND_MATERIALS]
    ]
    if len(shown) > MOST_LEGEND_MATERIALS:
        entries.append((Patch(alpha=0), f"and {len(shown) - MOST_LEGEND_MATERIALS} more"))
    is_point = (model.sources[:, 0] == model.sources[:, 1]).all(axis=1)
    nowhere = np.empty((0, 2))
    if is_point.any():
        entries.append((_point_source_marks(nowhere), "point source"))
    if not is_point.all():
        entries.append((Line2D([], [], color=SOURCE_COLOUR, lw=2), "extended source"))
    if len(model.probes):
        entries.append((_probe_marks(nowhere), "probe"))

    # Labels are filled in afterwards, as matplotlib drops those that start with an underscore.
    legend = figure.legend(
        [handle for handle, _ in entries],
        [""] * len(entries),
        loc="center left",
        bbox_to_anchor=(1 - LEGEND_SHARE, 0.5),
        frameon=False,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label)
    figure.set_layout_engine("constrained", rect=(0, 0, 1 - LEGEND_SHARE, 1))
