"""The same bits on any number of ranks."""

import numpy as np
import pytest

from program import (
    assert_same_bits,
    awkward_job,
    datasets,
    job_for_passes,
    mechanical_job,
    run,
    save,
    summary,
    undula,
)


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    results = datasets(run(tmp_path_factory.mktemp("alone"), awkward_job()))
    assert all(np.any(values) for values in results.values())
    return results


@pytest.mark.parametrize("ranks", [2, 3, 8])
def test_results_do_not_depend_on_the_ranks(tmp_path, alone, ranks):
    output = run(tmp_path, awkward_job(), ranks=ranks)
    assert summary(output)["ranks"] == ranks
    assert_same_bits(datasets(output), alone)


@pytest.mark.parametrize(("ranks", "steps"), [(1, 8), (2, 7), (3, 2), (8, 5)])
def test_deep_halos_give_the_bits_of_single_steps(tmp_path, ranks, steps):
    wanted = datasets(run(tmp_path, job_for_passes(), "--steps-per-pass", 1, name="single"))
    output = run(tmp_path, job_for_passes(), "--steps-per-pass", steps, ranks=ranks)
    assert summary(output)["steps_per_pass"] == steps
    assert_same_bits(datasets(output), wanted)


def thin_job():
    source = {"type": "point", "position": [1.2, 0, 0], "direction": [0, 1, 1]}
    return {
        "physics": "maxwell",
        "precision": "double",
        "grid": {"min": [0, 0, 0], "max": [3, 0, 0], "spacing": 1},
        "time": {"steps": 40},
        "boundaries": {"x": "periodic"},
        "sources": [source | {"waveform": {"type": "ricker", "frequency": 3e7}}],
        "monitors": {"all": {"type": "snapshot", "fields": ["Ey", "Hy"], "every": 1}},
    }


def test_a_rank_may_hold_a_single_cell(tmp_path):
    wanted = datasets(run(tmp_path, thin_job(), name="alone"))
    assert_same_bits(datasets(run(tmp_path, thin_job(), ranks=3)), wanted)


def test_more_ranks_than_the_grid_can_hold_are_refused_with_a_count_that_works(tmp_path):
    done = undula("run", save(tmp_path, thin_job()), ranks=4, status=2)
    assert done.stderr.count("use 3 ranks") == 1
    assert not (tmp_path / "case.out").exists()


@pytest.mark.parametrize(
    ("physics", "parts", "ranks"),
    [("acoustic", "1x1x2", 2), ("acoustic", "2x2x2", 8), ("elastic", "2x2x2", 8)],
)
def test_deep_halos_of_wide_stencils_give_the_bits_of_single_steps(tmp_path, physics, parts, ranks):
    wanted = datasets(run(tmp_path, mechanical_job(physics), "--steps-per-pass", 1, name="single"))
    output = run(
        tmp_path, mechanical_job(physics), "--steps-per-pass", 2, "--parts", parts, ranks=ranks
    )
    assert summary(output)["steps_per_pass"] == 2
    assert_same_bits(datasets(output), wanted)
