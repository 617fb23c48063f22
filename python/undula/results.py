"""The output folder of a run."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr

from undula.errors import ResultsError
from undula.hdf5 import locate, members, reading, text
from undula.monitor import open_monitor
from undula.stamp import Stamp
from undula.tensors import Array

FORMAT_VERSION = 1


class Results(Mapping[str, xr.Dataset]):
    """A run's monitors by name, as they stood when it was opened. Fields are read on demand.

    Attributes:
        status: "running", "finished", "stopped" or "failed". A killed run stays "running".
        physics: The equations that were solved, such as "maxwell".
        config: The resolved config, as YAML text that runs again as it is.
        undula_version: The version of the program that wrote the results.
        format_version: The version of the file layout.
    """

    def __init__(self, path: Path) -> None:
        path = locate(path, "results.h5", "undula run").resolve()
        self._directory = path.parent
        with reading(path) as file:
            self.format_version = _checked_format_version(file, path)
            self.undula_version = text(file.attrs["undula_version"])
            self.status = text(file.attrs["status"])
            self.physics = text(file.attrs["physics"])
            self.config = text(file.attrs["config"])
            stamp = Stamp.of(file)
            self._monitors = {
                name: open_monitor(item, path, stamp)
                for name, item in members(file).items()
                if isinstance(item, h5py.Group)
            }

    @property
    def directory(self) -> Path:
        """The output folder, as an absolute path."""
        return self._directory

    @property
    def summary(self) -> dict[str, Any] | None:
        """The contents of summary.json, or None for a run that is going on or was killed."""
        path = self.directory / "summary.json"
        try:
            summary = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise ResultsError(f"{path}: cannot be read ({error})") from error
        if not isinstance(summary, dict):
            raise ResultsError(f"{path}: is not the summary of a run")
        return summary

    def close(self) -> None:
        """Let go of the monitors and the values they cache. Those already taken stay usable."""
        self._monitors = {}

    def __getitem__(self, name: str) -> xr.Dataset:
        if name not in self._monitors:
            raise KeyError(f"no monitor is named {name!r}; there are {list(self)}")
        return self._monitors[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._monitors)

    def __len__(self) -> int:
        return len(self._monitors)

    def __enter__(self) -> "Results":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<undula.Results {self.directory}: {self.physics}, {self.status}, {list(self)}>"


class ResultsInMemory(Results):
    """Those of a finished run that wrote no folder.

    It takes the arguments of each monitor's dataset. Making one takes longer than a small run, so
    that waits until it is asked for.
    """

    def __init__(
        self, monitors: dict[str, Any], summary: dict[str, Any], physics: str, config: str
    ) -> None:
        self.format_version = FORMAT_VERSION
        self.undula_version = summary["undula_version"]
        self.status = summary["status"]
        self.physics = physics
        self.config = config
        self._monitors = monitors
        self._arrays = {
            f"{name}/{variable}": arguments[1]
            for name, (variables, *_) in monitors.items()
            for variable, arguments in variables.items()
        }
        self._summary = summary

    @property
    def directory(self) -> Path:
        raise ResultsError("these results are in memory; give the run an `output` for a folder")

    @property
    def summary(self) -> dict[str, Any]:
        return self._summary

    def arrays(self) -> dict[str, Array]:
        """The values of each dataset where they lie, by names such as "rx/p", for `from_dlpack`."""
        return dict(self._arrays)

    def close(self) -> None:
        super().close()
        self._arrays = {}

    def __getitem__(self, name: str) -> xr.Dataset:
        monitor: Any = super().__getitem__(name)
        if isinstance(monitor, tuple):
            variables = {
                variable: (axes, np.asarray(values), *others)
                for variable, (axes, values, *others) in monitor[0].items()
            }
            self._monitors[name] = xr.Dataset(variables, *monitor[1:])
        return self._monitors[name]

    def __repr__(self) -> str:
        return f"<undula.Results in memory: {self.physics}, {self.status}, {list(self)}>"


def open_results(path: str | os.PathLike[str]) -> Results:
    """Open the output folder of a run, or the results.h5 within it.

    Raises:
        ResultsError: The path is missing, is not Undula's, has a newer format, is damaged or
            lacks a part. Damage to the values is found when they are read.
    """
    return Results(Path(path))


def _checked_format_version(file: h5py.File, path: Path) -> int:
    if not {"format_version", "undula_version", "status"} <= set(file.attrs):
        raise ResultsError(f"{path}: is not the results of an Undula run")
    version = int(file.attrs["format_version"])
    if version > FORMAT_VERSION:
        raise ResultsError(
            f"{path}: has format version {version}, and this package reads up to "
            f"{FORMAT_VERSION}; use the package of Undula {text(file.attrs['undula_version'])}"
        )
    return version
