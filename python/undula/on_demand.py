"""Arrays that xarray indexes before they are read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

Selection = list[NDArray[np.intp]]  # rising indices along each axis


class OnDemand(BackendArray):
    """Only one axis of a selection can be unevenly spaced, as HDF5 needs."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def fill(self, values: NDArray[Any], selection: Selection) -> None:
        """The selection is not empty."""
        raise NotImplementedError

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        if isinstance(key, indexing.BasicIndexer | indexing.OuterIndexer):
            key = indexing.OuterIndexer(tuple(map(_forwards, key.tuple, self.shape)))
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.OUTER_1VECTOR, self._read
        )

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        chosen = [np.arange(size)[index] for size, index in zip(self.shape, key, strict=True)]
        selection = [np.atleast_1d(axis) for axis in chosen]
        values = np.empty([axis.size for axis in selection], self.dtype)
        if values.size > 0:
            self.fill(values, selection)
        return values.reshape([axis.size for axis in chosen if axis.ndim])


def slice_if_even(indices: NDArray[np.intp]) -> NDArray[np.intp] | slice:
    """HDF5 reads a slice far faster than a list. There must be some indices."""
    steps = np.unique(np.diff(indices)) if indices.size > 1 else [1]
    if len(steps) > 1 or steps[0] < 1:
        return indices
    return slice(int(indices[0]), int(indices[-1]) + 1, int(steps[0]))


def _forwards(index: Any, size: int) -> Any:
    """Some versions of xarray misplace a slice that runs backwards, and fail on an empty list."""
    if isinstance(index, slice) and (index.step or 1) < 0:
        index = np.arange(size)[index]
    return slice(0) if isinstance(index, np.ndarray) and index.size == 0 else index
