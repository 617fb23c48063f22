"""The folder in which a run keeps what Python gave it."""

import hashlib
import io
import os
from pathlib import Path

import numpy as np

from undula.errors import InputError
from undula.tensors import Array


class Inputs:
    """Files are named by their contents, so that a later job never changes an earlier one's."""

    def __init__(self, output: Path) -> None:
        self._folder = output / "inputs"

    def save_text(self, text: str) -> Path:
        return self._save(text.encode(), ".yaml")

    def save_array(self, array: Array) -> Path:
        contents = io.BytesIO()
        np.save(contents, np.asarray(array))
        return self._save(contents.getbuffer(), ".npy")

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
