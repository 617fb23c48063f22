"""Hands the traces of a probe or a fibre to ObsPy, which writes SAC and miniSEED."""

from typing import Any

import numpy as np
import xarray as xr

from undula.errors import InputError, MissingPackageError

try:
    import obspy
except ImportError as error:
    raise MissingPackageError("obspy", "obspy") from error

__all__ = ["to_stream"]

# A channel's code is a band, X for a synthetic trace, and a component. These are the least rates.
_BANDS = {"F": 1000, "C": 250, "H": 80, "B": 10, "M": 1.5, "L": 0.3, "V": 0}
# By axis: the component's letter and sign, and SAC's angles from north and from up.
_COMPONENTS = {"x": ("N", 1, 0, 90), "y": ("E", 1, 90, 90), "z": ("Z", -1, 0, 0)}
_MOST_STATIONS = 100_000  # A station's code has five characters.


def to_stream(
    monitor: xr.Dataset, *, start: Any = 0, network: str = "XX", z_up: bool = False
) -> Any:
    """An obspy.Stream with a trace for each point and field, in SI units.

    As for a `moment` source, x is north, y east and z down. Velocities and displacements become the
    components N, E and Z, with Z upwards. Stations are numbered from 00000, and the location's code
    tells fields apart: V, U, or the field's own, such as SX for `sxz`. `stats.field` is its name.

    Args:
        monitor: Of a survey, choose one shot first.
        start: The date of the run's time zero, as obspy.UTCDateTime takes it.
        z_up: Says that x is east, y north and z up instead.
    """
    along = next((axis for axis in ("point", "channel") if axis in monitor.dims), None)
    if along is None or set(monitor.dims) != {"time", along} or monitor.sizes["time"] < 2:
        raise InputError(
            f"ObsPy takes traces, and this has the axes {tuple(monitor.dims)}; give it a probe, "
            "and of a survey one shot, as in .isel(shot=0)"
        )
    if monitor.sizes[along] > _MOST_STATIONS:
        raise InputError(f"a stream holds {_MOST_STATIONS} stations at most; choose some")
    times = monitor["time"].values
    interval = float(times[-1] - times[0]) / (times.size - 1)
    band = next(code for code, rate in _BANDS.items() if 1 / interval >= rate * (1 - 1e-9))
    positions = np.column_stack([monitor[axis].values for axis in "xyz"])
    stream = obspy.Stream()
    for name, field in monitor.data_vars.items():
        location, component, sign, angles = _component_of(str(name), z_up)
        for number, values in enumerate(field.transpose(along, "time").values):
            header = {
                "network": network,
                "station": f"{number:05}",
                "location": location,
                "channel": f"{band}X{component}",
                "starttime": obspy.UTCDateTime(start) + float(times[0]),
                "delta": interval,
                "field": name,
                "units": field.attrs.get("units", ""),
                "position": tuple(positions[number]),
                "sac": angles | {f"user{n}": at for n, at in enumerate(positions[number])},
            }
            stream.append(obspy.Trace(np.ascontiguousarray(sign * values), header))
    return stream


def _component_of(field: str, z_up: bool) -> tuple[str, str, int, dict[str, int]]:
    """The location's code, the component's letter and sign, and its angles if it has any."""
    if len(field) == 2 and field[0] in "uv":
        axis = {"x": "y", "y": "x"}.get(field[1], "z") if z_up else field[1]
        letter, sign, azimuth, incidence = _COMPONENTS[axis]
        return (
            field[0].upper(),
            letter,
            1 if z_up else sign,
            {"cmpaz": azimuth, "cmpinc": incidence},
        )
    # A tensor's first axis goes into the location, and its second is the component.
    return field[:2].upper(), field[2].upper() if len(field) == 3 else "", 1, {}
