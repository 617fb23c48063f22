"""Amplitude and phase at given frequencies."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from numpy.typing import NDArray

from undula.plots.figure import Picture, height_for, new_figure, spread
from undula.plots.frequency_panels import add_wavelengths
from undula.plots.image import magnitude_scale, phase_scale
from undula.plots.probe import MOST_CURVES, position_axis
from undula.plots.sections import Plane, sections
from undula.plots.units import (
    Unit,
    choose_unit,
    finite_peak,
    length_unit,
    position_text,
    unit_for,
)

MOST_FREQUENCIES = 4
PHASE_LABEL = "phase (degrees)"


def draw_dft_region(field: xr.DataArray, z_down: bool = False) -> Iterator[Picture]:
    for section in sections(field):
        if len(section.axes) == 2:
            figure = _images(Plane(section, z_down))
        elif section.axes:
            along = section.values[section.axes]
            unit = unit_for(along)
            figure = _profiles(section.values, unit.label(along.name), unit.convert(along))
        else:
            figure = _spectra([section.values], [])
        title = f"amplitude and phase of {field.name} at {section.place}"
        yield Picture(figure, section.name, title)


def draw_dft_points(field: xr.DataArray) -> Iterator[Picture]:
    """A spectrum for each of a few points, or else a profile for each of a few frequencies."""
    frequencies, points = field.shape
    if points <= min(frequencies, MOST_CURVES):
        spectra = [field.isel(point=point) for point in range(points)]
        unit = length_unit(field)
        figure = _spectra(spectra, [position_text(spectrum, unit) for spectrum in spectra])
    else:
        figure = _profiles(field, *position_axis(field))
    yield Picture(figure, (str(field.name),), f"amplitude and phase of {field.name}")


def _some_frequencies(field: xr.DataArray) -> tuple[NDArray[Any], list[str]]:
    """Their values, and a label for each."""
    chosen = [field[index] for index in spread(len(field), MOST_FREQUENCIES)]
    labels = [unit_for(each["frequency"]).format(each["frequency"]) for each in chosen]
    return np.array([each.values for each in chosen]), labels


def _polar(
    field: xr.DataArray, values: NDArray[Any]
) -> tuple[Unit, NDArray[np.float64], NDArray[np.float64]]:
    """A unit, amplitudes in it, and phases in degrees. Zero has no phase."""
    amplitudes = np.abs(values)
    unit = choose_unit(str(field.attrs.get("units", "")), finite_peak(amplitudes))
    phases = np.where(amplitudes > 0, np.angle(values, deg=True), np.nan)
    return unit, unit.convert(amplitudes), phases


def _images(plane: Plane) -> Figure:
    """Each frequency has its own scale of amplitude, as a harmonic may be far weaker."""
    maps, labels = _some_frequencies(plane.values)
    figure = new_figure(height_for(len(maps), 2, 0.9 * plane.aspect))
    for row, (values, label) in enumerate(zip(maps, labels, strict=True)):
        unit, amplitudes, phases = _polar(plane.values, values)
        amplitude_scale = magnitude_scale(amplitudes, finite_peak(amplitudes))
        for column, (scale, shown, quantity) in enumerate(
            [
                (amplitude_scale, amplitudes, unit.label(f"|{plane.values.name}|")),
                (phase_scale(), phases, PHASE_LABEL),
            ]
        ):
            panel = figure.add_subplot(len(maps), 2, 2 * row + column + 1, title=label)
            plane.show(panel, scale, shown)
            scale.add_colour_bar(figure, [panel], quantity)
    return figure


def _profiles(field: xr.DataArray, axis_label: str, positions: NDArray[np.float64]) -> Figure:
    return _curves(field, axis_label, positions, *_some_frequencies(field))


def _spectra(spectra: Sequence[xr.DataArray], labels: Sequence[str]) -> Figure:
    frequencies = spectra[0]["frequency"]
    unit = unit_for(frequencies)
    order = np.argsort(frequencies.values)
    values = np.array([spectrum.values[order] for spectrum in spectra])
    along = unit.convert(frequencies)[order]
    figure = _curves(spectra[0], unit.label("frequency"), along, values, labels)
    add_wavelengths(figure.axes[0], unit, along[0])
    return figure


def _curves(
    field: xr.DataArray,
    axis_label: str,
    along: NDArray[np.float64],
    values: NDArray[Any],
    labels: Sequence[str],
) -> Figure:
    unit, amplitudes, phases = _polar(field, values)
    few = along.size <= 30
    figure = new_figure(7)
    upper = figure.add_subplot(2, 1, 1, ylabel=unit.label(f"|{field.name}|"))
    upper.plot(along, amplitudes.T, lw=1.2, marker="o" if few else "", ms=4)
    upper.set_ylim(bottom=0)
    lower = figure.add_subplot(2, 1, 2, sharex=upper, xlabel=axis_label, ylabel=PHASE_LABEL)
    # Dots, since a line would cross the whole panel wherever the phase wraps.
    lower.plot(along, phases.T, ls="", marker="o", ms=4 if few else 1.5)
    lower.set(ylim=(-190, 190), yticks=range(-180, 181, 90))
    for panel in (upper, lower):
        panel.grid(alpha=0.3)
        panel.label_outer()
    if labels:
        upper.legend(labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
