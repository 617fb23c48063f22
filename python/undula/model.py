"""The preview of a model that a run or `undula check -o DIR` writes."""

from dataclasses import dataclass, field
from pathlib import Path

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from undula.errors import ResultsError
from undula.hdf5 import locate, reading, text

SLICE_NAMES = ("xy", "xz", "yz", "x", "y", "z")


@dataclass(frozen=True)
class MeshSlice:
    """A plane of nodes, and the shares of its edges and faces that metal leaves open."""

    nodes: dict[str, NDArray[np.float64]]  # by axis
    # By node: the edges along each of the two axes, those across the plane, and the faces.
    open_shares: NDArray[np.float64]


@dataclass(frozen=True)
class Model:
    """Slices through the painted grid, and what is placed in it. Lengths are in metres."""

    directory: Path
    physics: str
    materials: list[str]
    slices: dict[str, xr.DataArray]  # indices into `materials`, by the axes that the slice spans
    sources: NDArray[np.float64]  # (source, min or max corner, axis)
    probes: NDArray[np.float64]  # (point, axis)
    extent: NDArray[np.float64] | None = None  # (min or max corner, axis), of the grid
    layers: NDArray[np.float64] | None = None  # the same, with its absorbing layers
    # The monitors on a lattice or a surface, and the ports, shaped as `sources` is.
    regions: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 2, 3)))
    region_names: list[str] = field(default_factory=list)
    # Where a material comes from a file: its speed or permittivity, shaped as `slices` are.
    properties: dict[str, xr.DataArray] = field(default_factory=dict)
    mesh: dict[str, MeshSlice] = field(default_factory=dict)
    ports: int = 0  # They are the last of the regions.
    # More slices, on the planes that the monitors' pictures show.
    monitored: list[xr.DataArray] = field(default_factory=list)


def read_model(path: Path) -> Model:
    """Read preview.h5, given the file or its folder."""
    path = locate(path, "preview.h5", "undula check -o")
    with reading(path) as file:
        names = [name for name in SLICE_NAMES if name in file]
        if "materials" not in file.attrs or not names:
            raise ResultsError(f"{path}: is not a model written by `undula check -o`")
        materials = [text(name) for name in file.attrs["materials"]]
        slices = {name: _read_slice(file[name], name, len(materials)) for name in names}
        regions = np.asarray(file.get("regions", ()), np.float64).reshape(-1, 2, 3)
        region_names = [text(name) for name in file.attrs.get("region_names", ())]
        if len(region_names) != len(regions):
            raise ValueError("its regions and their names differ in number")
        extent = _read_box(file, "extent")
        return Model(
            directory=path.parent,
            physics=text(file.attrs.get("physics", "maxwell")),
            materials=materials,
            slices=slices,
            sources=np.asarray(file["sources"], np.float64).reshape(-1, 2, 3),
            probes=np.asarray(file["probes"], np.float64).reshape(-1, 3),
            extent=extent,
            layers=None if extent is None else _read_box(file, "layers"),
            regions=regions,
            region_names=region_names,
            properties={
                name: _read_property(file[name]["property"], cut)
                for name, cut in slices.items()
                if "property" in file[name]
            },
            mesh={name: _read_mesh(file[name]["mesh"]) for name in names if "mesh" in file[name]},
            ports=int(file.get("ports", [0])[0]),
            monitored=[
                _read_slice(group, name[:2], len(materials))
                for name, group in file.get("monitored", {}).items()
            ],
        )


def _read_mesh(group: h5py.Group) -> MeshSlice:
    return MeshSlice({axis: group[axis][()] for axis in "xyz"}, group["open"][()])


def _read_box(file: h5py.File, name: str) -> NDArray[np.float64] | None:
    return np.asarray(file[name], np.float64).reshape(2, 3) if name in file else None


def _read_property(dataset: h5py.Dataset, cut: xr.DataArray) -> xr.DataArray:
    values = cut.copy(data=dataset[()].reshape(cut.shape)).rename(text(dataset.attrs["name"]))
    return values.assign_attrs(units=text(dataset.attrs.get("units", "")))


def _read_slice(group: h5py.Group, axes: str, material_count: int) -> xr.DataArray:
    material = group["material"][()]
    if material.min() < 0 or material.max() >= material_count:
        raise ValueError(f"slice {axes} holds a material that is not listed")
    coordinates = {axis: (axis, group[axis][()], {"units": "m"}) for axis in "zyx"}
    across = [axis for axis in "zyx" if axis not in axes]
    return xr.DataArray(material, coordinates, ("z", "y", "x")).squeeze(across)
