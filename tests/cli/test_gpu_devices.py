"""Resonances, emission and waves in layers on a GPU."""

import pytest

from device_jobs import busy_device, emitting_disk
from program import assert_same_bits, datasets, has_gpu, run, summary

pytestmark = pytest.mark.skipif(not has_gpu(), reason="there is no GPU")


@pytest.mark.parametrize("job", [emitting_disk(), busy_device()], ids=["disk", "layers"])
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_gpu_gives_the_bits_of_the_cpu(tmp_path, job, ranks):
    output = run(tmp_path, job, ranks=ranks, backend="auto")
    assert summary(output)["backend"] != "cpu"
    assert_same_bits(datasets(output), datasets(run(tmp_path, job, name="cpu")))
