"""Panels of curves against frequency, which the spectral monitors share."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from undula.plots.figure import new_figure, one_line
from undula.plots.units import Unit, choose_unit, unit_for

SPEED_OF_LIGHT = 299_792_458.0
LOWEST_OPTICAL_HERTZ = 1e13
MOST_MARKED_FREQUENCIES = 30
MOST_LABELS = 10  # as many as there are colours
DEEPEST_DECIBELS = 80.0

Curve = tuple[str, ArrayLike]  # a label, which may be empty, and a value for each frequency


def decibels(power: ArrayLike) -> NDArray[np.float64]:
    """Zero is far below any plot's floor. What is negative or not finite is NaN."""
    values = np.asarray(power, np.float64)
    known = np.where(np.isfinite(values) & (values >= 0), values, np.nan)
    return np.asarray(10 * np.log10(np.maximum(known, 1e-300)))


def add_legend(panel: Axes, labels: Sequence[str]) -> None:
    """Name the panel's first lines, beside it."""
    shown = labels[:MOST_LABELS]
    # Labels are filled in afterwards, as matplotlib drops those that start with an underscore.
    legend = panel.legend(
        panel.lines[: len(shown)],
        [""] * len(shown),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )
    for text, label in zip(legend.get_texts(), shown, strict=True):
        text.set_text(one_line(label, 30))


def add_wavelengths(panel: Axes, frequency_unit: Unit, lowest: float) -> None:
    """Along the top, if the lowest frequency is that of light."""
    if lowest * frequency_unit.factor < LOWEST_OPTICAL_HERTZ:
        return
    unit = choose_unit("m", SPEED_OF_LIGHT / (lowest * frequency_unit.factor))
    product = SPEED_OF_LIGHT / (frequency_unit.factor * unit.factor)

    def convert(values: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(product / np.maximum(values, 1e-9))

    top = panel.secondary_xaxis("top", functions=(convert, convert))
    top.set_xlabel(unit.label("wavelength in vacuum"))


class SpectrumFigure:
    """Panels, one above the other. Light also gets an axis of wavelength, along the top."""

    def __init__(self, frequencies: xr.DataArray, panels: int) -> None:
        self.figure: Figure = new_figure(2 + 2.6 * panels if panels < 4 else 12)
        self._unit = unit_for(frequencies)
        self._order = np.argsort(frequencies.values)
        self._along = self._unit.convert(frequencies)[self._order]
        self._rows = panels
        self._panels: list[Axes] = []

    def add(self, quantity: str, curves: Sequence[Curve]) -> Axes:
        first = self._panels[0] if self._panels else None
        panel = self.figure.add_subplot(self._rows, 1, len(self._panels) + 1, sharex=first)
        self._panels.append(panel)
        marker = "o" if self._along.size <= MOST_MARKED_FREQUENCIES else ""
        for order, (_, values) in enumerate(curves):
            style = {"color": "0.75", "zorder": 1} if order >= MOST_LABELS else {}
            (line,) = panel.plot(self._along, np.asarray(values)[self._order], lw=1.2, ms=4)
            line.set(marker=marker, **style)
        panel.set(xlabel=self._unit.label("frequency"), ylabel=quantity, xmargin=0.01)
        panel.grid(alpha=0.3)
        panel.label_outer()
        if any(label for label, _ in curves):
            add_legend(panel, [label for label, _ in curves])
        if first is None:
            add_wavelengths(panel, self._unit, self._along[0])
        return panel

    def add_decibels(self, quantity: str, powers: Sequence[Curve]) -> Axes:
        curves = [(label, decibels(power)) for label, power in powers]
        panel = self.add(quantity, curves)
        levels = np.concatenate([values for _, values in curves])
        levels = levels[np.isfinite(levels)]
        if levels.size:
            top = levels.max()
            bottom = max(levels.min(), top - DEEPEST_DECIBELS)
            margin = max(0.05 * (top - bottom), 0.05)
            panel.set_ylim(bottom - margin, top + margin)
        return panel
