"""The arrays that a job holds for the engine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from undula.config_writer import ArrayName, quoted
from undula.engine import engine
from undula.inputs import Inputs
from undula.tensors import Array, Tensor


@dataclass(frozen=True)
class _Model:
    values: Array
    handle: Any


class HeldModels:
    """Copies, so that their user may go on changing the originals.

    An array that equals the one which its key had before keeps its handle, by which the engine
    knows that it need not paint again.
    """

    def __init__(self, *earlier: "HeldModels", prefix: str = "") -> None:
        self._earlier = [model for models in earlier for model in models._models.values()]
        self._models: dict[str, _Model] = {}
        self._prefix = prefix

    def keep(self, array: Array, key: str) -> ArrayName:
        name = ArrayName(f"<{self._prefix}{key}>")
        equal = (model for model in self._earlier if _are_equal(model.values, array))
        self._models[name] = next(equal, None) or _copy_of(array)
        return name

    def forget_earlier(self) -> None:
        self._earlier = []

    def handles(self) -> dict[str, Any]:
        return {name: model.handle for name, model in self._models.items()}

    def saved(self, text: str, inputs: Inputs) -> str:
        """The text with files in the place of the arrays, so that a folder's config runs again."""
        for name, model in self._models.items():
            if quoted(name) in text:
                path: Path = inputs.save_array(model.values)
                text = text.replace(quoted(name), quoted(str(path)))
        return text


def _are_equal(first: Array, second: Array) -> bool:
    if isinstance(first, Tensor) and isinstance(second, Tensor):
        return first is second or bool(first.handle.equals(second.handle))
    return not (isinstance(first, Tensor) or isinstance(second, Tensor)) and np.array_equal(
        first, second
    )


def _copy_of(array: Array) -> _Model:
    # A tensor is a copy already.
    if isinstance(array, Tensor):
        return _Model(array, array.handle)
    wide = np.complex128 if array.dtype.kind == "c" else np.float64
    values = np.array(array, np.float32 if array.dtype == np.float32 else wide, order="C")
    return _Model(values, engine().hold(values))
