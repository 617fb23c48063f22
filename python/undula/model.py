"""The preview of a model that `undula check -o DIR` writes."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from undula.errors import ResultsError
from undula.hdf5 import locate, reading, text

SLICE_NAMES = ("xy", "xz", "yz", "x", "y", "z")


@dataclass(frozen=True)
class Model:
    """Slices through the painted grid, and what is placed in it. Lengths are in metres."""

    directory: Path
    physics: str
    materials: list[str]
    slices: dict[str, xr.DataArray]  # indices into `materials`, by the axes that the slice spans
    sources: NDArray[np.float64]  # (source, min or max corner, axis)
    probes: NDArray[np.float64]  # (point, axis)


def read_model(path: Path) -> Model:
    """Read preview.h5, given the file or its folder."""
    path = locate(path, "preview.h5", "undula check -o")
    with reading(path) as file:
        names = [name for name in SLICE_NAMES if name in file]
        if "materials" not in file.attrs or not names:
            raise ResultsError(f"{path}: is not a model written by `undula check -o`")
        materials = [text(name) for name in file.attrs["materials"]]
        return Model(
            directory=path.parent,
            physics=text(file.attrs.get("physics", "maxwell")),
            materials=materials,
            slices={name: _read_slice(file[name], name, len(materials)) for name in names},
            sources=np.asarray(file["sources"], np.float64).reshape(-1, 2, 3),
            probes=np.asarray(file["probes"], np.float64).reshape(-1, 3),
        )


def _read_slice(group: h5py.Group, axes: str, material_count: int) -> xr.DataArray:
    material = group["material"][()]
    if material.min() < 0 or material.max() >= material_count:
        raise ValueError(f"slice {axes} holds a material that is not listed")
    coordinates = {axis: (axis, group[axis][()], {"units": "m"}) for axis in "zyx"}
    across = [axis for axis in "zyx" if axis not in axes]
    return xr.DataArray(material, coordinates, ("z", "y", "x")).squeeze(across)
