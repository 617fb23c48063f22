"""An HDF5 dataset that xarray reads on demand."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from undula.hdf5 import reading
from undula.on_demand import OnDemand, Selection, slice_if_even
from undula.parts import Part, list_parts

# HDF5 keeps each part open until the index is closed, and fills in NaN once it runs out of file
# descriptors. So a long run, or a survey of many shots, is read in batches.
PARTS_PER_BATCH = 64


class LazyArray(OnDemand):
    """Holds no open file, so it can be copied and pickled, and outlives its `Results`."""

    def __init__(self, dataset: h5py.Dataset, path: Path) -> None:
        self.shape = dataset.shape
        self.dtype = dataset.dtype
        self._path = path
        self._name: str = dataset.name
        self._parts = list_parts(dataset, path.parent)

    def fill(self, values: NDArray[Any], selection: Selection) -> None:
        for batch, target in _verified_batches(self._parts, selection, values):
            with reading(self._path) as file:
                target[...] = file[self._name][tuple(map(slice_if_even, batch))]


def _verified_batches(
    parts: list[Part], selection: Selection, values: NDArray[Any]
) -> Iterator[tuple[Selection, NDArray[Any]]]:
    """Pieces of a selection that each need few parts, with the view of `values` that each fills."""
    parts = [part for part in parts if _holds_some(part, selection)]
    if len(parts) > PARTS_PER_BATCH:
        for axis, indices in enumerate(selection):
            starts = sorted(part.start[axis] for part in parts if part.start[axis] > indices[0])
            if not starts:
                continue
            cut = int(np.searchsorted(indices, starts[len(starts) // 2]))
            halves = zip(np.split(indices, [cut]), np.split(values, [cut], axis), strict=True)
            for half, view in halves:
                piece = [*selection[:axis], half, *selection[axis + 1 :]]
                yield from _verified_batches(parts, piece, view)
            return
    for part in parts:
        part.verify()
    yield selection, values


def _holds_some(part: Part, selection: Selection) -> bool:
    return all(
        indices.searchsorted(start) < indices.searchsorted(stop)
        for indices, start, stop in zip(selection, part.start, part.stop, strict=True)
    )
