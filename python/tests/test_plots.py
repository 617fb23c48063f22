import numpy as np
import pytest
import xarray as xr

from sample_files import line_of_points, noise, write_model
from undula import open_results
from undula.model import read_model
from undula.plots import probe
from undula.plots.model import draw_model
from undula.plots.snapshot import choose_frames, draw_snapshot
from undula.plots.units import Unit, choose_unit


@pytest.mark.parametrize(
    ("symbol", "peak", "expected"),
    [
        ("s", 2.5e-9, Unit(1e-9, "ns")),
        ("m", 0.3, Unit(1e-3, "mm")),
        ("V/m", 4e4, Unit(1e3, "kV/m")),
        ("J", 0, Unit(1, "J")),
        ("J/m", 2e-24, Unit(1e-24, "1e-24 J/m")),
        ("m^2", 2e-6, Unit(1e-6, "1e-6 m^2")),
        ("1", 5, Unit(1, "")),
    ],
)
def test_chooses_a_prefix(symbol, peak, expected):
    unit = choose_unit(symbol, peak)
    assert unit.symbol == expected.symbol
    assert unit.factor / expected.factor == pytest.approx(1)


def test_a_rounding_error_reads_as_zero():
    assert Unit(1e-3, "mm").format(-3e-18) == "0 mm"


@pytest.mark.parametrize(
    ("records", "frames"), [(1, [0]), (3, [1, 2]), (61, [10, 20, 30, 40, 50, 60])]
)
def test_frames_end_on_the_last_record(records, frames):
    assert choose_frames(records) == frames


@pytest.mark.parametrize(
    ("points", "label", "positions"),
    [
        (line_of_points(3, (0, -2e-3, 0)), "y (mm)", [0, -2, -4]),
        (line_of_points(3, (3, 0, 4)), "distance along the line (m)", [0, 5, 10]),
        ([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "point", [0, 1, 2]),
        (np.zeros((3, 3)), "point", [0, 1, 2]),
    ],
)
def test_places_the_traces_of_a_gather(run, points, label, positions):
    run.probe("rx", points, Ex=noise(1, 3))
    axis = probe.position_axis(open_results(run.directory)["rx"].Ex)
    assert axis == (label, pytest.approx(positions))


def test_a_thinned_gather_keeps_short_pulses(monkeypatch):
    monkeypatch.setattr(probe, "VALUES_PER_READ", 20)
    traces = np.zeros((25, 2))
    traces[13, 0], traces[24, 1] = -3, 2
    rows = probe.peaks_over_time(xr.DataArray(traces), records_per_row=10)
    np.testing.assert_array_equal(rows, [[0, 0], [-3, 0], [0, 2]])


def test_a_slice_is_true_to_scale_and_shows_a_weak_echo(run):
    values = np.zeros((1, 10, 1, 20))
    values[0, 5, 0, 10], values[0, 1], values[0, 2] = 1000, 1, -1
    run.snapshot("section", Ey=values)
    (picture,) = draw_snapshot(open_results(run.directory)["section"].Ey)
    panel, colour_bar = picture.figure.axes
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("x (mm)", "z (mm)")
    assert panel.get_xlim() + panel.get_ylim() == pytest.approx((-0.5, 19.5, -0.5, 9.5))
    assert panel.get_aspect() == 1
    assert colour_bar.get_ylabel() == "Ey (kV/m)"
    assert colour_bar.get_ylim() == pytest.approx((-1, 1))
    red, _, blue, _ = np.array(panel.images[0].get_array(), int)[:3, 0].T
    still, positive, negative = red - blue
    assert abs(still) < 5
    assert positive > 20
    assert negative < -20


def test_a_model_names_its_materials_and_marks_its_source(tmp_path):
    material = np.resize([0, 2], (4, 1, 6))
    source = [[1e-3, 0, 3e-3]] * 2
    write_model(tmp_path, ["vacuum", "unused", "_soil"], {"xz": material}, [source])
    figure = draw_model(read_model(tmp_path))
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels == ["vacuum", "_soil", "point source"]
    (star,) = (line for line in figure.axes[0].lines if line.get_marker() == "*")
    np.testing.assert_allclose(star.get_xydata(), [[1, 3]])
