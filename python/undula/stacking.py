"""One monitor of many runs as one dataset, which loads lazily."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.core import indexing

from undula.errors import ResultsError
from undula.on_demand import OnDemand, Selection, slice_if_even


def stack(runs: Sequence[xr.Dataset], axes: Mapping[str, Sequence[object]]) -> xr.Dataset:
    """The last of the new axes varies fastest. The runs' own axes get all of their labels."""
    if not all(_are_alike(run, runs[0]) for run in runs):
        raise ResultsError(
            "the runs' monitors differ in their axes, or repeat a label; take each from `runs`"
        )
    frames = [run.drop_vars(list(run.data_vars)) for run in runs]
    for axis, labels in reversed(list(axes.items())):
        groups = [frames[n : n + len(labels)] for n in range(0, len(frames), len(labels))]
        frames = [_joined(group, axis).assign_coords({axis: list(labels)}) for group in groups]
    frame = frames[0]
    for name in dict.fromkeys(name for run in runs for name in run.data_vars):
        fields = [run.get(name) for run in runs]
        values = _Stack(fields, frame, list(axes))
        lazy: Any = indexing.LazilyIndexedArray(values)
        # As xarray wraps what it opens: values are kept once read, and may be changed.
        for wrapper in (indexing.CopyOnWriteArray, indexing.MemoryCachedArray):
            lazy = wrapper(lazy)
        frame[name] = xr.Variable(values.dims, lazy, values.sample.attrs)
    return frame


def with_shared_labels(runs: list[xr.Dataset]) -> list[xr.Dataset]:
    """Labels that differ only by rounding become one."""
    for axis in set.intersection(*(set(run.indexes) for run in runs)):
        own = [run[axis].values for run in runs]
        if own[0].dtype.kind != "f":
            continue
        every = np.unique(np.concatenate(own))
        kept = every[np.diff(every, prepend=-np.inf) > 1e-13 * abs(every).max(initial=0)]
        shared = [kept[kept.searchsorted(labels, "right") - 1] for labels in own]
        runs = [
            run.assign_coords({axis: (axis, labels, run[axis].attrs)})
            for run, labels in zip(runs, shared, strict=True)
        ]
    return runs


def interleaved_axes(runs: Sequence[xr.Dataset], stacked: xr.Dataset) -> list[str]:
    """Those on which some run has others' labels between its own."""

    def has_gaps(run: xr.Dataset, axis: Hashable) -> bool:
        places = np.flatnonzero(_places_in(run, stacked, axis) >= 0)
        return bool((np.diff(places) > 1).any())

    return [str(axis) for axis in runs[0].indexes if any(has_gaps(run, axis) for run in runs)]


def _are_alike(one: xr.Dataset, other: xr.Dataset) -> bool:
    def can_join(axis: Hashable) -> bool:
        first, second = one.indexes[axis], other.indexes[axis]
        return bool(first.equals(second) or (first.is_unique and second.is_unique))

    return set(one.dims) == set(other.dims) and all(map(can_join, one.indexes))


def _joined(frames: list[xr.Dataset], axis: str) -> xr.Dataset:
    return xr.concat(
        frames,
        axis,
        data_vars="all",
        coords="different",
        compat="equals",
        join="outer",
        combine_attrs="drop_conflicts",
    )


def _places_in(run: xr.Dataset | xr.DataArray, frame: xr.Dataset, axis: Hashable) -> NDArray[Any]:
    """Where the run has each of the frame's labels, or -1."""
    own, wanted = run.indexes[axis], frame.indexes[axis]
    return np.arange(len(own)) if own.equals(wanted) else np.asarray(own.get_indexer(wanted))


class _Stack(OnDemand):
    """One variable of all the runs; NaN where a run lacks it."""

    def __init__(
        self, fields: list[xr.DataArray | None], frame: xr.Dataset, axes: list[str]
    ) -> None:
        present = [field for field in fields if field is not None]
        self.sample = present[0]
        self.dims = (*axes, *self.sample.dims)
        self.shape = tuple(frame.sizes[axis] for axis in self.dims)
        self.dtype = np.result_type(np.float32, *{field.dtype for field in present})
        self._fields = fields
        self._frame = frame.copy()
        self._leading = len(axes)

    def fill(self, values: NDArray[Any], selection: Selection) -> None:
        values[...] = complex(np.nan, np.nan) if self.dtype.kind == "c" else np.nan
        for place in np.ndindex(values.shape[: self._leading]):
            run = [selection[axis][at] for axis, at in enumerate(place)]
            field = self._fields[np.ravel_multi_index(run, self.shape[: self._leading])]
            if field is not None:
                self._fill_from(field, values[place], selection[self._leading :])

    def _fill_from(self, field: xr.DataArray, target: NDArray[Any], selection: Selection) -> None:
        places = [
            _places_in(field, self._frame, axis)[chosen]
            for axis, chosen in zip(field.dims, selection, strict=True)
        ]
        held = [axis >= 0 for axis in places]
        if all(some.any() for some in held):
            own = tuple(slice_if_even(axis[some]) for axis, some in zip(places, held, strict=True))
            target[np.ix_(*held)] = field.variable[own].values
