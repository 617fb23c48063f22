"""undula.Job, against the program on the same configs."""

import gc
import os
import signal
import subprocess
import threading
import time

import h5py
import numpy as np
import pytest
import xarray as xr

import undula
from program import busy_job, has_gpu, run_python, save

VP = "materials.earth.vp"


def model(seed=0):
    return np.random.default_rng(seed).uniform(1500, 2000, (7, 9))


def survey(**more):
    wavelet = {"type": "ricker", "frequency": 15}
    line = {"from": [20, 0, 30], "to": [120, 0, 30], "count": 3}
    return {
        "physics": "acoustic",
        "grid": {"min": [0, 0, 0], "max": [400, 0, 300], "spacing": 10},
        "time": {"duration": 0.25, "step": 2e-3},
        "materials": {"earth": {"vp": model()}},
        "sources": [{"type": "point", "position": [150, 0, 150], "waveform": wavelet}],
        "survey": {"positions": [[150, 0, 150], [190, 0, 170]]},
        "monitors": {
            "rx": {"type": "probe", "fields": ["p"], "line": line, "every": "4 ms"},
            "near": {"type": "probe", "fields": ["p"], "line": line, "spread": "moving"},
            "map": {"type": "peak", "fields": ["p"], "stride": 4},
        },
    } | more


def guide():
    def port(x, sense):
        corners = {"min": [x, -1e-6, 0], "max": [x, 1e-6, 0]}
        return {"type": "mode", "direction": [sense, 0, 0]} | corners

    slab = {"shape": "box", "min": [-1, -1e-7, -1], "max": [1, 1e-7, 1], "material": "core"}
    return {
        "physics": "maxwell",
        "grid": {"min": [0, -1.2e-6, 0], "max": [2e-6, 1.2e-6, 0], "spacing": 40e-9},
        "time": {"steps": 2500},
        "materials": {"core": {"index": 3}, "spot": {"index": 1.5}},
        "geometry": [
            slab,
            {"shape": "sphere", "center": [1e-6, 2e-7, 0], "radius": 1e-7, "material": "spot"},
        ],
        "ports": {"a": port(2e-7, 1), "b": port(1.8e-6, -1)},
        "sources": [{"type": "port", "waveform": {"type": "pulse", "band": [170e12, 220e12]}}],
        "monitors": {"net": {"type": "s_parameters", "frequencies": [190e12, 200e12]}},
    }


def assert_alike(got, wanted):
    assert list(got) == list(wanted)
    for name in wanted:
        xr.testing.assert_identical(got[name], wanted[name].load())
        assert got[name].dtypes == wanted[name].dtypes


def by_program(config, changes=None):
    return undula.run(config, backend="cpu", changes=changes, progress=False)


@pytest.mark.filterwarnings("ignore::undula.RunWarning")
@pytest.mark.parametrize(
    "config",
    [survey(), guide(), busy_job("maxwell"), busy_job("elastic")],
    ids=["survey", "guide", "maxwell", "elastic"],
)
def test_results_in_memory_are_those_of_the_program_and_no_file_is_written(
    tmp_path, monkeypatch, config
):
    # The sum that makes `energy` is rounded differently on a GPU, so both runs choose alike.
    wanted = undula.run(config, progress=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    results = undula.Job(config).run()
    assert_alike(results, wanted)
    assert (results.status, results.physics) == ("finished", config["physics"])
    assert results.summary["steps"] == wanted.summary["steps"]
    assert not list(tmp_path.iterdir())


def test_a_new_source_keeps_the_medium_and_a_new_model_does_not():
    job = undula.Job(survey())
    assert job.run().summary["reused"] == []
    louder = {"sources.0.amplitude": 3}
    for changes, reused in [
        (louder, ["medium"]),
        ({VP: model(1)}, []),
        ({VP: model(1)} | louder, ["medium"]),
        ({}, []),
        ({"sources.0.waveform.frequency": 12}, []),
    ]:
        results = job.run(changes)
        assert results.summary["reused"] == reused
        assert_alike(results, by_program(survey(), changes))


def test_a_new_design_keeps_the_modes_and_the_sources():
    job = undula.Job(guide())
    before = job.run()
    changes = {"geometry.1.radius": 1.3e-7}
    results = job.run(changes)
    assert results.summary["reused"] == ["modes", "sources"]
    assert not results["net"].identical(before["net"])
    assert_alike(results, by_program(guide(), changes))
    assert results.summary["networks"]["net"]["largest_singular_value"] < 1.02
    assert job.run({"materials.core.index": 3.1}).summary["reused"] == []


def test_an_array_that_its_user_changes_counts_as_it_was_when_it_was_given():
    config = survey()
    job = undula.Job(config)
    first = job.run()
    vp = config["materials"]["earth"]["vp"]
    vp *= 0.9
    assert_alike(job.run(), first)
    job.run({VP: vp})
    vp *= 0.9
    assert_alike(job.run({VP: vp}), by_program(config))


def test_a_model_file_can_be_written_again_between_runs(tmp_path):
    def write(seed):
        with h5py.File(tmp_path / "model.h5", "w") as file:
            file["vp"] = model(seed)

    write(0)
    path = save(tmp_path, survey(materials={"earth": {"vp": {"file": "model.h5"}}}))
    job = undula.Job(path)
    job.run()
    assert job.run().summary["reused"] == ["medium"]
    write(1)
    assert_alike(job.run(), by_program(survey(), {VP: model(1)}))


def test_a_folder_holds_the_arrays_and_its_config_runs_again(tmp_path):
    job = undula.Job(survey())
    results = job.run({VP: model(1)}, output=tmp_path / "out")
    assert_alike(job.run({VP: model(1)}), results)
    with pytest.raises(undula.InputError, match="overwrite=True"):
        job.run(output=tmp_path / "out")
    assert_alike(by_program(results.directory / "resolved.yaml"), results)


def test_mistakes_are_named_by_their_keys_and_the_job_lives_on():
    with pytest.raises(undula.InputError, match=r"^grid\.spacing: "):
        undula.Job(survey(grid={"min": [0, 0, 0], "max": [400, 0, 300], "spacing": -1}))
    with pytest.raises(undula.InputError, match="backend"):
        undula.Job(survey(), backend="abacus")
    job = undula.Job(survey())
    for changes, message in [
        ({VP: -model()}, rf"^{VP}: .* holds -"),
        ({"sources.0.position": [1e4, 0, 0]}, r"^sources\.0\.position: "),
        ({"checkpoint": {}}, "needs an output folder"),
        ({"materials.earth.vp": [[1500, 1600]]}, "write a speed.*, or a mapping"),
        ({"materials.eart.vp": 1500}, "fills the grid: earth or eart"),
    ]:
        with pytest.raises(undula.InputError, match=message):
            job.run(changes)
    with pytest.warns(undula.RunWarning, match=r"^grid\.spacing: only"):
        results = job.run({"sources.0.waveform.frequency": 40, "monitors.rx.every": 1})
    assert results["rx"]["p"].any()
    job.close()
    with pytest.raises(undula.RunError, match="closed"):
        job.run()


def test_other_threads_go_on_and_ctrl_c_stops_a_run():
    job = undula.Job(survey())
    wanted = job.run()
    # The timer is a thread, and so fires only if the run has let go of the interpreter.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        job.run({"time.duration": 1e4, "monitors": {}})
    assert time.monotonic() - start < 20
    assert_alike(job.run(), wanted)


@pytest.mark.parametrize("shots", [1, 2])
def test_every_rank_of_a_communicator_gets_all_the_results(tmp_path, shots):
    config = survey(materials={"earth": {"vp": 1800}})
    del config["survey"]["positions"][shots:]
    script = f"""
import numpy, undula
from mpi4py import MPI
results = undula.Job({config!r}, "cpu", comm=MPI.COMM_WORLD).run()
assert results.summary["ranks"] == 2
numpy.savez(str(MPI.COMM_WORLD.rank), **{{name: each["p"] for name, each in results.items()}})
"""
    run_python(script, tmp_path, ranks=2)
    wanted = by_program(config)
    for rank in (0, 1):
        for name, values in np.load(tmp_path / f"{rank}.npz").items():
            np.testing.assert_array_equal(values, wanted[name]["p"])


@pytest.mark.skipif(not has_gpu(), reason="there is no GPU")
def test_a_job_keeps_its_timings_and_frees_its_gpu_memory():
    def megabytes_used():
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        return int(subprocess.check_output(query).split()[0])

    config = survey(grid={"min": [0, 0, 0], "max": [5000, 5000, 5000], "spacing": 10})
    config |= {"materials": {"earth": {"vp": model()[None]}}, "monitors": {}}
    job = undula.Job(config)
    job.run()
    assert job.run({VP: model(1)[None]}).summary["reused"] == ["tuning"]
    holding = megabytes_used()
    del job
    gc.collect()
    assert megabytes_used() < holding - 400


def test_a_run_that_fails_leaves_the_job_as_it_was():
    job = undula.Job(survey(), "cpu")
    assert job.run().summary["reused"] == []
    with pytest.raises(undula.InputError):
        job.run({"materials.earth.vpp": 1})
    assert job.run().summary["reused"] == ["medium"]
    with pytest.warns(undula.RunWarning), pytest.raises(undula.RunError):
        job.run({"sources.0.waveform.frequency": 90, "sources.0.amplitude": 1e300})
    assert job.run().summary["warnings"] == []
