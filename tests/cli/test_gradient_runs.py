"""The key `gradient` of a config: its data, its ranks, its refusals, and a resume."""

import h5py
import numpy as np
import pytest

import undula as package
from gradient_jobs import CASES, DENSITY, PERMITTIVITY, VP, earth, rough
from program import datasets, run, save, summary, undula
from shot_jobs import kill_after_some_shots


@pytest.fixture
def survey(tmp_path):
    """Its traces in a slightly faster earth lie beside it, as `observed`."""
    np.save(tmp_path / "vp.npy", rough(2500))
    job = earth(survey={"line": {"from": [30, 0, 17], "to": [150, 0, 17], "count": 4}})
    job["monitors"]["rx"] |= {"segy": True, "every": "4 ms"}
    run(tmp_path, job, "--set", f"{VP}=2600", name="observed")
    job["materials"]["earth"]["vp"] = {"file": "vp.npy"}
    observed = {"file": "observed/results.h5", "dataset": "rx/p"}
    return job | {"gradient": {"of": "rx/p", "observed": observed, "by": [VP, DENSITY]}}


def gradient_in(output):
    with h5py.File(output / "results.h5") as file:
        return {key: file["gradient"][key][()] for key in ("objective", VP)}


def assert_same_gradient(output, wanted, tolerance=1e-9):
    for key, values in gradient_in(wanted).items():
        assert np.linalg.norm(gradient_in(output)[key] - values) <= tolerance * np.linalg.norm(
            values
        )


def test_the_objective_is_half_the_sum_of_the_weighted_squares(tmp_path, survey):
    observed = datasets(tmp_path / "observed")["rx/p"]
    observed[1, :, 2] = np.nan
    weights = np.random.default_rng(0).uniform(size=observed.shape)
    np.save(tmp_path / "observed.npy", np.asfortranarray(observed))
    np.save(tmp_path / "weights.npy", weights)
    files = {name: {"file": f"{name}.npy"} for name in ("observed", "weights")}
    survey["gradient"] |= files | {"mute": {"speed": 2000, "delay": "41 ms"}}
    with package.open_results(run(tmp_path, survey)) as results:
        traces = results["rx"]["p"]
        offsets = np.hypot(traces.x - traces.source_x, traces.z - traces.source_z)
        kept = (traces.time > 0.041 + offsets / 2000).transpose(*traces.dims).values
        wanted = np.nansum((kept * weights * (traces.values - observed)) ** 2) / 2
        assert float(results["gradient"]["objective"]) == pytest.approx(wanted, rel=1e-12)
        assert results["gradient"][VP].dims == (f"{VP}:z", f"{VP}:x")
    assert "gradient_materials_earth_vp" in undula("report", tmp_path / "out").stdout


def test_the_results_hold_the_misfits_the_residuals_and_the_illumination(tmp_path, survey):
    survey["gradient"]["illumination"] = True
    survey["monitors"]["node"] = {"type": "probe", "fields": ["p"], "positions": [[90, 0, 60]]}
    output = run(tmp_path, survey, ranks=2)
    with h5py.File(output / "results.h5") as file, h5py.File(tmp_path / "observed/results.h5") as f:
        residuals = file["rx/p"][()] - f["rx/p"][()]
        aids = file["gradient"]
        assert aids["residual.rx.p"][()] == pytest.approx(residuals[2], rel=1e-9)
        assert aids["misfit"][()] == pytest.approx(np.sum(residuals**2, (1, 2)) / 2, rel=1e-9)
        integral = np.sum(file["node/p"][()] ** 2) * file["node/time"][1]
        assert aids["illumination"].shape == aids[VP].shape
        assert aids["illumination"][3, 4] == pytest.approx(integral, rel=0.01)
    undula("report", output)
    pictures = " ".join(path.name for path in (output / "report").glob("*.png"))
    assert all(name in pictures for name in ("illumination", "misfit", "residual"))


@pytest.mark.parametrize("rock", [{}, {"epsilon": 0.2, "tilt": 30}])
def test_it_does_not_depend_on_how_the_shots_are_grouped(tmp_path, survey, rock):
    survey["materials"]["earth"] |= rock
    alone = run(tmp_path, survey)
    assert_same_gradient(run(tmp_path, survey, name="groups", ranks=3), alone)
    assert_same_gradient(run(tmp_path, survey, "--ranks-per-shot", 2, name="split", ranks=2), alone)


def test_the_spectra_of_a_split_grid_give_the_same_gradient(tmp_path):
    job = CASES["network"][0] | {"gradient": {"of": "it/s", "by": PERMITTIVITY}}
    one, three = (
        package.open_results(run(tmp_path, job, name=f"on{n}", ranks=n))["gradient"] for n in (1, 3)
    )
    assert float(three[PERMITTIVITY]) == pytest.approx(float(one[PERMITTIVITY]), rel=1e-7)


def test_seg_y_is_matched_by_its_headers(tmp_path, survey):
    np.save(tmp_path / "two.npy", datasets(tmp_path / "observed")["rx/p"][[2, 0]])
    survey["survey"] = {"positions": [[110, 0, 17], [30, 0, 17]]}
    survey["gradient"]["observed"] = {"file": "two.npy"}
    wanted = run(tmp_path, survey, name="array")
    survey["gradient"]["observed"] = {"file": "observed/gathers/rx_p.sgy"}
    assert_same_gradient(run(tmp_path, survey), wanted, 1e-5)
    survey["survey"] = {"positions": [[90, 0, 17]]}
    assert "no trace has its source at" in undula("check", save(tmp_path, survey), status=2).stderr


def test_finished_shots_survive_a_kill(tmp_path, survey):
    survey["survey"]["line"]["count"] = 160
    del survey["gradient"]["observed"]
    config, output = save(tmp_path, survey), tmp_path / "out"
    finished = kill_after_some_shots(config, output)
    undula("run", config, "-o", output, "--resume", "--backend", "cpu")
    assert 0 < summary(output)["resumed_from_shot"] == finished < 160
    assert_same_gradient(output, run(tmp_path, survey, name="unbroken", ranks=2))


VOID = "{shape: box, min: [0, 0, 0], max: [180, 0, 33], material: vacuum}"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("gradient.of=rx/q", "'rx/q' is no dataset"),
        ("gradient.by=sources.0.position", "only by the samples of its waveform"),
        ("gradient.by=grid.spacing", "by a material's property, a shape's size"),
        ("gradient.by=materials.earth.qp", "the material has none of this"),
        ("gradient.by=materials.rock.vp", "nothing is made of a material 'rock'"),
        ("gradient.by=geometry.0.radius", "name one of the 0 shapes"),
        ("survey.line.count=5", "its shape is 4 x 76 x 5, but that of rx/p is 5 x 76 x 5"),
        ("monitors.rx={type: peak, fields: [p]}", "of the type peak, which has no gradient"),
        ("checkpoint={}", "a gradient keeps its finished shots"),
        (f"geometry=[{VOID}]", "surfaces between solid, liquid, gas and vacuum"),
    ],
)
def test_what_has_no_gradient_is_refused_by_name(tmp_path, survey, change, message):
    assert message in undula("check", save(tmp_path, survey), "--set", change, status=2).stderr


def test_a_key_that_changes_the_mode_of_a_port_is_refused(tmp_path):
    job = CASES["network"][0] | {"gradient": {"of": "it/s", "by": "geometry.0.max"}}
    assert (
        "changes the medium on port 'in'" in undula("check", save(tmp_path, job), status=2).stderr
    )
