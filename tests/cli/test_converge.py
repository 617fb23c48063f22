"""`spacing: auto` and `undula converge`, on jobs whose answers are known."""

import json
import re

import numpy as np
import pytest

import known_jobs as known
from device_jobs import refusal
from program import datasets, run, save, undula

GOLD = {"library": "gold"}
JOBS = {
    "film": known.film(),
    "gold film": known.film(5.6e-8, GOLD),
    "rod": known.rod(3e-7, {"index": 1.5}, e_along_axis=False),
    "disk": known.disk(figure="frequency"),
    "mirror": known.mirror(4.6e-3),
    "line": known.line_source(distance=1.5),
    "sound at order 4": known.line_source("acoustic", 3, 4),
    "sound at order 8": known.line_source("acoustic", 10, 8),
}


def converge(folder, job, *flags, **options):
    return json.loads(undula("converge", save(folder, job), "--json", *flags, **options).stdout)


@pytest.mark.parametrize(("job", "_name", "error_in"), JOBS.values(), ids=JOBS)
def test_automatic_cells_are_good_to_a_percent(tmp_path, job, _name, error_in):
    assert error_in(datasets(run(tmp_path, job, "--set", "grid.spacing=auto"))) < 0.01


def test_automatic_cells_have_nodes_on_metal_and_on_mirrors(tmp_path):
    job, _, _ = known.mirror()
    plate = {"shape": "box", "min": [-2.17e-3, -3e-3, 5.31e-3], "max": [2.17e-3, 1.23e-3, 5.31e-3]}
    job |= {
        "geometry": [plate | {"material": "pec"}],
        "symmetry": {"x": "pmc"},
        "time": {"steps": 9},
    }
    job["grid"]["spacing"] = "auto"
    job["sources"][0] |= {"position": [0, 0, 8e-3], "direction": [0, 1, 0]}
    job["monitors"] = {"map": {"type": "peak", "fields": ["Ey"]}}
    found = datasets(output := run(tmp_path, job))
    for axis, place in [("x", 0), ("x", 2.17e-3), ("y", -3e-3), ("y", 1.23e-3), ("z", 5.31e-3)]:
        assert abs(found[f"map/{axis}"] - place).min() < 1e-12
    undula("run", output / "resolved.yaml", "-o", tmp_path / "again")
    np.testing.assert_array_equal(datasets(tmp_path / "again")["map/Ey"], found["map/Ey"])


def test_the_estimates_cover_the_errors_and_are_near_them(tmp_path):
    ratios = []
    for job, name, error_in in (
        entry for key, entry in JOBS.items() if key not in ("mirror", "disk")
    ):
        found = converge(tmp_path, job)
        finest = found["runs"][-1]
        flags = [
            f"--set=grid.finer={finest['finer']}",
            f"--set=boundaries.absorbing_cells={finest['absorbing_cells']}",
        ]
        for place, options in ((0, []), (-1, flags)):
            error = error_in(datasets(run(tmp_path, job, "--overwrite", *options)))
            ratios.append(found["datasets"][name]["errors"][place] / error)
    assert min(ratios) >= 1
    assert np.median(ratios) < 2


def test_a_tolerance_names_a_spacing_that_meets_it_on_two_ranks(tmp_path):
    job, _, error_in = known.film()
    printed = undula("converge", save(tmp_path, job), "--tolerance", "0.1%", ranks=2).stdout
    spacing, options = re.search(
        r"A spacing of (.*) is within 0.1%: undula run \S+ (.*)", printed
    ).groups()
    assert spacing == "1.25 nm"
    assert error_in(datasets(run(tmp_path, job, *options.split()))) < 1e-3
    failure = undula("converge", save(tmp_path, job), "--tolerance=1e-5", "--finest=4", status=1)
    assert "no run is within 0.001%, and --finest is 4" in failure.stderr


def test_the_field_at_a_source_is_said_not_to_converge(tmp_path):
    job, _, _ = known.line_source(distance=0.5)
    job["monitors"] |= {
        "on": job["monitors"]["rx"] | {"positions": [[0, 0, 0]]},
        "film": {"type": "snapshot", "fields": ["Ez"]},
    }
    lines = undula("converge", save(tmp_path, job)).stdout.splitlines()
    assert [line.split()[0] for line in lines if line.endswith("not converging")] == ["on/Ez"]
    assert "Snapshots are not compared: film." in lines


def test_thin_layers_show_as_their_own_error(tmp_path):
    job, name, _ = known.film()
    found = converge(tmp_path, job, "--set", "boundaries.absorbing_cells=3")["datasets"][name]
    assert found["layers"] > 100 * converge(tmp_path, job)["datasets"][name]["layers"]


def test_bad_requests_are_refused(tmp_path):
    job, _, _ = known.film()
    for flags, message in [
        (["--tolerance=5"], "give a share under 1"),
        (["--tolerance=1%", "--of=ot"], "use one of out, out/power"),
    ]:
        assert message in undula("converge", save(tmp_path, job), *flags, status=2).stderr
    assert "nothing to compare" in refusal(
        tmp_path, job, "monitors={}", "time.steps=9", command="converge"
    )
    assert "goes by the band of the sources" in refusal(
        tmp_path, job, "grid.spacing=auto", "sources=[]"
    )
