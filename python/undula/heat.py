"""Temperature and thermal dose in tissue, from the map of a `heating` monitor."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from undula.errors import InputError

__all__ = ["Tissue", "pennes"]

Values = NDArray[np.float64]

_FEWEST_STEPS = 400  # in each part of an exposure
_MOST_STEPS = 10_000_000


@dataclass(frozen=True)
class Tissue:
    """Each property is a number, or an array with coordinates in metres. The defaults are muscle's.

    Attributes:
        density: In kg/m^3.
        specific_heat: In J/(kg K).
        conductivity: In W/(m K).
        perfusion: The blood that flows through a volume of tissue, in such volumes a second.
        blood_heat_capacity: In J/(m^3 K).
        body_temperature: Of the blood that comes in, and of the tissue at first, in Celsius.
    """

    density: float | xr.DataArray = 1090.0
    specific_heat: float | xr.DataArray = 3420.0
    conductivity: float | xr.DataArray = 0.49
    perfusion: float | xr.DataArray = 6.7e-4
    blood_heat_capacity: float = 3.8e6
    body_temperature: float = 37.0


def pennes(
    heating: xr.DataArray,
    exposure: Sequence[tuple[float, float]],
    tissue: Tissue | None = None,
) -> xr.Dataset:
    """Solve Pennes' equation on the points of a map, for the heat that it holds.

    Args:
        heating: The map. Beyond it the tissue stays at the body's temperature, and along an axis
            that has one point nothing varies.
        exposure: Its parts in turn, each as seconds and a factor for the heating: the duty cycle
            of a sine, the pulses in a second, or 0 to cool.

    Returns:
        The last `temperature` and the `peak_temperature` in Celsius, the `dose` in equivalent
        minutes at 43 Celsius, and the temperature of the `hottest` point over time.
    """
    tissue = tissue or Tissue()
    body = _Body(heating, tissue)
    rise = np.zeros(heating.shape)
    peak, dose = rise.copy(), rise.copy()
    rate = _dose_rate(tissue.body_temperature + rise)
    times, hottest = [0.0], [0.0]
    for step, factor in _steps(exposure, body.longest_step):
        rise += step * body.warming(rise, factor)
        np.maximum(peak, rise, out=peak)
        before, rate = rate, _dose_rate(tissue.body_temperature + rise)
        dose += step / 120 * (before + rate)
        times.append(times[-1] + step)
        hottest.append(float(rise.max()))

    celsius = {"units": "°C"}
    return xr.Dataset(
        {
            "temperature": (heating.dims, tissue.body_temperature + rise, celsius),
            "peak_temperature": (heating.dims, tissue.body_temperature + peak, celsius),
            "dose": (heating.dims, dose, {"units": "min"}),
            "hottest": ("time", tissue.body_temperature + np.array(hottest), celsius),
        },
        {**heating.coords, "time": ("time", times, {"units": "s"})},
    )


class _Body:
    """The terms of the equation, each over the heat capacity."""

    def __init__(self, heating: xr.DataArray, tissue: Tissue) -> None:
        if not set(heating.dims) <= set(heating.coords) & set("xyz"):
            raise InputError(
                f"heating: its axes are {heating.dims}; it needs coordinates along x, y or z "
                "alone, so choose one shot"
            )
        if not np.isfinite(heating.values).all():
            raise InputError("heating: some of its values are missing; has the run finished?")
        on_map = _sampler(heating, tissue)
        self._capacity = on_map("density") * on_map("specific_heat")
        self._heating = heating.values / self._capacity
        self._cooling = tissue.blood_heat_capacity * on_map("perfusion") / self._capacity
        conductivity = on_map("conductivity")
        self._links = {
            number: _links(conductivity, number) / _spacing(heating[axis]) ** 2
            for number, axis in enumerate(heating.dims)
            if heating.sizes[axis] > 1
        }
        fastest = self._cooling + sum(
            (np.delete(links, 0, axis) + np.delete(links, -1, axis)) / self._capacity
            for axis, links in self._links.items()
        )
        # A third of the limit, at which the errors in time and in space cancel along a line.
        self.longest_step = 1 / max(3 * float(np.max(fastest)), 1e-300)

    def warming(self, rise: Values, factor: float) -> Values:
        """In kelvins a second."""
        rate: Values = factor * self._heating - self._cooling * rise
        for axis, links in self._links.items():
            flow = links * np.diff(rise, axis=axis, prepend=0, append=0)
            rate += np.diff(flow, axis=axis) / self._capacity
        return rate


def _sampler(heating: xr.DataArray, tissue: Tissue) -> Callable[[str], Values]:
    def on_map(name: str) -> Values:
        given = getattr(tissue, name)
        if isinstance(given, xr.DataArray):
            if not set(given.dims) <= set(heating.dims) & set(given.coords):
                raise InputError(f"{name}: give it coordinates along the axes of the heating")
            nearest = {axis: heating[axis].values for axis in given.dims}
            given = given.sel(nearest, method="nearest").assign_coords(nearest)
            given = given.broadcast_like(heating).transpose(*heating.dims)
        values = np.broadcast_to(np.asarray(given, np.float64), heating.shape)
        may_vanish = name in ("conductivity", "perfusion")
        if not (np.isfinite(values) & (values >= 0 if may_vanish else values > 0)).all():
            raise InputError(f"{name}: it must be {'at least' if may_vanish else 'above'} 0")
        return values

    return on_map


def _spacing(axis: xr.DataArray) -> float:
    gaps = np.diff(axis.values)
    if not np.allclose(gaps, gaps[0], rtol=1e-4, atol=0):
        raise InputError(f"heating: its {axis.name} is unevenly spaced")
    return float(gaps.mean())


def _links(conductivity: Values, axis: int) -> Values:
    """The conductivity between neighbours along an axis, and out of both its ends."""
    padded = conductivity.take(np.arange(-1, conductivity.shape[axis] + 1), axis, mode="clip")
    below, above = np.delete(padded, -1, axis), np.delete(padded, 0, axis)
    links: Values = 2 * below * above / np.maximum(below + above, 1e-300)
    return links


def _steps(
    exposure: Sequence[tuple[float, float]], longest: float
) -> Iterator[tuple[float, float]]:
    """The length of each step, and its factor."""
    for seconds, factor in exposure:
        if not (0 < seconds <= _MOST_STEPS * longest and 0 <= factor < math.inf):
            raise InputError(
                f"exposure: ({seconds}, {factor}) needs a time above 0 and under "
                f"{_MOST_STEPS * longest:.3g} s, and a factor of at least 0"
            )
        count = max(math.ceil(seconds / longest), _FEWEST_STEPS)
        yield from [(seconds / count, factor)] * count


def _dose_rate(celsius: Values) -> Values:
    """It doubles with each degree above 43, and falls fourfold with each below."""
    above = np.minimum(celsius - 43, 900)
    rate: Values = np.exp2(np.where(above > 0, above, 2 * above))
    return rate
