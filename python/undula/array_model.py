"""What an array says of itself as a model: its values, and perhaps its axes, place and unit."""

from typing import TypeGuard

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from undula.errors import InputError
from undula.tensors import Array, as_array

_METRES = {"m", "metre", "metres", "meter", "meters"}


def is_labelled(array: object) -> TypeGuard[xr.DataArray]:
    """Whether its axes have coordinates, or the names of directions."""
    return isinstance(array, xr.DataArray) and any(
        axis in array.coords or str(axis).lower() in set("xyz") for axis in array.dims
    )


def describe_model(model: object, where: str) -> tuple[Array, dict[str, object]]:
    """The values, and the keys that go beside `file` in a config."""
    if np.ma.is_masked(model):  # type: ignore[no-untyped-call, unused-ignore]
        raise InputError(f"{where}: a model needs a value everywhere; fill what is masked")
    keys: dict[str, object] = {}
    if is_labelled(model):
        model = model.rename({axis: str(axis).lower() for axis in model.dims})
        if not set(model.dims) <= set("xyz"):
            raise InputError(f"{where}: its axes are {model.dims}; name them all x, y or z")
        model = model.sortby([axis for axis in model.dims if axis in model.coords])
        keys = {"axes": "".join(map(str, model.dims))} | _extent(model, where)
    if isinstance(model, xr.DataArray) and model.attrs.get("units", "1") not in ("", "1"):
        keys["unit"] = model.attrs["units"]
    values = as_array(model)
    if values.dtype.kind not in "iuf":
        raise InputError(f"{where}: a model needs real numbers, not {values.dtype}")
    return values, keys


def describe_wavelet(wavelet: object, where: str) -> tuple[NDArray[np.generic], dict[str, object]]:
    """The same for a waveform, whose samples may have their times."""
    keys: dict[str, object] = {}
    if isinstance(wavelet, xr.DataArray) and "time" in wavelet.dims and "time" in wavelet.coords:
        wavelet = wavelet.sortby("time").transpose("time", ...)
        times = wavelet["time"].values
        gaps = np.diff(times)
        if times.dtype.kind != "f" or not gaps.size or not np.allclose(gaps, gaps[0], 1e-4, 0):
            raise InputError(f"{where}: give it evenly spaced times, in seconds")
        keys = {"interval": float(gaps.mean()), "delay": float(times[0])}
    values = np.asarray(wavelet)
    if values.dtype.kind not in "iuf":
        raise InputError(f"{where}: a waveform needs real numbers, not {values.dtype}")
    return values, keys


def in_order_of(model: object, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Undoes the sorting of a labelled model's samples, for values that stand beside them."""
    if not is_labelled(model):
        return values
    for number, axis in enumerate(model.dims):
        if axis in model.coords:
            values = values.take(model[axis].values.argsort().argsort(), number)
    return values


def _extent(model: xr.DataArray, where: str) -> dict[str, object]:
    placed = [axis for axis in model.dims if axis in model.coords]
    if not placed:
        return {}
    if len(placed) < model.ndim:
        raise InputError(f"{where}: give coordinates to all of its axes, or to none")
    ends = [_ends(model[axis], where) if axis in placed else (0.0, 0.0) for axis in "xyz"]
    return {"min": [low for low, _ in ends], "max": [high for _, high in ends]}


def _ends(axis: xr.DataArray, where: str) -> tuple[float, float]:
    if axis.attrs.get("units", "m") not in _METRES or axis.dtype.kind not in "iuf" or not axis.size:
        raise InputError(f"{where}: give its {axis.name} in metres")
    low, high = float(axis[0]), float(axis[-1])
    if not abs(axis.values - np.linspace(low, high, axis.size)).max() <= (
        0.01 * (high - low) / axis.size
    ):
        raise InputError(f"{where}: its {axis.name} is unevenly spaced; resample it with `interp`")
    return low, high
