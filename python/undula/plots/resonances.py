"""The Q and the amplitude of each resonance, against its frequency."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.ticker import LogFormatter

from undula.plots.figure import Picture, new_figure
from undula.plots.frequency_panels import add_wavelengths
from undula.plots.units import finite_peak, unit_for


def draw_resonances(monitor: xr.Dataset) -> Iterator[Picture]:
    """Those of all the shots together. A Q that is too high to measure is an arrow at the top."""
    unit = unit_for(monitor["frequency"])
    frequency = unit.convert(monitor["frequency"]).ravel()
    q = monitor["q"].values.ravel()
    top = 10 * (finite_peak(q) or 1e5)
    figure = new_figure(7)
    upper = figure.add_subplot(2, 1, 1, ylabel="Q", yscale="log")
    upper.plot(frequency, np.where(np.isinf(q), np.nan, q), "o", color="C0")
    upper.plot(frequency, np.where(np.isinf(q), top, np.nan), "^", color="C0")
    amplitude = monitor["amplitude"]
    lower = figure.add_subplot(2, 1, 2, sharex=upper, xlabel=unit.label("frequency"), yscale="log")
    lower.set_ylabel(f"amplitude ({amplitude.attrs.get('units', '')})")
    lower.plot(frequency, amplitude.values.ravel(), "o", color="C0")
    for panel in (upper, lower):
        panel.yaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_minor_formatter(LogFormatter())
        panel.grid(alpha=0.3)
        panel.label_outer()
    add_wavelengths(upper, unit, float(np.nanmin(frequency)))
    yield Picture(figure, ("resonances",), "resonances")
