"""The arrays of other libraries, which may lie on a GPU."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# DLPack's number for the host's memory.
_HOST = 1


class Tensor:
    """An array in the memory of a job's processor. Other libraries share it by `from_dlpack`.

    Args:
        handle: The engine's array.
        origin: The array that it is a copy of, if any.
    """

    def __init__(self, handle: Any, origin: object = None) -> None:
        self.handle = handle
        self.shape = tuple(handle.shape)
        self.ndim = len(self.shape)
        self.dtype = np.dtype(np.float64 if handle.has_doubles() else np.float32)
        if handle.is_complex:
            self.dtype = np.result_type(self.dtype, np.complex64)
        self.in_own_library = _importer_for(origin)

    def __dlpack_device__(self) -> tuple[int, int]:
        return tuple(self.handle.device())

    def __dlpack__(self, *, dl_device: Any = None, copy: bool | None = None, **_: Any) -> Any:
        if dl_device not in (None, self.__dlpack_device__()) or copy:
            raise BufferError("a tensor is shared only where it lies; numpy.asarray copies it")
        return self.handle.as_capsule()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        self.handle.write_into(values)
        return np.asarray(values, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds numpy's array."""
        return np.asarray, (np.asarray(self),)

    def tolist(self) -> Any:
        return np.asarray(self).tolist()


Array = NDArray[Any] | Tensor


def _importer_for(array: Any) -> Callable[[Tensor], Any]:
    """The `from_dlpack` of an array's library. Without one a tensor stays as it is."""
    libraries = [sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(array).__mro__]
    if hasattr(array, "__array_namespace__"):
        libraries.insert(0, array.__array_namespace__())
    importers = (getattr(library, "from_dlpack", None) for library in libraries)
    return next(filter(None, importers), lambda tensor: tensor)


def device_of(value: Any) -> tuple[int, int] | None:
    """As DLPack numbers it; None for anything but another library's array."""
    if isinstance(value, np.ndarray | np.generic | Tensor) or not hasattr(
        value, "__dlpack_device__"
    ):
        return None
    kind, index = value.__dlpack_device__()
    return int(kind), index


def resolved(array: Any) -> Any:
    """PyTorch keeps a graph, a sign and a conjugate beside the values that it exports."""
    return array.detach().resolve_conj().resolve_neg() if hasattr(array, "resolve_neg") else array


def on_host(value: Any) -> Any:
    """Another library's array becomes numpy's. Anything else stays as it is."""
    device = device_of(value)
    if device is None:
        return value
    if device[0] == _HOST:
        return np.from_dlpack(resolved(value))
    return np.from_dlpack(resolved(value), device="cpu")


def as_array(value: object) -> Array:
    return value if isinstance(value, Tensor) else np.asarray(value)
