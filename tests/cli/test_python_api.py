"""undula.run and undula.sweep, over the built program."""

import os
import signal
import subprocess
import sys
import threading
import time
from math import inf
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import undula
from program import UNDULA, assert_same_bits, awkward_job, command, datasets, run, save


@pytest.fixture(autouse=True)
def built_program(monkeypatch):
    monkeypatch.setenv("UNDULA", UNDULA)


def pulse_in_water(**material):
    return {
        "physics": "acoustic",
        "grid": {"min": np.zeros(3), "max": (60, 0, 40), "spacing": 1},
        "time": {"duration": "40 ms", "step": 1e-4},
        "materials": {"water": {"vp": 1500} | material},
        "sources": [
            {
                "type": "point",
                "position": [10, 0, 20],
                "waveform": {"type": "ricker", "frequency": 150},
            }
        ],
        "monitors": {
            "rx: é": {"type": "probe", "fields": ["p"], "positions": np.array([[40, 0, 20.0]])},
            "cut": {"type": "snapshot", "fields": ["p"], "min": [-inf, 0, 5], "max": [inf, 0, 5]},
        },
    }


def arrival(probe):
    return abs(probe.p).idxmax("time").squeeze("point")


def test_a_path_gives_the_bits_of_the_command_and_shows_progress(tmp_path, capsys):
    job = pulse_in_water() | {"grid": {"min": [0, 0, 0], "max": [60, 0, 40], "spacing": 1}}
    job["monitors"].pop("rx: é")
    results = undula.run(save(tmp_path, job), ranks=2, backend="cpu")
    assert results.directory == tmp_path / "case.out"
    assert results.summary["ranks"] == 2
    assert "finished" in capsys.readouterr().out
    assert_same_bits(datasets(results.directory), datasets(run(tmp_path, job)))
    with pytest.raises(undula.InputError, match="with overwrite=True"):
        undula.run(tmp_path / "case.yaml", progress=False)
    assert undula.run(tmp_path / "case.yaml", overwrite=True, progress=False).status == "finished"
    assert capsys.readouterr().out == ""


def test_an_array_is_a_model_with_x_last(tmp_path):
    speed = np.full((41, 61), 1500, dtype=np.float32)
    plain = undula.run(pulse_in_water(vp=speed))
    speed[:, 21:] = 3000
    faster = undula.run(pulse_in_water(vp=speed), tmp_path)
    assert not faster["cut"].p.variable._in_memory
    assert faster["cut"].p.dims == ("time", "z", "y", "x")
    saved = 19.5 / 1500 - 19.5 / 3000
    assert arrival(plain["rx: é"]) - arrival(faster["rx: é"]) == pytest.approx(saved, abs=2e-4)
    in_other_units = undula.run(pulse_in_water(vp={"file": speed / 1000, "unit": "km/s"}))
    np.testing.assert_allclose(in_other_units["cut"].p, faster["cut"].p, atol=1e-7)


def test_a_labelled_array_lies_where_it_says():
    speed = np.full((41, 61), 1500.0)
    speed[25:, 21:] = 3000
    wanted = undula.run(pulse_in_water(vp=speed))["cut"].p
    labelled = xr.DataArray(speed, coords={"z": np.arange(41), "x": np.arange(61)})
    for model in (
        labelled.T,
        labelled[::-1],
        labelled[20:, 15:],
        labelled.T.drop_vars(["x", "z"]),
        labelled.T.rename(x="X", z="Z"),
        (labelled / 1000).assign_attrs(units="km/s"),
        {"file": labelled.T / 1000, "unit": "km/s"},
    ):
        got = undula.run(pulse_in_water(vp=model))["cut"].p
        np.testing.assert_allclose(got, wanted, atol=1e-5 * float(wanted.max()))
    with pytest.warns(undula.RunWarning, match="transpose it"):
        undula.run(pulse_in_water(vp=speed.T))
    for model, message in [
        (labelled.drop_vars("x"), "all of its axes"),
        (labelled.rename(z="depth"), "name them all"),
        (labelled.isel(x=[0, 1, 60]), "unevenly spaced"),
        (labelled.assign_coords(x=labelled.x.assign_attrs(units="km")), "in metres"),
        (np.ma.masked_greater(speed, 2000), "masked"),
        (labelled.rename(x="offset", z="depth"), "name them all"),
    ]:
        with pytest.raises(undula.InputError, match=rf"^materials\.water\.vp.*{message}"):
            undula.run(pulse_in_water(vp=model))


def test_three_labelled_values_are_a_profile_and_three_plain_ones_are_by_axis(tmp_path):
    path = save(tmp_path, awkward_job(steps=1))
    for values, is_model in [
        (np.array([1, 2, 3]), False),
        (xr.DataArray([1, 2, 3], dims="x"), True),
    ]:
        results = undula.run(path, changes={"materials.ball.permittivity": values}, overwrite=True)
        assert (".npy" in results.config) == is_model


def test_a_moved_folder_runs_again_with_its_arrays(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    undula.run(pulse_in_water(vp=np.array([[1500.0, 1800]] * 2)), "~/first")
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    again = undula.run(moved / "resolved.yaml", tmp_path / "again")
    assert_same_bits(datasets(again.directory), datasets(moved))


def test_a_change_may_be_larger_than_a_command_line():
    positions = np.random.default_rng(1).uniform([0, 0, 0], [60, 0, 40], (5000, 3))
    changes = {"monitors.rx: é.positions": positions, "time.duration": "1 ms"}
    probe = undula.run(pulse_in_water(), changes=changes)["rx: é"]
    np.testing.assert_array_equal(probe.x, positions[:, 0])
    positions[7, 0] = 70
    with pytest.raises(undula.InputError, match=r"^monitors\.rx: é\.positions: position \(70 m"):
        undula.run(pulse_in_water(), changes=changes)


def test_paths_in_a_dict_start_from_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("x,y,z\n30,0,7\n")
    probe = {"type": "probe", "fields": ["p"], "table": "points.csv"}
    assert undula.run(pulse_in_water() | {"monitors": {"rx": probe}}, "out")["rx"].z == 7
    np.save("speed.npy", np.full((2, 2), 1500))
    (name,) = np.array(["speed.npy"])
    assert str(tmp_path / name) in undula.run(pulse_in_water(vp={"file": name})).config


@pytest.mark.parametrize("ranks", [1, 2])
def test_errors_are_located_by_key_in_a_dict_and_by_line_in_a_file(tmp_path, ranks):
    job = pulse_in_water()
    job["sources"][0]["waveform"]["frequency"] = "150 m"
    job["monitors"]["cut"]["feilds"] = 1
    with pytest.raises(undula.InputError) as raised:
        undula.run(job, ranks=ranks)
    places = [line.split(": ")[0] for line in str(raised.value).splitlines()]
    assert places == ["sources.0.waveform.frequency", "monitors.cut.feilds"]
    (tmp_path / "bad.yaml").write_text("physics: maxwell\ngrid: 3\n")
    with pytest.raises(undula.InputError, match=r"bad\.yaml:2:\d+: "):
        undula.run(tmp_path / "bad.yaml")


def test_values_that_no_config_holds_are_refused():
    with pytest.raises(undula.InputError, match=r"materials\.water\.vp: .*real numbers"):
        undula.run(pulse_in_water(vp=np.ones((2, 2), dtype=complex)))
    with pytest.raises(undula.InputError, match=r"materials\.water\.vp: .*set"):
        undula.run(pulse_in_water(vp={1500}))


def test_warnings_and_failures_are_the_programs_own(monkeypatch):
    with pytest.warns(undula.RunWarning, match=r"^grid\.spacing: only .* cells per wavelength"):
        undula.run(pulse_in_water(vp=500))
    with pytest.raises(undula.RunError, match="blew up"):
        undula.run(pulse_in_water(), changes={"sources.0.amplitude": 1e45})
    monkeypatch.setenv("UNDULA", "/absent/undula")
    with pytest.raises(undula.RunError, match="cannot start /absent/undula"):
        undula.run(pulse_in_water())


@pytest.mark.filterwarnings("error::undula.RunWarning")
def test_a_warning_comes_while_the_job_runs(tmp_path):
    changes = {"time.duration": "1 h", "monitors": None}
    with pytest.raises(undula.RunWarning, match="cells per wavelength"):
        undula.run(pulse_in_water(vp=500), tmp_path, changes=changes)


def test_a_launcher_and_options_may_be_command_lines():
    launcher = os.environ.get("MPIEXEC", "mpiexec") + " -wdir /"
    results = undula.run(pulse_in_water(), ranks=2, launcher=launcher, options="--parts 1x1x2")
    assert results.summary["parts"] == [1, 1, 2]


def test_a_stopped_run_goes_on(tmp_path):
    job = pulse_in_water(vp=np.full((3, 3), 1500))
    with pytest.raises(undula.RunStoppedError):
        undula.run(job, tmp_path, options=["--max-walltime", "1ms"])
    assert undula.run(job, tmp_path, resume=True).summary["resumed_from_step"] > 0
    with pytest.raises(undula.InputError, match="name one with `output`"):
        undula.run(job, resume=True)


def test_an_interrupt_leaves_a_checkpoint(tmp_path):
    def interrupt():
        while not (tmp_path / "results.h5").exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        undula.run(
            pulse_in_water(), tmp_path, ranks=2, changes={"time.duration": "1 h", "monitors": None}
        )
    assert undula.open_results(tmp_path).status == "stopped"
    assert any((tmp_path / "checkpoints").iterdir())


@pytest.mark.parametrize(("number", "ranks"), [(signal.SIGTERM, 1), (signal.SIGHUP, 2)])
def test_a_signal_that_ends_python_leaves_a_checkpoint(tmp_path, number, ranks):
    job = pulse_in_water() | {"grid": {"min": [0, 0, 0], "max": [60, 0, 40], "spacing": 1}}
    path = save(tmp_path, job | {"time": {"duration": "1 h"}, "monitors": {}})
    script = f"import undula; undula.run({str(path)!r}, ranks={ranks})"
    with subprocess.Popen([sys.executable, "-c", script]) as python:
        while not (tmp_path / "case.out" / "results.h5").exists() and python.poll() is None:
            time.sleep(0.01)
        python.send_signal(number)
    assert python.returncode == -number
    assert undula.open_results(tmp_path / "case.out").status == "stopped"


@pytest.mark.parametrize("pythons", [1, 2])
def test_python_under_a_launcher_runs_jobs_of_its_own_or_is_refused(tmp_path, pythons):
    path = save(tmp_path, awkward_job(steps=2))
    script = f"""import undula
for ranks in (1, 2):
    assert undula.run({str(path)!r}, ranks=ranks, overwrite=True).summary["ranks"] == ranks"""
    launch = [command(ranks=2)[0], "-n", str(pythons), sys.executable, "-c", script]
    done = subprocess.run(launch, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode == 0) if pythons == 1 else ("start it once" in done.stderr), done.stderr


def test_a_sweep_stacks_its_runs_along_the_keys(tmp_path):
    values = {
        "materials.water.vp": np.array([1500, 3000]),
        "sources.0.position.0": ["10 m", "25 m", "34 m"],
    }
    swept = undula.sweep(pulse_in_water(), values, tmp_path)
    probe = swept["rx: é"]
    assert probe.p.dims == (*values, "time", "point")
    assert probe.p.attrs["units"] == "Pa"
    assert not probe.p.variable._in_memory
    some = {"time": [9, 2, 3], "x": slice(50, 3, -7)}
    np.testing.assert_array_equal(
        swept["cut"].p[1, [2, 0]].isel(some), [swept.runs[n]["cut"].p.isel(some) for n in (5, 3)]
    )
    late = arrival(probe) - arrival(probe).sel({"sources.0.position.0": "34 m"})
    np.testing.assert_allclose(late, np.outer([1 / 1500, 1 / 3000], [24, 9, 0]), atol=2e-4)

    written = (tmp_path / "0005" / "summary.json").stat().st_mtime_ns
    undula.sweep(pulse_in_water(), values, tmp_path, resume=True)
    assert (tmp_path / "0005" / "summary.json").stat().st_mtime_ns == written


def test_a_shorter_sweep_keeps_and_names_what_it_does_not_replace(tmp_path):
    undula.sweep(pulse_in_water(), {"materials.water.vp": [1500, 1600, 1700]}, tmp_path)
    with pytest.warns(undula.RunWarning, match="still holds 0001 to 0002 of an earlier") as warned:
        undula.sweep(pulse_in_water(), {"materials.water.vp": [1800]}, tmp_path, overwrite=True)
    assert warned[0].filename == __file__
    assert "1700" in undula.open_results(tmp_path / "0002").config


def test_a_sweep_numbers_its_models_and_joins_axes_that_differ():
    models = [np.full((2, 2), speed) for speed in (1500.0, 2000.0)]
    swept = undula.sweep(pulse_in_water(), {"materials.water.vp": models, "grid.max.0": [50, 60]})
    assert list(swept["cut"]["materials.water.vp"]) == [0, 1]
    np.testing.assert_allclose(swept["cut"].x, range(61), atol=1e-12)
    assert np.isnan(swept["cut"].p.sel(x=55, method="nearest")[0, 0]).all()
    assert arrival(swept["rx: é"])[0, 1] - arrival(swept["rx: é"])[1, 1] == pytest.approx(
        0.005, abs=2e-4
    )


@pytest.mark.parametrize("values", ["1 m", 2, [], {"a": 1}])
def test_a_sweep_needs_lists(values):
    with pytest.raises(undula.InputError, match="at least one value"):
        undula.sweep(pulse_in_water(), {"grid.spacing": values})


def test_a_sweep_checks_every_run_before_the_first(tmp_path):
    with pytest.raises(undula.InputError, match=r"^materials\.water\.vp: .*-1 is out of range"):
        undula.sweep(pulse_in_water(), {"materials.water.vp": [1500, -1]}, tmp_path)
    assert not list(tmp_path.rglob("results.h5"))


def test_a_sweep_warns_of_times_that_interleave_and_of_a_material_that_it_made():
    times = [{"steps": 20, "step": step} for step in (1e-4, 1.3e-4)]
    swept = undula.sweep(pulse_in_water(), {"time": times})
    with pytest.warns(undula.RunWarning, match="differ in the time"):
        probe = swept["rx: é"].p
    np.testing.assert_array_equal(probe.sel(time_value=1).dropna("time"), swept.runs[1]["rx: é"].p)
    with pytest.warns(undula.RunWarning, match="nothing is made of 'watr'"):
        undula.sweep(pulse_in_water() | {"background": "water"}, {"materials.watr.vp": [1600]})


def test_a_stack_has_nan_where_a_run_has_nothing_and_can_be_changed():
    job = pulse_in_water()
    job["monitors"]["cut"] |= {"type": "dft", "frequencies": [150]}
    del job["time"]
    options = ["--set", "time={steps: 300, step: 1e-4}"]
    swept = undula.sweep(job, {"grid.max.0": xr.DataArray([50, 60])}, options=options)
    cut = swept["cut"]
    assert list(cut["grid.max.0"]) == [50, 60]
    assert np.isnan(cut.p.isel(x=-1).values.imag).ravel().tolist() == [True, False]
    cut.p[0] = 5
    assert (cut.p[0] == 5).all()
    with pytest.raises(undula.ResultsError, match="differ in their axes"):
        undula.sweep(pulse_in_water(), {"monitors.cut.type": ["snapshot", "peak"]})["cut"]


@pytest.mark.parametrize("some", [slice(60, 40, -3), slice(None, None, -3), slice(4, 6, -1), []])
def test_lazy_values_are_those_of_the_loaded_array(some):
    swept = undula.sweep(pulse_in_water(), {"materials.water.vp": [1500]})
    lazy = [each["cut"].p.isel(x=some).values for each in (swept, swept.runs[0])]
    wanted = swept.runs[0]["cut"].p.values[..., some]
    np.testing.assert_array_equal(lazy[0][0], wanted)
    np.testing.assert_array_equal(lazy[1], wanted)


def test_the_varied_keys_win_over_the_shared_ones():
    changes = {"sources.0.amplitude": 1, "sources": pulse_in_water()["sources"]}
    swept = undula.sweep(pulse_in_water(), {"sources.0.amplitude": [1, "4"]}, changes=changes)
    probe = swept["rx: é"].p
    assert list(probe["sources.0.amplitude"]) == ["1", "4"]
    assert float(probe[1].max() / probe[0].max()) == pytest.approx(4, rel=1e-5)
