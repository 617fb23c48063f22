"""A job as a differentiable function of JAX's arrays."""

from collections.abc import Callable, Mapping
from typing import Any

import jax
import numpy as np
from jax.experimental.buffer_callback import buffer_callback

from undula.errors import InputError
from undula.job import Job
from undula.tensors import Tensor, device_of

Arrays = dict[str, Any]


def simulate(
    job: Job, parameters: Mapping[str, Any], changes: Mapping[str, object] | None = None
) -> Arrays:
    """Run a job, and return its datasets by names such as "rx/p".

    Under `jax.jit` the job is first run as it is, to learn the shapes of its results. The
    parameters must then leave those alone, as they do if `time` has a `step` and a `duration`, and
    no `until_decayed`.

    Args:
        job: The job to run.
        parameters: Arrays by dotted key, as for `Job.vjp`.
        changes: Other changes, which are not differentiated by.
    """

    def run(values: Arrays, pauses: bool) -> Arrays:
        if pauses:
            return job.vjp(values, changes)[0].arrays()
        return job.vjp({}, {**(changes or {}), **values})[0].arrays()

    def forward(values: Arrays, pauses: bool = False) -> Arrays:
        if not _is_traced(values):
            return {name: _array_of(array) for name, array in run(values, pauses).items()}
        usual = {name: _shape_of(array) for name, array in run({}, pauses=False).items()}

        def run_as_usual(known: Arrays) -> Arrays:
            arrays = run(known, pauses)
            for name, array in arrays.items():
                if array.shape != usual[name].shape:
                    raise InputError(
                        f"{name}: the parameters change its shape, which jit and vmap cannot "
                        "follow; give `time` a `step` and a `duration`, and no `until_decayed`"
                    )
            return arrays

        return dict(_call_back(job, run_as_usual, usual, values))

    def forward_and_pause(primals: Arrays) -> tuple[Arrays, Arrays]:
        values = {key: primal.value for key, primal in primals.items()}
        return forward(values, pauses=True), values

    def pull_back(values: Arrays, weights: Arrays) -> Arrays:
        return job.pullback(values, changes)(weights)

    def backward(values: Arrays, cotangents: Arrays) -> tuple[Arrays]:
        # JAX's cotangents are the conjugates of PyTorch's.
        weights = {
            name: jax.numpy.conj(each)
            for name, each in cotangents.items()
            if not isinstance(each, jax.custom_derivatives.SymbolicZero)
        }
        if _is_traced((values, weights)):
            return (_call_back(job, pull_back, jax.tree.map(_shape_of, values), values, weights),)
        gradient = pull_back(values, weights)
        return (
            {key: _array_of(gradient[key]).astype(value.dtype) for key, value in values.items()},
        )

    function = jax.custom_vjp(lambda values: forward(values))
    function.defvjp(forward_and_pause, backward, symbolic_zeros=True)
    return dict(function({key: _widened(value) for key, value in parameters.items()}))


def _widened(value: Any) -> Any:
    array = jax.numpy.asarray(value)
    return array.astype(jax.numpy.promote_types(array.dtype, "float32"))


def _is_traced(arrays: object) -> bool:
    return any(isinstance(each, jax.core.Tracer) for each in jax.tree.leaves(arrays))


def _shape_of(array: Any) -> Any:
    return jax.ShapeDtypeStruct(array.shape, jax.dtypes.canonicalize_dtype(array.dtype))


def _array_of(array: Any) -> Any:
    return jax.numpy.from_dlpack(array) if isinstance(array, Tensor) else jax.numpy.asarray(array)


def _call_back(job: Job, function: Callable[..., Arrays], shapes: Arrays, *arguments: Any) -> Any:
    """Calls a function from compiled code, on JAX's own buffers if they lie with the job."""

    def in_place(_: object, targets: Arrays, *buffers: Arrays) -> None:
        for name, array in function(*buffers).items():
            tensor = array if isinstance(array, Tensor) else job.tensor_of(np.asarray(array))
            assert tensor is not None
            tensor.handle.write_into(targets[name])

    def through_host(*arrays: Arrays) -> Arrays:
        results = function(*jax.tree.map(np.asarray, arrays))
        return {name: np.asarray(array, shapes[name].dtype) for name, array in results.items()}

    with jax.ensure_compile_time_eval():
        lies_with_job = device_of(jax.numpy.zeros(1)) == job.device
    if lies_with_job:
        return buffer_callback(in_place, shapes, vmap_method="sequential")(*arguments)
    return jax.pure_callback(through_host, shapes, *arguments, vmap_method="sequential")
