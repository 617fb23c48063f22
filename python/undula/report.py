"""Drawing every monitor of a run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import xarray as xr

from undula.errors import ResultsError
from undula.file_names import FileNames
from undula.plots.energy import draw_energy
from undula.plots.figure import Picture, plain_style, save
from undula.plots.probe import draw_probe
from undula.plots.snapshot import draw_snapshot
from undula.results import Results


@dataclass(frozen=True)
class _MonitorType:
    draw: Callable[[xr.DataArray], Iterator[Picture]]
    axes: tuple[str, ...]
    coordinates: frozenset[str]


_MONITOR_TYPES = {
    "probe": _MonitorType(draw_probe, ("time", "point"), frozenset("xyz")),
    "snapshot": _MonitorType(draw_snapshot, ("time", "z", "y", "x"), frozenset("xyz")),
    "energy": _MonitorType(draw_energy, ("time",), frozenset()),
}


def write_report(results: Results, note: Callable[[str], None]) -> Iterator[Path]:
    """Draw into the run's report/ folder, yielding each picture's path once it is written.

    `note` is told of whatever is left out.
    """
    if not results:
        note("the run has no monitors, so there is nothing to draw")
    folder = results.directory / "report"
    file_names = FileNames(".png")
    remark = "" if results.status == "finished" else f" (status: {results.status})"
    for name, monitor in results.items():
        monitor_type = _MONITOR_TYPES.get(str(monitor.attrs.get("type")))
        if monitor_type is None:
            note(f"monitor {name!r} is of a type that this package cannot draw")
        elif 0 in monitor.sizes.values():
            note(f"monitor {name!r} has no records")
        else:
            for field in monitor.data_vars.values():
                if field.dims != monitor_type.axes or monitor_type.coordinates - set(field.coords):
                    raise ResultsError(
                        f"{results.directory}: {field.name} of monitor {name!r} has the wrong axes"
                    )
                paths = []
                with plain_style():
                    for picture in monitor_type.draw(field):
                        paths.append(folder / file_names.claim(name, *picture.name))
                        save(picture.figure, f"{name}: {picture.title}{remark}", paths[-1])
                yield from paths
