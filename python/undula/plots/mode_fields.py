"""The fields of a guide's modes, and their figures over frequency."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from undula.plots.figure import Picture, height_for, new_figure
from undula.plots.frequency_panels import SpectrumFigure
from undula.plots.image import SIGNED_COLOURS, ColourScale
from undula.plots.lines import plot_lines
from undula.plots.outlines import Outlines
from undula.plots.sections import Plane, sections
from undula.plots.units import finite_peak, unit_for


def draw_mode_fields(plane: xr.Dataset) -> Iterator[Picture]:
    """Each mode at the middle one of the frequencies at which it is guided."""
    for number, name in enumerate(plane["mode"].values):
        guided = np.flatnonzero(np.isfinite(plane["effective_index"].values[:, number]))
        if guided.size == 0:
            continue
        mode = plane.isel(mode=number, frequency=guided[guided.size // 2])
        title = (
            f"{name} at {unit_for(mode['frequency']).format(mode['frequency'])}: "
            f"index {float(mode['effective_index']):.5f}, "
            f"group index {float(mode['group_index']):.4f}, "
            f"{float(mode['loss']) / 100:.3g} dB/cm"
        )
        yield Picture(_components(mode), (str(name),), title)
    if plane.sizes["frequency"] > 1:
        yield Picture(_dispersion(plane), ("dispersion",), "the modes over frequency")


def _components(mode: xr.Dataset) -> Figure:
    """The one along the guide is a quarter of a period behind the others."""
    fields = [
        (field.imag if axis == mode.attrs["axis"] else field.real).assign_attrs(field.attrs)
        for axis in "xyz"
        for field in [mode["E" + axis]]
    ]
    cuts = [next(sections(field)) for field in fields]
    if len(cuts[0].axes) < 2:
        figure = new_figure(5)
        curves = [cut.values if cut.axes else cut.values.expand_dims("x") for cut in cuts]
        plot_lines(
            figure.add_subplot(), [curve.rename("E") for curve in curves], ["Ex", "Ey", "Ez"]
        )
        return figure
    outlines = Outlines([next(sections(mode["material"])).values])
    planes = [Plane(next(sections(each.assign_attrs(outlines=outlines))), False) for each in fields]
    unit = unit_for(*fields)
    peak = max(finite_peak(unit.convert(field)) for field in fields)
    scale = ColourScale(SIGNED_COLOURS, Normalize(-peak, peak))
    figure = new_figure(height_for(1, 3, planes[0].aspect))
    panels = [figure.add_subplot(1, 3, n + 1, title="E" + axis) for n, axis in enumerate("xyz")]
    for panel, each in zip(panels, planes, strict=True):
        each.show(panel, scale, unit.convert(each.values))
        panel.label_outer()
    scale.add_colour_bar(figure, panels, unit.label("E for one watt"))
    return figure


def _dispersion(plane: xr.Dataset) -> Figure:
    panels = SpectrumFigure(plane["frequency"], 3)
    for quantity, values in {
        "effective index": plane["effective_index"],
        "group index": plane["group_index"],
        "loss (dB/cm)": plane["loss"] / 100,
    }.items():
        panels.add(
            quantity, list(zip(map(str, plane["mode"].values), values.values.T, strict=True))
        )
    return panels.figure
