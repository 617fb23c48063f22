"""An HDF5 dataset that xarray reads on demand."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from undula.hdf5 import reading
from undula.parts import list_parts

# HDF5 keeps each part open until the index is closed, and fills in NaN once it runs out of file
# descriptors. So a long run is read in batches.
PARTS_PER_BATCH = 64


class LazyArray(BackendArray):
    """Holds no open file, so it can be copied and pickled, and outlives its `Results`."""

    def __init__(self, dataset: h5py.Dataset, path: Path) -> None:
        self.shape: tuple[int, ...] = dataset.shape
        self.dtype: np.dtype[Any] = dataset.dtype
        self._path = path
        self._name: str = dataset.name
        self._parts = list_parts(dataset, path.parent)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.OUTER_1VECTOR, self._read
        )

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        """`key` has, for each axis, an integer, a rising slice or (once at most) a sorted array."""
        chosen = [np.arange(size)[index] for size, index in zip(self.shape, key, strict=True)]
        values = np.empty([axis.size for axis in chosen if axis.ndim], self.dtype)
        if values.size == 0:
            return values

        records = np.atleast_1d(chosen[0])
        by_record = values if chosen[0].ndim else values[np.newaxis]
        done = 0
        for batch in self._verified_batches(records):
            index = batch if np.ndim(key[0]) else _as_slice(batch)
            with reading(self._path) as file:
                by_record[done : done + batch.size] = file[self._name][(index, *key[1:])]
            done += batch.size
        return values

    def _verified_batches(self, records: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        starts = []
        for part in self._parts:
            if np.searchsorted(records, part.start) < np.searchsorted(records, part.stop):
                part.verify()
                starts.append(part.start)
        cuts = sorted(set(starts))[PARTS_PER_BATCH::PARTS_PER_BATCH]
        return np.split(records, np.searchsorted(records, cuts))


def _as_slice(evenly_spaced: NDArray[np.intp]) -> slice:
    step = evenly_spaced[1] - evenly_spaced[0] if evenly_spaced.size > 1 else 1
    return slice(int(evenly_spaced[0]), int(evenly_spaced[-1]) + 1, int(step))
