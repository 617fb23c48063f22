"""How a job is placed on ranks and hosts."""

import os
import shutil
import subprocess
import time

import pytest

from program import (
    ROOT,
    UNDULA,
    assert_same_bits,
    awkward_job,
    datasets,
    run,
    save,
    summary,
    undula,
)


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return datasets(run(tmp_path_factory.mktemp("alone"), awkward_job()))


@pytest.mark.parametrize("parts", [[4, 1, 1], [1, 2, 2]])
def test_cuts_by_hand_give_the_same_bits(tmp_path, alone, parts):
    output = run(tmp_path, awkward_job(), "--parts", "x".join(map(str, parts)), ranks=4)
    assert summary(output)["parts"] == parts
    assert_same_bits(datasets(output), alone)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--parts", "2x2"], "give the boxes along x, y and z"),
        (["--parts", "2x2x1", "--ranks", 3], "that is for 4 ranks, but there are 3"),
        (
            ["--parts", "1x18x1"],
            "into 1 x 18 x 1 boxes as thick as their halos; use 18 ranks (6x1x3)",
        ),
    ],
)
def test_cuts_that_cannot_be_made_are_refused(tmp_path, flags, message):
    assert message in undula("check", save(tmp_path, awkward_job()), *flags, status=2).stderr


def test_a_route_for_halos_is_refused_on_the_cpu(tmp_path):
    done = undula(
        "run", save(tmp_path, awkward_job()), "--backend", "cpu", "--halos", "device", status=2
    )
    assert "--halos is for GPUs" in done.stderr


@pytest.mark.parametrize(("threads", "warned"), [(1, False), (3, True)])
def test_threads_that_share_a_core_are_warned_of(tmp_path, threads, warned):
    done = undula(
        *["run", save(tmp_path, awkward_job(steps=2)), "--backend", "cpu"],
        env=os.environ | {"OMP_NUM_THREADS": str(threads)},
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    )
    assert ("3 threads share a core" in done.stderr) == warned


def test_a_trillion_cells_are_planned_at_once():
    flags = ["--set", "grid.max=[9.98, 9.98, 9.98]", "--ranks", 4096]
    start = time.monotonic()
    plan = undula("check", ROOT / "configs" / "bench" / "maxwell.yaml", *flags).stdout
    assert time.monotonic() - start < 2
    assert "1,000,000,000,000" in plan
    assert "4096 (16 x 16 x 16)" in plan


def test_two_hosts_give_the_same_bits_over_tcp(tmp_path, alone):
    private = ["unshare", "--net", "--mount", "--uts"]
    if not all(map(shutil.which, ["ip", "unshare", "ompi_info"])):
        pytest.skip("it needs iproute2, unshare and Open MPI")
    script = [*private, ROOT / "tests" / "cli" / "two_hosts.sh"]
    if subprocess.run(script, capture_output=True, check=False).returncode != 0:
        pytest.skip("network namespaces may not be made here")
    job = [UNDULA, "run", save(tmp_path, awkward_job()), "--backend", "cpu", "-o", tmp_path / "out"]
    done = subprocess.run([*script, *job], capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    # The halos alone come to more than this.
    assert int(done.stdout.split()[-1]) > 500_000
    assert summary(tmp_path / "out")["ranks"] == 4
    assert_same_bits(datasets(tmp_path / "out"), alone)
