"""Writes files laid out as the program's are."""

from pathlib import Path

import h5py
import numpy as np

TIME_STEP = 1e-11


def _add(group, name, values, units, axes=()):
    dataset = group.create_dataset(name, data=values)
    dataset.attrs["units"] = units
    _attach(dataset, axes)
    return dataset


def _attach(dataset, axes):
    for dimension, axis in enumerate(axes):
        dataset.dims[dimension].attach_scale(dataset.parent[axis])


class SampleRun:
    """An output folder, to which monitors are added."""

    def __init__(self, directory: Path, status="finished", records_per_part=4):
        self.directory = directory
        self.index = directory / "results.h5"
        self.records_per_part = records_per_part
        (directory / "parts").mkdir(parents=True)
        with h5py.File(self.index, "w") as file:
            file.attrs.update(
                format_version=1,
                undula_version="0.1.0",
                status=status,
                physics="maxwell",
                config="physics: maxwell\n",
            )

    def part(self, number):
        return self.directory / "parts" / f"{number:06}.h5"

    def probe(self, name, positions, **fields):
        with h5py.File(self.index, "a") as file:
            group = self._monitor(file, name, "probe", fields)
            _add(group, "point", np.arange(len(positions)), "1").make_scale("point")
            for axis, values in zip("xyz", np.asarray(positions, float).T, strict=True):
                _add(group, axis, values, "m", ["point"])
            for field, values in fields.items():
                dataset = self._field(group, field, values, "V/m", ["time", "point"])
                dataset.attrs["coordinates"] = "x y z"

    def snapshot(self, name, spacing=1e-3, **fields):
        with h5py.File(self.index, "a") as file:
            group = self._monitor(file, name, "snapshot", fields)
            for axis, size in zip("zyx", next(iter(fields.values())).shape[1:], strict=True):
                _add(group, axis, spacing * np.arange(size), "m").make_scale(axis)
            for field, values in fields.items():
                self._field(group, field, values, "V/m", ["time", "z", "y", "x"])

    def energy(self, name, energy):
        with h5py.File(self.index, "a") as file:
            group = self._monitor(file, name, "energy", {"energy": energy})
            self._field(group, "energy", energy, "J", ["time"])

    def _monitor(self, file, name, monitor_type, fields):
        group = file.create_group(name)
        group.attrs["type"] = monitor_type
        records = len(next(iter(fields.values())))
        _add(group, "time", TIME_STEP * np.arange(records), "s").make_scale("time")
        return group

    def _field(self, group, name, values, units, axes):
        if len(values) == 0:
            return _add(group, name, values, units, axes)
        path = f"{group.name}/{name}"
        layout = h5py.VirtualLayout(values.shape, values.dtype)
        for number, start in enumerate(range(0, len(values), self.records_per_part)):
            block = values[start : start + self.records_per_part]
            with h5py.File(self.part(number), "a") as part:
                part[path] = block
            layout[start : start + len(block)] = h5py.VirtualSource(
                f"parts/{self.part(number).name}", path.replace("%", "%%"), block.shape
            )
        dataset = group.create_virtual_dataset(name, layout, fillvalue=np.nan)
        dataset.attrs["units"] = units
        _attach(dataset, axes)
        return dataset


def write_model(directory: Path, materials, slices, sources=(), probes=(), spacing=1e-3):
    """`slices` maps names such as "xz" to material indices shaped (z, y, x)."""
    with h5py.File(directory / "preview.h5", "w") as file:
        file.attrs["materials"] = np.array(materials, h5py.string_dtype())
        file["sources"] = np.reshape(sources, (-1, 2, 3))
        file["probes"] = np.reshape(probes, (-1, 3))
        for name, material in slices.items():
            file[f"{name}/material"] = np.asarray(material, np.int32)
            for axis, size in zip("zyx", np.shape(material), strict=True):
                file[f"{name}/{axis}"] = spacing * (np.arange(size) + 0.5)


def noise(*shape, dtype=np.float32):
    return np.random.default_rng(0).standard_normal(shape).astype(dtype)


def line_of_points(count, step=(1e-3, 0, 0)):
    return np.outer(np.arange(count), step)
