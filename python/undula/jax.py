"""A job as a differentiable function of JAX's arrays."""

from collections.abc import Mapping
from typing import Any

import jax
import numpy as np

from undula.datasets import arrays_of
from undula.errors import InputError
from undula.job import Job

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

    def run(values: Arrays, pauses: bool = False) -> Arrays:
        given = jax.tree.map(np.asarray, values)
        arrays = arrays_of(
            job.vjp(given, changes)[0] if pauses else job.run({**(changes or {}), **given})
        )
        return {
            name: array.astype(jax.dtypes.canonicalize_dtype(array.dtype))
            for name, array in arrays.items()
        }

    def pull_back(values: Arrays, cotangents: Arrays) -> Arrays:
        # JAX's cotangents are the conjugates of PyTorch's, and it gives zeros for what is unused.
        weights = {name: np.conj(each) for name, each in cotangents.items() if np.any(each)}
        gradient = job.pullback(jax.tree.map(np.asarray, values), changes)(weights)
        return {key: gradient[key].astype(value.dtype) for key, value in values.items()}

    def forward(values: Arrays, pauses: bool = False) -> Any:
        if not any(isinstance(value, jax.core.Tracer) for value in values.values()):
            return jax.tree.map(jax.numpy.asarray, run(values, pauses))
        usual = run({})

        def run_as_usual(known: Arrays) -> Arrays:
            arrays = run(known, pauses)
            for name, array in arrays.items():
                if array.shape != usual[name].shape:
                    raise InputError(
                        f"{name}: the parameters change its shape, which jit and vmap cannot "
                        "follow; give `time` a `step` and a `duration`, and no `until_decayed`"
                    )
            return arrays

        return jax.pure_callback(run_as_usual, usual, values, vmap_method="sequential")

    def backward(values: Arrays, cotangents: Arrays) -> tuple[Any]:
        if any(isinstance(each, jax.core.Tracer) for each in jax.tree.leaves((values, cotangents))):
            return (
                jax.pure_callback(pull_back, values, values, cotangents, vmap_method="sequential"),
            )
        return (pull_back(values, cotangents),)

    function = jax.custom_vjp(lambda values: forward(values))
    function.defvjp(lambda values: (forward(values, pauses=True), values), backward)
    return dict(function({key: jax.numpy.asarray(value) for key, value in parameters.items()}))
