"""Whole runs on a GPU, which ranks may share."""

import pytest

from program import assert_same_bits, awkward_job, datasets, has_gpu, run, summary

pytestmark = pytest.mark.skipif(not has_gpu(), reason="there is no GPU")


@pytest.mark.parametrize(("ranks", "flags"), [(1, []), (2, ["--in-place"]), (3, []), (8, [])])
def test_a_gpu_gives_the_bits_of_the_cpu(tmp_path, ranks, flags):
    output = run(tmp_path, awkward_job(), *flags, ranks=ranks, backend="auto")
    assert summary(output)["backend"] != "cpu"
    assert summary(output)["in_place"] == bool(flags)
    assert_same_bits(datasets(output), datasets(run(tmp_path, awkward_job(), name="cpu")))
