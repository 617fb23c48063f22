"""The derivatives of an objective, and what helps to judge them."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from undula.plots.figure import Picture, height_for, new_figure


def draw_gradient(gradient: xr.Dataset, z_down: bool) -> Iterator[Picture]:
    """A volume is cut through its largest value."""
    for name, dataset in gradient.data_vars.items():
        if name == "objective":
            continue
        values = dataset.compute().squeeze()
        values = values.rename({axis: str(axis).rpartition(":")[2] for axis in values.dims})
        figure = new_figure(min(height_for(1, 1, 0.5), 8.0))
        panel = figure.add_subplot()
        if name == "misfit":
            panel.plot(values.values.ravel(), "o-")
            panel.set(xlabel="shot", ylabel="objective", ylim=(0, None))
            caption = "the objective of each shot"
        elif str(name).startswith("residual."):
            _draw_numbers(panel, values, "weighted difference")
            shot = f" in shot {gradient['misfit'].size // 2}" if "misfit" in gradient else ""
            caption = f"{str(name).removeprefix('residual.')} less what was observed{shot}"
        elif name == "illumination":
            _draw_model(panel, values, z_down, is_positive=True)
            caption = "the time integral of the squared field, over all shots"
        else:
            _draw_model(panel, values, z_down, is_positive=False)
            caption = f"by {name}, of an objective of {float(gradient['objective']):.4g}"
        yield Picture(figure, (str(name),), caption)


def _draw_model(panel: Axes, values: xr.DataArray, z_down: bool, is_positive: bool) -> None:
    if values.ndim < 2 or not set(values.dims) <= set("xyz"):
        _draw_numbers(panel, values, "illumination" if is_positive else "derivative")
        return
    if values.ndim == 3:
        across = "y" if z_down else "z"
        values = values.isel({across: abs(values).max(set(values.dims) - {across}).values.argmax()})
    values = values.transpose(*sorted(map(str, values.dims), reverse=True))
    most = _scale_of(values)
    image = panel.imshow(
        values,
        "viridis" if is_positive else "RdBu_r",
        LogNorm(1e-4 * most, most, clip=True) if is_positive else Normalize(-most, most),
        origin="upper" if z_down and values.dims[0] == "z" else "lower",
    )
    panel.figure.colorbar(image, ax=panel, extend="both")
    panel.set(xlabel=f"sample along {values.dims[1]}", ylabel=f"sample along {values.dims[0]}")


def _draw_numbers(panel: Axes, values: xr.DataArray, what: str) -> None:
    """Many rows side by side, such as traces, make an image."""
    fewest_in_image = 8
    rows = values.values.reshape(len(values) if values.ndim else 1, -1)
    if min(rows.shape) < fewest_in_image:
        panel.plot(rows, "o-" if len(rows) < 50 else "-")
        panel.set(xlabel="sample", ylabel=what)
        return
    most = _scale_of(values)
    image = panel.imshow(rows, "RdBu_r", Normalize(-most, most), aspect="auto")
    panel.figure.colorbar(image, ax=panel, extend="both", label=what)
    panel.set(xlabel="point", ylabel="sample")


def _scale_of(values: xr.DataArray) -> float:
    """The samples beside a source would otherwise take up all of it."""
    return float(np.percentile(abs(np.nan_to_num(values.values)), 99.5)) or 1.0
