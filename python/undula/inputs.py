"""Writes a job's Python values as the files and flags that the program reads."""

import hashlib
import io
import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from undula.array_model import describe_model, is_labelled
from undula.errors import InputError

Place = tuple[str, ...]

_PATH_KEYS = {"file", "script", "segy", "table"}
_LONGEST_ARGUMENT = 1000
_KEYS_WITH_A_VALUE_PER_AXIS = {"conductivity", "index", "permeability", "permittivity"}


class Inputs:
    """Files are named by their contents, so that a later job never changes an earlier one's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._config = ""
        self._place_of_line: list[Place] = []
        self._key_of_flag: dict[str, str] = {}

    def save_config(self, config: Mapping[str, object]) -> Path:
        """Its relative paths are taken from the working directory."""
        self._place_of_line, lines = map(list, zip(*self._lines(config, ()), strict=True))
        path = self._save("\n".join(map(str, lines)).encode(), ".yaml")
        self._config = str(path)
        return path

    def override(self, key: str, value: object) -> str:
        """The argument of --set."""
        text = " ".join(line for _, line in self._lines(value, tuple(key.split("."))))
        self._key_of_flag |= {f"--set {key}={shown}: ": f"{key}: " for shown in (text, "...")}
        if len(text) > _LONGEST_ARGUMENT:
            text = f"@{self._save(text.encode(), '.yaml')}"
        return f"{key}={text}"

    def with_keys(self, message: str) -> str:
        """Names places by their keys, since the user saw neither the saved config nor the flags."""

        def name(found: re.Match[str]) -> str:
            return ".".join(self._place_of_line[int(found[1]) - 1]) or "config"

        for flag, key in self._key_of_flag.items():
            message = message.replace(flag, key)
        return (
            re.sub(rf"{re.escape(self._config)}:(\d+):\d+", name, message)
            if self._config
            else message
        )

    def _lines(self, value: object, place: Place, key: str = "") -> Iterator[tuple[Place, str]]:
        """Flow-style YAML, with a line for each key."""
        if hasattr(value, "__array__"):
            value = self._plain(value, place)
        if isinstance(value, Mapping) and getattr(value.get("file"), "ndim", 0) > 0:
            others = {name: item for name, item in value.items() if name != "file"}
            value = self._model(value["file"], place) | others
        if isinstance(value, Mapping):
            entries = [(str(name), item, f"{_quoted(str(name))}: ") for name, item in value.items()]
        elif _is_list(value) and isinstance(value, Sequence) and any(map(_is_nested, value)):
            entries = [(str(number), item, "") for number, item in enumerate(value)]
        else:
            yield place, key + _one_line(value, place)
            return
        opening, closing = "{}" if isinstance(value, Mapping) else "[]"
        yield place, key + opening
        for name, item, label in entries:
            *lines, (last_place, last) = self._lines(item, (*place, name), label)
            yield from lines
            yield last_place, last + ","
        yield place, closing

    def _plain(self, value: object, place: Place) -> object:
        array = np.asanyarray(value)
        if array.ndim == 0 or place[:1] != ("materials",):
            return array.tolist()
        if place[-1] == "file":
            model = self._model(value, place)
            if len(model) > 1:
                raise InputError(
                    f"{'.'.join(place)}: its axes and unit have no place here; "
                    f"change all of {'.'.join(place[:-1])}"
                )
            return model["file"]
        is_property = len(place) == 3 and place[2] != "poles"
        is_per_axis = array.shape == (3,) and place[-1] in _KEYS_WITH_A_VALUE_PER_AXIS
        if is_property and (is_labelled(value) or not is_per_axis):
            return self._model(value, place)
        return array.tolist()

    def _model(self, value: object, place: Place) -> dict[str, object]:
        array, keys = describe_model(value, ".".join(place))
        contents = io.BytesIO()
        np.save(contents, array)
        return {"file": self._save(contents.getbuffer(), ".npy")} | keys

    def _save(self, contents: bytes | memoryview, ending: str) -> Path:
        path = self._folder / (hashlib.sha256(contents).hexdigest()[:16] + ending)
        unfinished = path.with_suffix(f".{os.getpid()}.tmp")
        try:
            if not path.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(contents)
                unfinished.replace(path)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror}") from error
        return path


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_nested(value: object) -> bool:
    return _is_list(value) or isinstance(value, Mapping | np.ndarray)


def _one_line(value: object, place: Place) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, os.PathLike) or (isinstance(value, str) and place[-1] in _PATH_KEYS):
        return _quoted(str(Path(value).expanduser().absolute()))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    if value is None or isinstance(value, bool | int | float | str):
        return json.dumps(value, ensure_ascii=False)
    if _is_list(value) and isinstance(value, Sequence):
        return "[" + ", ".join(_one_line(item, (*place, "")) for item in value) + "]"
    raise InputError(f"{'.'.join(place)}: a config cannot hold a {type(value).__name__}")
