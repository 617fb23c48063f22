"""Which pictures each type of monitor gets."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

from undula.errors import ResultsError
from undula.plots.animation import animate_snapshot
from undula.plots.dft import draw_dft_points, draw_dft_region
from undula.plots.energy import draw_energy
from undula.plots.figure import Picture
from undula.plots.gif import Animation
from undula.plots.gradient import draw_gradient
from undula.plots.magnitude import draw_magnitude
from undula.plots.outlines import Outlines
from undula.plots.probe import draw_probe
from undula.plots.resonances import draw_resonances
from undula.plots.sections import blocks
from undula.plots.snapshot import draw_snapshot
from undula.plots.spectrum import draw_spectrum
from undula.plots.survey import draw_survey
from undula.results import Results
from undula.spectral_pictures import SPECTRAL_DRAWINGS

_Draw = Callable[[xr.DataArray], Iterator[Picture]]
_WRITTEN_AT_THE_END = {"peak", "peak_negative", "rms", "dft", "intensity", "heating"}


def _drawings(z_down: bool) -> dict[str, dict[tuple[str, ...], _Draw]]:
    """By type of monitor, and then by the axes that one shot of a field has."""
    region = ("z", "y", "x")
    return {
        "probe": {("time", "point"): draw_probe},
        "fibre": {("time", "point"): draw_probe},
        "transducer": {("time", "point"): draw_probe},
        "snapshot": {("time", *region): partial(draw_snapshot, z_down=z_down)},
        "energy": {("time",): draw_energy},
        "peak": {region: partial(draw_magnitude, measure="peak", z_down=z_down)},
        "rms": {region: partial(draw_magnitude, measure="RMS", z_down=z_down)},
        "peak_negative": {region: partial(draw_magnitude, measure="peak negative", z_down=z_down)},
        "intensity": {region: partial(draw_magnitude, measure="acoustic", z_down=z_down)},
        "heating": {region: partial(draw_magnitude, measure="acoustic", z_down=z_down)},
        "dft": {
            ("frequency", *region): partial(draw_dft_region, z_down=z_down),
            ("frequency", "point"): draw_dft_points,
        },
    }


def draw_monitor(
    results: Results,
    name: str,
    z_down: bool,
    note: Callable[[str], None],
    outlines: Outlines | None = None,
) -> Iterator[Picture | Animation]:
    """The pictures of every field. `note` is told of whatever is left out."""
    monitor = results[name]
    monitor_type = str(monitor.attrs.get("type"))
    if monitor_type == "gradient":
        yield from draw_gradient(monitor, z_down)
        return
    if monitor_type == "resonances":
        if not np.isfinite(monitor["frequency"].values).any():
            note(f"monitor {name!r} has found no resonance, or the run has yet to finish")
            return
        yield from draw_resonances(monitor)
        return
    drawings = _drawings(z_down).get(monitor_type, {})
    if not drawings and monitor_type not in SPECTRAL_DRAWINGS:
        note(f"monitor {name!r} is of a type that this package cannot draw")
        return
    if 0 in monitor.sizes.values():
        note(f"monitor {name!r} has no records")
        return
    if monitor_type in SPECTRAL_DRAWINGS:
        yield from _draw_spectral(results, name, note)
        return
    if "channel" in monitor.dims:
        monitor = monitor.rename(channel="point")
    if monitor_type == "intensity":
        monitor = _magnitude_of(monitor, "intensity")
    for plain in monitor.data_vars.values():
        field = plain.assign_attrs(outlines=outlines or Outlines())
        one_shot = field.isel(shot=0, missing_dims="ignore")
        draw = drawings.get(tuple(map(str, one_shot.dims)))
        if draw is None or not _has_positions(field):
            raise ResultsError(
                f"{results.directory}: {field.name} of monitor {name!r} has the wrong axes"
            )
        if monitor_type in _WRITTEN_AT_THE_END and _is_blank(one_shot):
            note(f"{field.name} of monitor {name!r} has no values until the run finishes")
            continue
        if field.dims == ("shot", "time", "point") and field.sizes["shot"] > 1:
            yield from draw_survey(_until_the_end(field))
        else:
            yield from _first_shot(field, draw)
        if monitor_type == "probe":
            yield from _first_shot(field, draw_spectrum)
        elif monitor_type == "snapshot":
            yield from _first_shot(field, partial(animate_snapshot, z_down=z_down))


def _draw_spectral(results: Results, name: str, note: Callable[[str], None]) -> Iterator[Picture]:
    monitor = results[name]
    drawing = SPECTRAL_DRAWINGS[monitor.attrs["type"]]
    if not drawing.fits(monitor):
        raise ResultsError(f"{results.directory}: monitor {name!r} has the wrong variables or axes")
    if all(_is_blank(monitor[variable]) for variable in drawing.variables):
        note(f"monitor {name!r} has no values until the run finishes")
    elif drawing.takes_every_shot or "shot" not in monitor.dims:
        yield from drawing.draw(monitor)
    else:
        for picture in drawing.draw(monitor.isel(shot=0)):
            yield replace(picture, title=f"{picture.title}, shot 0")


def _magnitude_of(components: xr.Dataset, name: str) -> xr.Dataset:
    first, *others = components.data_vars.values()
    magnitude = sum((other.astype(float) ** 2 for other in others), first.astype(float) ** 2) ** 0.5
    return magnitude.assign_attrs(first.attrs).to_dataset(name=name)


def _until_the_end(field: xr.DataArray) -> xr.DataArray:
    """Less the records of NaN that follow when all of its shots have decayed and ended."""
    if "time" not in field.dims:
        return field
    corner = field.isel({axis: 0 for axis in field.dims if axis not in ("shot", "time")})

    def has_ended(record: int) -> bool:
        return bool(np.isnan(corner.isel(time=record).values).all())

    records = range(field.sizes["time"])
    if not has_ended(records[-1]):
        return field
    return field.isel(time=slice(max(bisect_left(records, True, key=has_ended), 1)))


def _has_positions(field: xr.DataArray) -> bool:
    needed = {"x", "y", "z"} if {"point", "x"} & set(field.dims) else set()
    if "shot" in field.dims:
        needed |= {"source_x", "source_y", "source_z"}
    return needed <= set(field.coords) and "shot" not in field.dims[1:]


def _is_blank(field: xr.DataArray) -> bool:
    return all(np.isnan(values).all() for _, values in blocks(field))


def _first_shot(
    field: xr.DataArray, draw: Callable[[xr.DataArray], Iterator[Picture | Animation]]
) -> Iterator[Picture | Animation]:
    if "shot" not in field.dims:
        yield from draw(field)
    else:
        for picture in draw(_until_the_end(field.isel(shot=0))):
            yield replace(picture, title=f"{picture.title}, shot 0")
