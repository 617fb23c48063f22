import resource

import numpy as np
import pytest
import xarray as xr

from sample_files import SampleRun, line_of_points, noise
from undula import ResultsError, open_results
from undula.monitor_pictures import draw_monitor
from undula.plots import survey
from undula.report import write_report

AXES = "shot time point"


def add_survey(run, values, moving=False):
    shots, _, points = values.shape
    sources = line_of_points(shots, (10, 0, 0))
    receivers = line_of_points(points, (2, 0, 0))
    receivers = sources[:, np.newaxis] + receivers if moving else receivers
    run.add("rx", "probe", AXES, values, points=receivers, sources=sources)
    return open_results(run.directory)["rx"].p


def test_a_survey_is_labelled(run):
    field = add_survey(run, noise(3, 5, 2), moving=True)
    assert list(open_results(run.directory)["rx"].data_vars) == ["p"]
    assert field.x.dims == ("shot", "point")
    assert field.sel(shot=2).source_x == 20
    np.testing.assert_array_equal(field.sel(shot=2).x, [20, 22])


@pytest.mark.parametrize(
    "selection",
    [
        {},
        {"shot": 3},
        {"time": 9, "point": 1},
        {"shot": [4, 0], "time": slice(1, None, 3)},
        {"shot": slice(1, None, 2), "time": [0, 5, 9]},
    ],
    ids=str,
)
def test_parts_join_up(run, selection):
    values = noise(5, 10, 3)
    expected = xr.DataArray(values, dims=AXES.split()).isel(selection).values
    read = add_survey(run, values).isel(selection).values
    np.testing.assert_array_equal(read, expected, strict=True)


@pytest.mark.parametrize("shape", [(2, 150, 1), (50, 6, 1)])
def test_reads_more_parts_than_files_may_be_open(tmp_path, shape):
    values = noise(*shape)
    field = add_survey(SampleRun(tmp_path / "long", records_per_part=1), values)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
    try:
        np.testing.assert_array_equal(field, values)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_lost_part_spoils_only_its_own_records(run):
    values = noise(2, 8, 3)
    field = add_survey(run, values)
    run.part(3).unlink()
    np.testing.assert_array_equal(field[0], values[0])
    np.testing.assert_array_equal(field[1, :4], values[1, :4])
    with pytest.raises(ResultsError, match=r"000003\.h5.*missing"):
        field[1].load()
    with pytest.raises(ResultsError, match=r"000003\.h5.*missing"):
        open_results(run.directory)


def test_gathers_are_drawn_against_offset_with_time_downwards(run):
    (picture,) = survey.draw_survey(add_survey(run, noise(11, 4, 3), moving=True))
    *panels, _ = picture.figure.axes
    assert [panel.get_title().split()[1] for panel in panels] == ["0", "2", "4", "6", "8", "10"]
    assert panels[-1].get_title().endswith("source at (100, 0, 0) m")
    assert panels[-1].get_xlim() + panels[-1].get_ylim() == pytest.approx((-1, 5, 3.5, -0.5))
    assert panels[-1].get_xlabel() == "offset (m)"


def test_two_points_give_two_b_scans(run, monkeypatch):
    monkeypatch.setattr(survey, "VALUES_PER_READ", 8)
    values = np.zeros((5, 4, 2))
    values[3, 1, 1] = 1
    (picture,) = survey.draw_survey(add_survey(run, values))
    quiet, struck, _ = picture.figure.axes
    assert struck.get_xlabel() == "source x (m)"
    assert struck.get_xlim() + struck.get_ylim() == pytest.approx((-5, 45, 3.5, -0.5))
    differs = (struck.images[0].get_array() != quiet.images[0].get_array()).any(axis=2)
    assert np.argwhere(differs).tolist() == [[1, 3]]


@pytest.mark.parametrize(("shots", "drawn"), [(0, 0), (1, 3), (2, 3)])
def test_reports_the_shots_finished_so_far(run, shots, drawn):
    add_survey(run, noise(shots, 4, 2))
    sources = line_of_points(shots)
    run.add("movie", "snapshot", "shot time z y x", noise(shots, 2, 3, 1, 4), sources=sources)
    run.add("most", "peak", "shot z y x", abs(noise(shots, 3, 1, 4)), sources=sources)
    notes = []
    paths = list(write_report(open_results(run.directory), notes.append))
    assert sum(path.suffix == ".png" for path in paths) == drawn
    assert sum(path.name == "movie_p.gif" for path in paths) == (shots > 0)
    assert sum("no records" in note for note in notes) == 3 - drawn


def test_pictures_end_where_the_shots_that_decayed_do(run):
    values = noise(2, 100, 1)
    values[0, 21:], values[1, 31:] = np.nan, np.nan
    add_survey(run, values)
    scan, spectrum = draw_monitor(open_results(run.directory), "rx", False, pytest.fail)
    assert scan.figure.axes[0].get_ylim() == pytest.approx((30.5, -0.5))
    assert np.isfinite(spectrum.figure.axes[0].lines[0].get_ydata()).all()
