"""Slices of a model, with its sources, monitors and absorbing layers marked."""

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from undula.model import Model
from undula.plots.figure import new_figure, one_line
from undula.plots.image import ColourScale, on_even_pixels, outer_edges
from undula.plots.model_marks import legend_entries, mark_layers, mark_placed
from undula.plots.outlines import boundaries_in
from undula.plots.sections import z_is_depth
from undula.plots.units import Unit, unit_for

MOST_LEGEND_MATERIALS = 20
LEGEND_SHARE = 0.2  # of the width of the figure
BOUNDARY_COLOUR = "0.15"
BUILT_IN_COLOURS = {"vacuum": "white", "pec": "0.25"}


def draw_model(model: Model) -> Figure:
    """Sources and monitors are projected onto every slice, whether or not they lie in it."""
    shown = sorted({int(index) for cut in model.slices.values() for index in np.unique(cut)})
    colours = _material_colours(model.materials, shown)
    unit = unit_for(*(cut[axis] for cut in model.slices.values() for axis in "xyz"))
    z_down = z_is_depth(model.physics, model.slices.values())

    entries = _material_entries(model, shown, colours) + legend_entries(model)
    legend_inches = 0.22 * len(entries) + 0.8
    several = len(model.slices) > 1
    on_a_line = all(cut.ndim == 1 for cut in model.slices.values())
    figure = new_figure(max(9.0 if several else 2.5 if on_a_line else 6.5, legend_inches))
    side = 2 if several else 1
    grid = figure.add_gridspec(max(side, (len(model.slices) + 1) // 2), side)
    pixels = {spanned: colours[cut.values] for spanned, cut in model.slices.items()}
    panels = [figure.add_subplot(grid[index]) for index in range(len(model.slices))]
    if model.properties:
        pixels |= _paint_property(figure, panels, model)
    for axes, (spanned, cut) in zip(panels, model.slices.items(), strict=True):
        _draw_slice(axes, cut, spanned, pixels[spanned], unit)
        if spanned in model.properties:
            axes.add_line(boundaries_in(cut, unit)).set(color=BOUNDARY_COLOUR, lw=0.8)
        mark_layers(axes, model, spanned, unit)
        mark_placed(axes, model, spanned, unit)
        if z_down and spanned[1:] == "z":
            axes.invert_yaxis()
    _add_legend(figure, entries)
    return figure


def _paint_property(
    figure: Figure, panels: list[Axes], model: Model
) -> dict[str, NDArray[np.float64]]:
    """RGB pixels for each slice, on one scale, whose bar is added. Metal keeps its colour."""
    metal = [index for index, name in enumerate(model.materials) if name == "pec"]
    is_metal = {name: np.isin(model.slices[name], metal) for name in model.properties}
    first = next(iter(model.properties.values()))
    # Speeds are quoted in m/s, so there is no prefix.
    unit = Unit(1.0, "" if first.attrs["units"] == "1" else first.attrs["units"])
    values = {name: unit.convert(cut) for name, cut in model.properties.items()}
    seen = np.concatenate([each[np.isfinite(each) & ~is_metal[n]] for n, each in values.items()])
    low, high = (seen.min(), seen.max()) if seen.size else (0.0, 1.0)
    margin = 0.0 if low < high else 0.05 * abs(low) or 1.0
    # The dark end is left out, to leave the marks visible.
    pale = ListedColormap(mpl.colormaps["YlGn"](np.linspace(0, 0.7, 256)))
    scale = ColourScale(pale, Normalize(low - margin, high + margin))
    scale.add_colour_bar(figure, panels, one_line(unit.label(first.name), 40))
    pixels = {name: scale.paint(each)[..., :3] / 255 for name, each in values.items()}
    for name, each in pixels.items():
        each[is_metal[name]] = to_rgb(BUILT_IN_COLOURS["pec"])
    return pixels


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
    axes: Axes, cut: xr.DataArray, spanned: str, pixels: NDArray[np.float64], unit: Unit
) -> None:
    edges = [outer_edges(unit.convert(cut[axis])) for axis in spanned] + [(-1.0, 1.0)]
    pixels = on_even_pixels(pixels, *(unit.convert(cut[axis]) for axis in cut.dims))
    axes.imshow(
        pixels.reshape(-1, *pixels.shape[-2:]),
        origin="lower",
        extent=(*edges[0], *edges[1]),
        aspect="equal" if len(spanned) == 2 else "auto",
        interpolation="nearest",
    )
    axes.set_autoscale_on(False)
    axes.locator_params(axis="x", nbins=6)
    axes.set_xlabel(unit.label(spanned[0]))
    if len(spanned) == 2:
        axes.set_ylabel(unit.label(spanned[1]))
    else:
        axes.set_yticks([])
    axes.set_title(", ".join(f"{a} = {unit.format(cut[a])}" for a in "xyz" if a not in spanned))


def _material_entries(
    model: Model, shown: list[int], colours: NDArray[np.float64]
) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    if model.properties:
        if len(shown) > 1:
            entries.append((Line2D([], [], color=BOUNDARY_COLOUR, lw=0.8), "material boundary"))
        shown = [index for index in shown if model.materials[index] == "pec"]
    entries += [
        (Patch(facecolor=colours[index], edgecolor="0.4"), one_line(model.materials[index], 20))
        for index in shown[:MOST_LEGEND_MATERIALS]
    ]
    if len(shown) > MOST_LEGEND_MATERIALS:
        entries.append((Patch(alpha=0), f"and {len(shown) - MOST_LEGEND_MATERIALS} more"))
    return entries


def _add_legend(figure: Figure, entries: list[tuple[Artist, str]]) -> None:
    if not entries:
        return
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
