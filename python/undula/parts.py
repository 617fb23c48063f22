"""The part files behind a virtual dataset.

HDF5 gives the fill value, with no error, for a part that it cannot open, so they are checked here.
"""

from dataclasses import dataclass
from pathlib import Path

import h5py

from undula.errors import ResultsError
from undula.hdf5 import reading


@dataclass(frozen=True)
class Part:
    """The dataset in a part file that holds a virtual dataset from `start` up to `stop`."""

    path: Path
    dataset: str
    start: tuple[int, ...]
    stop: tuple[int, ...]
    modified: int

    def verify(self) -> None:
        """Raise unless the part is readable, and is the one seen when the results were opened."""
        if _modified(self.path) != self.modified:
            raise ResultsError(
                f"{self.path}: changed since the results were opened; open them again"
            )
        with reading(self.path) as file:
            if self.dataset not in file:
                raise ResultsError(f"{self.path}: holds no {self.dataset}; is it from another run?")


def list_parts(dataset: h5py.Dataset, folder: Path) -> list[Part]:
    """The parts of a dataset whose file is in `folder`. Raises if one is missing."""
    if not dataset.is_virtual:
        return []
    layout = dataset.id.get_create_plist()
    parts = []
    for index in range(layout.get_virtual_count()):
        bounds = layout.get_virtual_vspace(index).get_select_bounds()
        if bounds is None:
            continue
        first, last = bounds
        path = folder / _unescape(layout.get_virtual_filename(index))
        name = _unescape(layout.get_virtual_dsetname(index))
        parts.append(Part(path, name, tuple(first), tuple(n + 1 for n in last), _modified(path)))
    return parts


def _unescape(name: str) -> str:
    """HDF5 keeps the names of sources as printf-like patterns."""
    return name.replace("%%", "%")


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError as error:
        raise ResultsError(
            f"{path}: this part of the results is missing ({error.strerror}); "
            "copy or move the output folder as a whole"
        ) from error
