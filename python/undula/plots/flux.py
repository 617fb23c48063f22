"""The power that sources give off, and that through a surface: in all, or by diffraction order."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from undula.plots.figure import Picture
from undula.plots.frequency_panels import MOST_LABELS, Curve, SpectrumFigure
from undula.plots.units import unit_for


def draw_flux(monitor: xr.Dataset) -> Iterator[Picture]:
    power = monitor["power"]
    unit = unit_for(power)
    panels = SpectrumFigure(monitor["frequency"], 1)
    panel = panels.add(unit.label("power"), [("", unit.convert(power))])
    panel.axhline(0, color="0.4", lw=0.8)
    yield Picture(panels.figure, ("power",), "mean power")


def draw_emission(monitor: xr.Dataset) -> Iterator[Picture]:
    unit = unit_for(monitor["power"])
    panels = SpectrumFigure(monitor["frequency"], 2)
    panels.add("Purcell factor", [("", monitor["purcell"].values)]).axhline(1, color="0.4", lw=0.8)
    panels.add(unit.label("power"), [("", unit.convert(monitor["power"]))])
    yield Picture(panels.figure, ("emission",), "what the sources give off")


def draw_orders(monitor: xr.Dataset) -> Iterator[Picture]:
    """As shares of the incident power, if there is a plane wave."""
    powers = {way: monitor[f"{way}_power"] for way in ("forward", "backward")}
    unit = unit_for(*powers.values())
    panels = SpectrumFigure(monitor["frequency"], len(powers))
    drawn = []
    for way, power in powers.items():
        if "incident_power" in monitor:
            incident = monitor["incident_power"]
            quantity, shown = f"{way} / incident power", power / incident.where(incident > 0)
        else:
            quantity, shown = unit.label(f"{way} power"), power.copy(data=unit.convert(power))
        drawn.append(panels.add(quantity, _strongest_orders(shown)))
    # On one scale, so that the noise of a way that nothing takes does not look like a signal.
    top = max(panel.get_ylim()[1] for panel in drawn)
    for panel in drawn:
        panel.set_ylim(-0.02 * top, top)
    yield Picture(panels.figure, ("orders",), "power by diffraction order")


def _strongest_orders(power: xr.DataArray) -> list[Curve]:
    """Their sum comes first. An order that never travels is left out."""
    by_order = power.values.reshape(len(power), -1).T
    if len(by_order) == 1:
        return [("", by_order[0])]
    peaks = np.nan_to_num(by_order).max(axis=1)
    curves: list[Curve] = [("all orders", by_order.sum(axis=0))]
    for flat in sorted(np.argsort(-peaks)[: MOST_LABELS - 1]):
        index = np.unravel_index(flat, power.shape[1:])
        numbers = [
            f"{str(axis)[-1]} {power[axis].values[n]:g}".replace("-", "−")
            for axis, n in zip(power.dims[1:], index, strict=True)
        ]
        if peaks[flat] > 0:
            curves.append((f"order {', '.join(numbers)}", by_order[flat]))
    return curves
