"""The modes of a config's waveguides, as `undula modes` and `Job.modes` find them."""

import os
from pathlib import Path

import h5py
import xarray as xr

from undula.hdf5 import attributes, locate, reading, text

FIGURES = ("effective_index", "group_index", "loss", "te_fraction", "impedance")
FIELDS = ("Ex", "Ey", "Ez", "Hx", "Hy", "Hz")


def open_modes(path: str | os.PathLike[str]) -> dict[str, xr.Dataset]:
    """Read the modes.h5 of `undula modes -o`, given the file or its folder.

    Returns:
        A dataset for each plane, by its name. It has each mode's figures over `frequency` and
        `mode`, and its fields at the nodes for one watt.
    """
    with reading(locate(Path(path), "modes.h5", "undula modes -o")) as file:
        groups = [file[str(number)] for number in range(len(file))]
        return {text(group.attrs["name"]): _plane_in(group) for group in groups}


def _plane_in(group: h5py.Group) -> xr.Dataset:
    def read(name: str, *axes: str) -> xr.Variable:  # type: ignore[type-arg, unused-ignore]
        return xr.Variable(axes, group[name][()], attributes(group[name]))

    plane = xr.Dataset(
        {name: read(name, "frequency", "mode") for name in FIGURES}
        | {name: read(name, "frequency", "mode", *"zyx") for name in FIELDS}
        | {"material": read("material", *"zyx")},
        {name: read(name, name) for name in ("frequency", *"zyx")},
        {"axis": text(group.attrs["axis"])},
    )
    if "bend_radius" in group:
        plane.attrs["bend_radius"] = float(group["bend_radius"][0])
    return plane.assign_coords(mode=[text(name) for name in group.attrs["modes"]])
