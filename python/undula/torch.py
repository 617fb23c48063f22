"""A job as a differentiable function of PyTorch's tensors."""

from collections.abc import Mapping
from typing import Any

import torch

from undula.errors import InputError
from undula.job import Job
from undula.tensors import Tensor


def simulate(
    job: Job, parameters: Mapping[str, torch.Tensor], changes: Mapping[str, object] | None = None
) -> dict[str, torch.Tensor]:
    """Run a job, and return its datasets by names such as "rx/p", on the first parameter's device.

    Args:
        job: The job to run.
        parameters: Tensors by dotted key, as for `Job.vjp`.
        changes: Other changes, which are not differentiated by.
    """
    tensors = {key: each for key, each in parameters.items() if isinstance(each, torch.Tensor)}
    varied = {
        key: tensor
        for key, tensor in tensors.items()
        if tensor.requires_grad and torch.is_grad_enabled()
    }
    results, pull_back = job.vjp(varied, {**(changes or {}), **parameters})
    arrays = results.arrays()
    device = next((tensor.device for tensor in tensors.values()), None)

    class Run(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
        @staticmethod
        def forward(context: Any, *_: torch.Tensor) -> tuple[torch.Tensor, ...]:
            context.set_materialize_grads(False)
            return tuple(_tensor_of(array).to(device) for array in arrays.values())

        @staticmethod
        def backward(_: Any, *cotangents: torch.Tensor | None) -> tuple[torch.Tensor, ...]:
            if torch.is_grad_enabled():
                raise InputError("a job has no second derivatives; leave out create_graph")
            weights = {
                name: cotangent
                for name, cotangent in zip(arrays, cotangents, strict=True)
                if cotangent is not None
            }
            gradient = pull_back(weights)
            return tuple(_tensor_of(gradient[key]).to(tensor) for key, tensor in varied.items())

    return dict(zip(arrays, Run.apply(*varied.values()), strict=True))


def _tensor_of(array: Any) -> torch.Tensor:
    return torch.from_dlpack(array) if isinstance(array, Tensor) else torch.as_tensor(array)
