"""The arrays of other libraries, which may lie on a GPU."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

# DLPack's number for the host's memory.
_HOST = 1


def on_host(value: Any) -> Any:
    """An array on a GPU becomes numpy's. Anything else stays as it is."""
    if hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] != _HOST:
        return np.from_dlpack(value, device="cpu")
    return value


def copy_on_host(value: Any) -> Any:
    """Of a change, with all the arrays in it."""
    if isinstance(value, Mapping):
        return {key: copy_on_host(item) for key, item in value.items()}
    moved = on_host(value)
    return deepcopy(value) if moved is value else moved
