"""Writes a job's Python values as the text of a config and of its changes."""

import json
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from undula.array_model import describe_model, describe_wavelet, is_labelled
from undula.errors import InputError
from undula.tensors import Array, Tensor, as_array, device_of, on_host

Place = tuple[str, ...]

_PATH_KEYS = {"file", "script", "segy", "table"}
_KEYS_WITH_A_VALUE_PER_AXIS = {"conductivity", "index", "permeability", "permittivity"}


class ArrayName(str):
    """Stands in a config where the path of a model's file would."""

    __slots__ = ()


class ConfigWriter:
    """Models go to `keep`, with their keys, which returns what the config is to call each."""

    def __init__(self, keep: Callable[[Array, str], Path | ArrayName]) -> None:
        self._keep = keep
        self._place_of_line: list[Place] = []
        self._key_of_flag: dict[str, str] = {}

    def config_text(self, config: Mapping[str, object]) -> str:
        """Its relative paths are taken from the working directory."""
        self._place_of_line, lines = map(list, zip(*self._lines(config, ()), strict=True))
        return "\n".join(map(str, lines))

    def value_text(self, key: str, value: object) -> str:
        """What follows the key and its equals sign in a change."""
        text = " ".join(line for _, line in self._lines(value, tuple(key.split("."))))
        self._key_of_flag |= {f"--set {key}={shown}: ": f"{key}: " for shown in (text, "...")}
        return text

    def with_keys(self, message: str, config_path: Path | None = None) -> str:
        """Names places by their keys, since the user saw neither the text nor the flags."""

        def name(found: re.Match[str]) -> str:
            return ".".join(self._place_of_line[int(found[1]) - 1]) or "config"

        for flag, key in self._key_of_flag.items():
            message = message.replace(flag, key)
        if not self._place_of_line:
            return message
        return re.sub(rf"{re.escape(str(config_path))}:(\d+):\d+", name, message)

    def _lines(self, value: object, place: Place, key: str = "") -> Iterator[tuple[Place, str]]:
        """Flow-style YAML, with a line for each key."""
        value = on_host(value)
        if isinstance(value, Mapping) and "file" in value:
            value = {**value, "file": on_host(value["file"])}
        if place[:1] == ("gradient",) and getattr(value, "ndim", 0) > 0:
            kept = self._keep(as_array(value), ".".join(place))
            value = kept if place[-1] == "file" else {"file": kept}
        if hasattr(value, "__array__"):
            value = self._plain(value, place)
        has_array = isinstance(value, Mapping) and getattr(value.get("file"), "ndim", 0) > 0
        if isinstance(value, Mapping) and has_array and place[-1:] == ("waveform",):
            value = self._wavelet(value["file"], place) | {
                name: item for name, item in value.items() if name != "file"
            }
        elif isinstance(value, Mapping) and has_array and place[:1] != ("gradient",):
            others = {name: item for name, item in value.items() if name != "file"}
            value = self._model(value["file"], place) | others
        if isinstance(value, Mapping):
            entries = [(str(name), item, f"{quoted(str(name))}: ") for name, item in value.items()]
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
        array = value if isinstance(value, Tensor) else np.asanyarray(value)
        if array.ndim > 0 and place[-1:] == ("waveform",):
            return self._wavelet(value, place)
        if array.ndim > 0 and place[-2:] == ("waveform", "file"):
            return self._keep(array, ".".join(place[:-1]))
        is_model = place[:1] in (("materials",), ("initial",)) or _is_height(place)
        if array.ndim == 0 or not is_model:
            return array.tolist()
        if place[-1] == "file":
            model = self._model(value, place)
            if len(model) > 1:
                raise InputError(
                    f"{'.'.join(place)}: its axes and unit have no place here; "
                    f"change all of {'.'.join(place[:-1])}"
                )
            return model["file"]
        is_property = place[0] != "materials" or (
            len(place) == 3 and place[2] not in ("poles", "stiffness")
        )
        is_per_axis = array.shape == (3,) and place[-1] in _KEYS_WITH_A_VALUE_PER_AXIS
        if is_property and (is_labelled(value) or not is_per_axis):
            return self._model(value, place)
        return array.tolist()

    def _model(self, value: object, place: Place) -> dict[str, object]:
        array, keys = describe_model(value, ".".join(place))
        return {"file": self._keep(array, ".".join(place))} | keys

    def _wavelet(self, value: object, place: Place) -> dict[str, object]:
        array, keys = describe_wavelet(value, ".".join(place))
        return {"type": "file", "file": self._keep(array, ".".join(place))} | keys


def _is_height(place: Place) -> bool:
    return place[:1] == ("geometry",) and place[2:3] == ("height",)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_nested(value: object) -> bool:
    return (
        _is_list(value)
        or isinstance(value, Mapping | np.ndarray | Tensor)
        or bool(device_of(value))
    )


def _one_line(value: object, place: Place) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, ArrayName):
        return quoted(value)
    if isinstance(value, os.PathLike) or (isinstance(value, str) and place[-1] in _PATH_KEYS):
        return quoted(str(Path(value).expanduser().absolute()))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    if value is None or isinstance(value, bool | int | float | str):
        return json.dumps(value, ensure_ascii=False)
    if _is_list(value) and isinstance(value, Sequence):
        return "[" + ", ".join(_one_line(item, (*place, "")) for item in value) + "]"
    raise InputError(f"{'.'.join(place)}: a config cannot hold a {type(value).__name__}")
