import os
import pickle
import resource
import shutil

import h5py
import numpy as np
import pytest
import xarray as xr

from sample_files import TIME_STEP, SampleRun, line_of_points, noise
from undula import ResultsError, open_results

TRACES = noise(10, 3)


@pytest.fixture
def probed(run):
    run.probe("rx", line_of_points(3), Ex=TRACES)
    return run


def test_describes_the_run(probed):
    (probed.directory / "summary.json").write_text('{"steps": 9}')
    with open_results(probed.directory) as results:
        assert list(results) == ["rx"]
        assert (results.status, results.physics) == ("finished", "maxwell")
        assert (results.format_version, results.undula_version) == (1, "0.1.0")
        assert results.config == "physics: maxwell\n"
        assert results.summary == {"steps": 9}


def test_a_killed_run_has_no_summary(run):
    assert open_results(run.index).summary is None


def test_a_damaged_summary_does_not_hide_the_monitors(probed):
    (probed.directory / "summary.json").write_text('{"steps": ')
    results = open_results(probed.directory)
    assert "rx" in results
    with pytest.raises(ResultsError, match=r"summary\.json"):
        _ = results.summary


def test_a_probe_is_labelled(probed):
    probe = open_results(probed.directory)["rx"]
    assert probe.attrs == {"type": "probe"}
    assert list(probe.data_vars) == ["Ex"]
    assert probe.Ex.dims == ("time", "point")
    assert probe.Ex.attrs == {"units": "V/m"}
    assert probe.time.attrs == {"units": "s"}
    np.testing.assert_array_equal(probe.Ex.x, [0, 1e-3, 2e-3])
    np.testing.assert_array_equal(probe.Ex.sel(time=2 * TIME_STEP), TRACES[2])


def test_agrees_with_plain_xarray(probed):
    with xr.open_dataset(probed.index, group="rx", engine="h5netcdf") as plain:
        xr.testing.assert_equal(open_results(probed.directory)["rx"], plain)


@pytest.mark.parametrize(
    "selection",
    [
        {},
        {"time": -1},
        {"time": 5, "z": 1, "y": 0, "x": 2},
        {"time": slice(1, None, 3), "y": 2},
        {"time": slice(None, None, -2)},
        {"time": slice(3, 3)},
        {"time": [9, 0, 4, 4], "z": 0},
        {"time": 6, "x": [0, 3]},
        {"time": [1, 8], "y": [2, 0], "x": slice(1, 4)},
    ],
    ids=str,
)
def test_indexing_matches_an_array_in_memory(run, selection):
    values = noise(10, 2, 3, 5, dtype=np.float64)
    run.snapshot("movie", Ez=values)
    field = open_results(run.directory)["movie"].Ez
    expected = xr.DataArray(values, dims=("time", "z", "y", "x")).isel(selection)
    np.testing.assert_array_equal(field.isel(selection).values, expected.values, strict=True)


@pytest.mark.parametrize("name", ["a b", "$x$", "100%b %%", "приёмник", "..", "time"])
def test_any_name_opens(run, name):
    run.probe(name, line_of_points(3), Ex=TRACES)
    np.testing.assert_array_equal(open_results(run.directory)[name].Ex, TRACES)


def test_a_monitor_may_have_no_records(run):
    run.probe("rx", line_of_points(3), Ex=noise(0, 3))
    assert open_results(run.directory)["rx"].Ex.values.shape == (0, 3)


def test_survives_a_move_and_a_change_of_directory(probed, tmp_path, monkeypatch):
    probed.directory.rename(tmp_path / "moved 100%")
    monkeypatch.chdir(tmp_path)
    results = open_results("moved 100%")
    monkeypatch.chdir("/")
    np.testing.assert_array_equal(results["rx"].Ex, TRACES)


def test_a_monitor_outlives_its_results_and_pickles(probed):
    with open_results(probed.directory) as results:
        probe = results["rx"]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(probe)).Ex, TRACES)


def test_keeps_its_view_while_the_run_goes_on(probed, tmp_path):
    results = open_results(probed.directory)
    later = SampleRun(tmp_path / "later", status="stopped")
    later.probe("rx", line_of_points(3), Ex=np.vstack([TRACES, noise(2, 3)]))
    later.index.replace(probed.index)
    np.testing.assert_array_equal(results["rx"].Ex[:8], TRACES[:8])
    assert (results.status, results["rx"].sizes["time"]) == ("finished", 10)


def test_reads_more_parts_than_files_may_be_open(tmp_path):
    run = SampleRun(tmp_path / "long", records_per_part=1)
    energy = np.arange(300.0)
    run.energy("total", energy)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
    try:
        np.testing.assert_array_equal(open_results(run.directory)["total"].energy, energy)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_an_unknown_monitor_lists_the_known(probed):
    with pytest.raises(KeyError, match="'rx'"):
        open_results(probed.directory)["tx"]


def test_refuses_a_missing_or_empty_folder(tmp_path):
    with pytest.raises(ResultsError, match="no such folder"):
        open_results(tmp_path / "absent")
    with pytest.raises(ResultsError, match=r"holds no results\.h5"):
        open_results(tmp_path)


def test_refuses_files_that_are_not_ours(tmp_path):
    path = tmp_path / "results.h5"
    path.write_text("physics: maxwell")
    with pytest.raises(ResultsError, match="not written by Undula"):
        open_results(path)
    h5py.File(path, "w").close()
    with pytest.raises(ResultsError, match="not the results of an Undula run"):
        open_results(path)


def test_refuses_a_newer_format(run):
    with h5py.File(run.index, "a") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(ResultsError, match="format version 2"):
        open_results(run.directory)


def test_refuses_a_missing_part(probed):
    probed.part(1).unlink()
    with pytest.raises(ResultsError, match=r"000001\.h5.*missing"):
        open_results(probed.directory)


def test_reads_only_the_parts_it_needs_and_notices_one_lost(probed):
    field = open_results(probed.directory)["rx"].Ex
    probed.part(1).unlink()
    np.testing.assert_array_equal(field[:4], TRACES[:4])
    with pytest.raises(ResultsError, match=r"000001\.h5.*missing"):
        field.load()


def test_refuses_a_truncated_part(probed):
    os.truncate(probed.part(1), 100)
    with pytest.raises(ResultsError, match=r"000001\.h5.*damaged"):
        open_results(probed.directory)["rx"].load()


def test_refuses_a_part_of_another_run(probed, tmp_path):
    other = SampleRun(tmp_path / "other")
    other.energy("total", np.ones(2))
    shutil.copy(other.part(0), probed.part(0))
    with pytest.raises(ResultsError, match="another run"):
        open_results(probed.directory)["rx"].load()


def test_notices_parts_overwritten_after_opening(probed):
    results = open_results(probed.directory)
    os.utime(probed.part(0), (0, 0))
    with pytest.raises(ResultsError, match="open them again"):
        results["rx"].load()
