"""Turning a monitor's HDF5 group into a labelled dataset."""

from pathlib import Path, PurePosixPath
from typing import Any

import h5py
import xarray as xr
from xarray.backends import BackendEntrypoint
from xarray.core import indexing

from undula.errors import ResultsError
from undula.hdf5 import attributes, members
from undula.lazy_array import LazyArray
from undula.stamp import Stamp


def open_monitor(group: h5py.Group, path: Path, stamp: Stamp) -> xr.Dataset:
    """A lazy view of a group, which stays valid once its file (an absolute path) is closed."""
    # Going through a back end gives xarray's usual caching and copy-on-write.
    return xr.open_dataset(group, engine=_MonitorBackend, path=path, stamp=stamp)


class _MonitorBackend(BackendEntrypoint):
    open_dataset_parameters = ("filename_or_obj", "drop_variables")

    def open_dataset(
        self, filename_or_obj: Any, *, drop_variables: Any = None, **of_file: Any
    ) -> xr.Dataset:
        group: h5py.Group = filename_or_obj
        variables = {
            name: _variable(item, **of_file)
            for name, item in members(group).items()
            if isinstance(item, h5py.Dataset)
        }
        coordinates = {
            name
            for variable in variables.values()
            for name in variable.attrs.pop("coordinates", "").split()
        }
        return xr.Dataset(variables, attrs=attributes(group)).set_coords(sorted(coordinates))


def _variable(dataset: h5py.Dataset, path: Path, stamp: Stamp) -> xr.Variable:  # type: ignore[type-arg, unused-ignore]
    axes = _axis_names(dataset, path)
    if not axes:
        return xr.Variable((), dataset[()], attributes(dataset))
    # Maps and spectra are of the whole run, so a longer one has others.
    values = LazyArray(dataset, path, stamp, lasting="time" in dataset.parent)
    return xr.Variable(axes, indexing.LazilyIndexedArray(values), attributes(dataset))


def _axis_names(dataset: h5py.Dataset, path: Path) -> list[str]:
    if h5py.h5ds.is_scale(dataset.id):
        scales = [dataset]
    elif (
        dataset.ndim > 0 or dataset.parent.attrs.get("type") in ("gradient", b"gradient")
    ) and all(len(axis) > 0 for axis in dataset.dims):
        scales = [axis[0] for axis in dataset.dims]
    else:
        raise ResultsError(f"{path}: {dataset.name} lacks its dimension scales")
    return [PurePosixPath(scale.name).name for scale in scales]
