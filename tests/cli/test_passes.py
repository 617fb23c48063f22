"""What the program says about passes of several steps, and what it refuses."""

import os

import pytest

from program import job_for_passes, mechanical_job, run, save, summary, undula


def roomy_job():
    job = job_for_passes()
    job["grid"]["max"] = [63, 57, 59]
    job["boundaries"] = {"absorbing_cells": 4}
    job["monitors"]["rx"]["positions"] = [[11, 8, 9]]
    return job


def passes_line(tmp_path, job, *flags):
    lines = undula("check", save(tmp_path, job), *flags).stdout.splitlines()
    (line,) = (line for line in lines if line.startswith("passes"))
    return line


def test_a_job_takes_several_steps_a_pass_unasked(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # many threads would shorten the pass
    assert summary(run(tmp_path, roomy_job()))["steps_per_pass"] == 8
    line = passes_line(tmp_path, roomy_job())
    assert "100% of the cells take up to 8 steps a pass" in line
    assert "a pass ends at each record of 'all', 'total'" in line


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--set", "monitors.total.every=1"], "monitor 'total' reads all of the grid every step"),
        (["--ranks", 64], "a rank's part is only 13 cells thick"),
    ],
)
def test_check_says_why_a_job_takes_single_steps(tmp_path, flags, reason):
    line = passes_line(tmp_path, roomy_job(), *flags)
    assert line.endswith(f" 0% of the cells take several steps a pass, since {reason}")


def test_more_steps_than_a_pass_can_take_are_refused(tmp_path):
    path = save(tmp_path, roomy_job())
    flags = ["--backend", "cpu", "--set", "monitors.total.every=2", "--steps-per-pass", 3]
    assert (
        "the most is 2 here, since monitor 'total'" in undula("run", path, *flags, status=2).stderr
    )
    assert not (tmp_path / "case.out").exists()


@pytest.mark.parametrize(("cells", "steps"), [(47, 1), (90, 2)])
def test_a_wide_stencil_takes_passes_once_it_outgrows_the_cache(tmp_path, cells, steps):
    job = mechanical_job("acoustic") | {"boundaries": {"absorbing_cells": 5}, "time": {"steps": 4}}
    job["grid"]["max"] = [cells] * 3
    flags = ["--backend", "cpu", "-o", tmp_path / "out"]
    undula("run", save(tmp_path, job), *flags, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert summary(tmp_path / "out")["steps_per_pass"] == steps
