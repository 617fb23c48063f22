import numpy as np
import pytest

from sample_files import SampleRun, line_of_points, noise, write_model
from undula import open_results
from undula.model import read_model
from undula.plots import sections
from undula.plots.dft import draw_dft_points, draw_dft_region
from undula.plots.magnitude import draw_magnitude
from undula.plots.model import draw_model
from undula.plots.snapshot import draw_snapshot
from undula.report import write_report


def field_of(run):
    return open_results(run.directory)["map"].p


def report(run):
    notes = []
    *pictures, _ = write_report(open_results(run.directory), notes.append)
    assert "no preview.h5" in notes.pop(0)
    return {path.stem for path in pictures}, notes


@pytest.mark.parametrize(
    ("physics", "spacing", "down"),
    [("elastic", 1e-3, True), ("acoustic", 4, True), ("acoustic", 3, False), ("maxwell", 4, False)],
)
def test_z_is_depth_in_seismic_work(tmp_path, physics, spacing, down):
    run = SampleRun(tmp_path / "job", physics=physics)
    run.add("map", "snapshot", "time z y x", noise(1, 2, 2, 4), spacing)
    z_down = sections.z_is_depth(physics, open_results(run.directory).values())
    panels = [picture.figure.axes[0] for picture in draw_snapshot(field_of(run), z_down)]
    assert [panel.yaxis_inverted() for panel in panels] == [False, down, down]

    write_model(tmp_path, ["rock"], {"xz": np.zeros((2, 1, 4))}, spacing=spacing, physics=physics)
    assert draw_model(read_model(tmp_path)).axes[0].yaxis_inverted() == down


def test_a_volume_is_cut_through_its_maximum(run, monkeypatch):
    monkeypatch.setattr(sections, "VALUES_PER_READ", 13)
    values = np.ones((7, 5, 6))
    values[5, 3, 1], values[0, 0, 0] = 1.094e6, np.nan
    run.add("map", "peak", "z y x", values)
    _, picture, _ = draw_magnitude(field_of(run), "peak", z_down=True)
    panel, colour_bar = picture.figure.axes
    assert picture.title == "peak p, maximum 1.094 MPa at (1, 3, 5) mm"
    assert panel.get_title() == "y = 3 mm"
    assert panel.yaxis_inverted()
    np.testing.assert_allclose(panel.lines[0].get_xydata(), [[1, 5]])
    assert colour_bar.get_ylim() == pytest.approx((0, 1.094))


def test_a_spectrum_shows_amplitude_and_phase(run):
    values = np.array([[3e3j], [-4e3], [1e3 - 1e3j]], np.complex64)
    run.add("map", "dft", "frequency point", values, points=line_of_points(1))
    (picture,) = draw_dft_points(field_of(run))
    amplitude, phase = picture.figure.axes
    assert (amplitude.get_ylabel(), phase.get_xlabel()) == ("|p| (kPa)", "frequency (kHz)")
    np.testing.assert_allclose(amplitude.lines[0].get_ydata(), [3, 4, 2**0.5], rtol=1e-6)
    np.testing.assert_allclose(phase.lines[0].get_xydata(), [[100, 90], [200, 180], [300, -45]])


def test_a_spectrum_of_light_also_shows_wavelengths(run):
    run.add("map", "dft", "frequency point", np.ones((3, 1), complex), points=line_of_points(1))
    field = field_of(run)
    light = field.assign_coords(frequency=field.frequency.copy(data=[2e14, 2.5e14, 3e14]))
    (picture,) = draw_dft_points(light)
    (top,) = picture.figure.axes[0].child_axes
    assert top.get_xlabel() == "wavelength in vacuum (µm)"


def test_each_frequency_of_a_plane_has_its_own_scale(run):
    run.add("map", "dft", "frequency z y x", np.multiply.outer([2e6, 5j], np.ones((3, 1, 4))))
    (picture,) = draw_dft_region(field_of(run))
    panels, bars = picture.figure.axes[::2], picture.figure.axes[1::2]
    assert [panel.get_title() for panel in panels] == ["100 kHz"] * 2 + ["200 kHz"] * 2
    assert [(bar.get_ylabel(), bar.get_ylim()[1]) for bar in bars[::2]] == [
        ("|p| (MPa)", 2),
        ("|p| (Pa)", 5),
    ]


@pytest.mark.parametrize("shape", [(3, 1, 4), (5, 1, 1), (1, 1, 1)])
@pytest.mark.parametrize("level", [0, 1])
def test_draws_planes_lines_and_points(run, shape, level):
    run.add("a", "rms", "z y x", np.full(shape, level, np.float32))
    run.add("b", "dft", "frequency z y x", np.full((1, *shape), level, np.complex64))
    points = line_of_points(shape[0])
    run.add("c", "dft", "frequency point", np.full((1, shape[0]), level + 0j), points=points)
    assert report(run) == ({"a_p", "b_p", "c_p"}, [])


def test_maps_of_an_unfinished_run_are_skipped_with_a_note(tmp_path):
    run = SampleRun(tmp_path / "job", status="stopped")
    run.add("most", "peak", "z y x", np.full((2, 2, 2), np.nan))
    run.add("tone", "dft", "frequency z y x", np.full((1, 2, 2, 2), np.nan, np.complex64))
    notes = [f"p of monitor {n!r} has no values until the run finishes" for n in ("most", "tone")]
    assert report(run) == (set(), notes)
