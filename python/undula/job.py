"""A job that runs in this process, again and again."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from undula.array_model import in_order_of
from undula.config_writer import ConfigWriter, quoted
from undula.engine import engine
from undula.errors import InputError, RunError, RunStoppedError
from undula.held_models import HeldModels
from undula.inputs import Inputs
from undula.messages import WARNING_MARK, warn, with_arguments
from undula.modes import open_modes
from undula.results import Results, ResultsInMemory, open_results
from undula.running import Backend, Config
from undula.tensors import Tensor, as_array, device_of, on_host, resolved

Pullback = Callable[[Mapping[str, ArrayLike]], dict[str, Any]]

# HDF5 and MPI serve one thread at a time, so the jobs of a process take turns.
_ENGINE_IN_USE = threading.RLock()


class Job:
    """A job that is set up in this process, and can be run again with changes.

    A run redoes only what its changes call for. Between runs the job keeps its painted medium,
    on the GPU if it has one, until it is closed or collected. Wherever it takes an array, it takes
    those of PyTorch, JAX and CuPy too.

    Args:
        config: The path of a config, or a dict with the same keys, as for `undula.run`.
        backend: Where to compute.
        comm: An mpi4py communicator. All its ranks make the same calls, and get all the results.

    Raises:
        InputError: The config is wrong.
    """

    def __init__(self, config: Config, backend: Backend = "auto", comm: Any = None) -> None:
        if backend not in get_args(Backend):
            raise InputError(f"backend: {backend!r} is not known; use one of {get_args(Backend)}")
        self._models = HeldModels()
        self._changed_models = HeldModels()
        self._paused_run: object = None
        self._writer = ConfigWriter(self._models.keep)
        self._text = "" if isinstance(config, Mapping) else None
        self._path = (
            Path("config" if isinstance(config, Mapping) else config).expanduser().absolute()
        )
        ranks = None if comm is None else comm.py2f()
        with self._calling(self._writer):
            self._job = engine().Job(self._path, self._text, backend, ranks)
        if isinstance(config, Mapping):
            self._text = self._writer.config_text(self._with_tensors(config))
        with self._calling(self._writer) as on_warning:
            self._job.give(self._text, self._models.handles())
            self._job.check(on_warning)

    def run(
        self,
        changes: Mapping[str, object] | None = None,
        *,
        output: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
        resume: bool = False,
    ) -> Results:
        """Run the job. Other threads go on meanwhile, and Ctrl-C stops it.

        Args:
            changes: Values by dotted key, as for `undula.run`. They hold for this run alone.
            output: A folder for the results. Without one they are kept in memory, and no file
                is written.
            overwrite: Replace earlier results in that folder.
            resume: Go on from its checkpoint.

        Raises:
            InputError: A change is wrong. The job can still be run.
            RunError: The run failed, or its spectra have not converged.
        """
        if output is None and (overwrite or resume):
            raise InputError("`overwrite` and `resume` are for a folder; name one with `output`")
        given = self._with_tensors(changes or {})
        with _ENGINE_IN_USE:
            texts, writer = self._texts_of(given)
            with self._calling(writer) as on_warning:
                if output is None:
                    return self._run_in_memory(texts, on_warning)
                folder = Path(output).expanduser().absolute()
                return self._run_into(folder, texts, overwrite, resume, on_warning)

    def modes(self, changes: Mapping[str, object] | None = None) -> dict[str, xr.Dataset]:
        """The modes of the job's waveguides, by plane, as `open_modes` gives them.

        Args:
            changes: As for `run`. The keys under `modes` say what to find, as in
                `{"modes.wavelengths": [1.55e-6], "modes.bend_radius": 5e-6}`.
        """
        given = self._with_tensors(changes or {})
        with _ENGINE_IN_USE, TemporaryDirectory(prefix="undula-") as folder:
            texts, writer = self._texts_of(given)
            self._give_models()
            with self._calling(writer) as on_warning:
                self._job.write_modes(texts, Path(folder) / "modes.h5", on_warning)
            return open_modes(folder)

    def vjp(
        self, parameters: Mapping[str, object], changes: Mapping[str, object] | None = None
    ) -> tuple[ResultsInMemory, Pullback]:
        """Run the job, and return its results with the function that `pullback` gives.

        The job keeps the run's fields until its next call, so the function is quickest if it is
        called first. Any `gradient` in the config is left out.
        """
        # The caller may go on changing its arrays.
        given = self._with_tensors({**(changes or {}), **parameters}, deepcopy)
        with _ENGINE_IN_USE:
            # A warning or Ctrl-C may raise when the engine has already paused.
            self._paused_run = None
            texts, writer = self._texts_of(given)
            with self._calling(writer) as on_warning:
                results = self._run_in_memory(texts, on_warning, list(parameters))
            self._paused_run = self._identity_of(texts, list(parameters))
        return results, self._pullback_of(given, list(parameters))

    def pullback(
        self, parameters: Mapping[str, object], changes: Mapping[str, object] | None = None
    ) -> Pullback:
        """A function that differentiates the job's results, in about the time of two runs.

        It takes weights w by dataset, as in `{"rx/p": w}`. It returns the gradient of the sum of
        the real parts of conj(w) y, by key, each shaped as that key's value. That by a tensor on
        the job's processor is a tensor of the same library.

        Args:
            parameters: The values to differentiate by, by dotted key: arrays or numbers.
            changes: Other changes, as for `run`.
        """
        given = self._with_tensors({**(changes or {}), **parameters}, deepcopy)
        return self._pullback_of(given, list(parameters))

    def _pullback_of(self, given: dict[str, object], keys: list[str]) -> Pullback:
        def pull_back(weights: Mapping[str, ArrayLike]) -> dict[str, Any]:
            if not weights:
                gradient = {key: np.zeros(as_array(given[key]).shape) for key in keys}
            else:
                each = self._with_tensors(weights).values()
                cotangents = [{"file": as_array(array)} for array in each]
                asked = {"of": list(weights), "cotangent": cotangents, "by": keys}
                gradient = self._gradient({**given, "gradient": asked}, keys)
            return {key: self._in_library_of(given[key], gradient[key]) for key in keys}

        return pull_back

    def close(self) -> None:
        """Free the job's memory, on the GPU too. Its results stay usable."""
        with _ENGINE_IN_USE:
            self._job = self._paused_run = None
            self._models = self._changed_models = HeldModels()
            self._writer = ConfigWriter(self._models.keep)

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def device(self) -> tuple[int, int]:
        """Where it computes, as DLPack numbers devices. Tensors that lie there stay there."""
        self._require_open()
        with self._calling(self._writer) as on_warning:
            return tuple(self._job.device(on_warning))

    def tensor_of(self, array: object) -> Tensor | None:
        """A copy on that device of an array there, or of numpy's; None unless it holds floats."""
        if device_of(array) not in (None, self.device):
            return None
        # The engine stays free, since the array may be waiting for a job in another thread.
        try:
            handle = self._job.copy_onto_device(resolved(array))
        except MemoryError:
            raise RunError("there is no memory left for a copy of a tensor") from None
        except RuntimeError as error:
            raise InputError(
                f"a {type(array).__name__} cannot be read by DLPack ({error})"
            ) from None
        return handle and Tensor(handle, array)

    def _require_open(self) -> None:
        if self._job is None:
            raise RunError("this job has been closed")

    def _with_tensors(self, value: Any, otherwise: Callable[[Any], Any] = lambda same: same) -> Any:
        """Copies the arrays of other libraries among some values, where they lie if it can.

        It waits for them, and so must come before the engine is taken.
        """
        if isinstance(value, Mapping):
            return {key: self._with_tensors(item, otherwise) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._with_tensors(item, otherwise) for item in value]
        if isinstance(value, Tensor):
            return value
        return (device_of(value) and self.tensor_of(value)) or otherwise(on_host(value))

    def _in_library_of(self, value: Any, gradient: Any) -> Any:
        array = value.get("file") if isinstance(value, Mapping) else value
        if not isinstance(array, Tensor):
            return in_order_of(value, np.asarray(gradient, np.float64))
        if not isinstance(gradient, Tensor):
            gradient = self.tensor_of(np.array(gradient, array.dtype, order="C"))
        return array.in_own_library(gradient)

    def _texts_of(self, changes: Mapping[str, object]) -> tuple[list[str], ConfigWriter]:
        self._require_open()
        models = HeldModels(self._changed_models, self._models, prefix="new ")
        writer = ConfigWriter(models.keep)
        texts = [f"{key}={writer.value_text(key, value)}" for key, value in changes.items()]
        models.forget_earlier()
        self._changed_models = models
        return texts, writer

    def _give_models(self) -> None:
        self._job.give(self._text, self._models.handles() | self._changed_models.handles())

    def _run_in_memory(
        self, changes: list[str], on_warning: Callable[[bytes], None], varied: Sequence[str] = ()
    ) -> ResultsInMemory:
        self._give_models()
        monitors, summary, physics, config = self._job.run_in_memory(changes, varied, on_warning)
        monitors = {name: _with_own_tensors(monitor) for name, monitor in monitors.items()}
        return ResultsInMemory(monitors, json.loads(summary), physics, config)

    def _identity_of(self, texts: list[str], varied: list[str]) -> object:
        """What tells the forward run of the latest changes from any other."""
        texts = [text for text in texts if not text.startswith("gradient=")]
        handles = self._changed_models.handles().items()
        return varied, texts, [each for name, each in handles if quoted(name) in "".join(texts)]

    def _gradient(self, changes: Mapping[str, object], varied: list[str]) -> dict[str, Any]:
        with _ENGINE_IN_USE:
            texts, writer = self._texts_of(changes)
            with self._calling(writer) as on_warning:
                if self._job.is_paused() and self._identity_of(texts, varied) == self._paused_run:
                    self._give_models()
                    variables = _with_own_tensors(self._job.differentiate(texts, on_warning))[0]
                    return {key: variables[key][1] for key in varied}
                arrays = self._run_in_memory(texts, on_warning).arrays()
                return {key: arrays[f"gradient/{key}"] for key in varied}

    def _run_into(
        self,
        folder: Path,
        changes: list[str],
        overwrite: bool,
        resume: bool,
        on_warning: Callable[[bytes], None],
    ) -> Results:
        inputs = Inputs(folder)
        self._job.give(self._text and self._models.saved(self._text, inputs), {})
        changes = [self._changed_models.saved(text, inputs) for text in changes]
        if self._job.run_into_folder(changes, folder, overwrite, resume, on_warning) != "finished":
            raise RunStoppedError(
                f"the run stopped early; go on with output={str(folder)!r}, resume=True"
            )
        return open_results(folder)

    @contextmanager
    def _calling(self, changes: ConfigWriter) -> Iterator[Callable[[bytes], None]]:
        """Gives the engine's errors and warnings the user's own keys."""

        def with_keys(message: str) -> str:
            return self._writer.with_keys(changes.with_keys(message, self._path), self._path)

        def on_warning(line: bytes) -> None:
            warn(with_keys(line.decode(errors="replace").replace(WARNING_MARK, ": ", 1)))

        bad_input = engine().BadInput
        try:
            with _ENGINE_IN_USE:
                yield on_warning
        except bad_input as error:
            raise InputError(with_keys(with_arguments(str(error)))) from None
        except RunError:
            raise
        except (RuntimeError, MemoryError) as error:
            raise RunError(with_keys(with_arguments(str(error)))) from None


def _with_own_tensors(dataset: tuple[Any, ...]) -> tuple[Any, ...]:
    """Wraps the engine's arrays among the arguments of a dataset."""
    variables = {
        name: (axes, Tensor(values) if isinstance(values, engine().HeldArray) else values, *others)
        for name, (axes, values, *others) in dataset[0].items()
    }
    return variables, *dataset[1:]
