"""Each example runs without a warning and gives the number that its README promises."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.constants import c, mu_0
from scipy.signal import find_peaks, hilbert

import undula as package
from exact_optics import grating_shares, library_permittivity, mie_cross_sections
from program import ROOT, assert_same_bits, datasets, running, summary, undula


def assert_resumes(config, unbroken):
    """Stopped about a third of the way, and resumed on two ranks."""
    output = unbroken / "resumed"
    resume = ["run", config, "-o", output, "--resume"]
    every = summary(unbroken)["steps"] // 3
    first = output / "checkpoints" / "000000001"
    with running(config, "-o", output, "--set", f"checkpoint.every={every}", until=first):
        pass
    undula(*resume, ranks=2)
    assert summary(output)["resumed_from_step"] >= every
    assert_same_bits(datasets(output), datasets(unbroken))


def run_example(config, output, resume=True):
    """A resume doubles the cost, so the long examples leave it to short ones of their kind."""
    assert undula("run", ROOT / "examples" / config, "-o", output).stderr == ""
    if resume:
        assert_resumes(ROOT / "examples" / config, output)
    assert undula("report", output).stdout.count(".png") > 0
    return package.open_results(output)


def assert_drawn(output, *pictures):
    assert set(pictures) <= {path.stem for path in (output / "report").glob("*.png")}


def test_the_radar_sees_the_pipe(tmp_path):
    with run_example("ground_penetrating_radar/radar.yaml", tmp_path, resume=False) as results:
        trace = results["receivers"].Ey.isel(point=35).sel(time=slice(5.5e-9, 10e-9))
        echo = float(trace.time[np.argmax(abs(hilbert(trace)))])
    assert echo - 2.5e-9 == pytest.approx(4.8e-9, abs=0.15e-9)
    assert (tmp_path / "report" / "section_Ey.png").exists()


def arrival(trace, earliest, latest):
    trace = trace.squeeze().sel(time=slice(earliest, latest))
    return float(trace.time[np.argmax(abs(hilbert(trace)))])


def test_the_b_scan_draws_the_pipe(tmp_path):
    with run_example("radar_b_scan/scan.yaml", tmp_path, resume=False) as results:
        scan = results["receiver"].Ey
        above = arrival(scan.isel(shot=20), 4.5e-9, 12e-9)
        assert above - 1.875e-9 == pytest.approx(4.0e-9, abs=0.1e-9)
        beside = arrival(scan.isel(shot=26), 4.5e-9, 12e-9)
        assert beside - above == pytest.approx(4 * (np.hypot(0.35, 0.15) - 0.35) / 3e8, abs=0.1e-9)


def test_the_streamer_hears_the_sea_floor(tmp_path):
    with run_example("marine_survey/survey.yaml", tmp_path) as results:
        nearest = results["streamer"].p.isel(shot=0, point=0)
        assert arrival(nearest, 0.5, 0.9) - 0.1 == pytest.approx(0.604, abs=0.005)
    assert (tmp_path / "gathers" / "streamer_p.sgy").exists()


def test_the_bowl_has_the_gain_of_theory(tmp_path):
    with run_example("focused_ultrasound/bowl.yaml", tmp_path, resume=False) as results:
        axis = results["axis"].p.isel(frequency=0)
        assert float(abs(axis[120])) == pytest.approx(269.4e3, rel=0.015)
        peak = results["beam"].p.sel(x=0, y=0, z=0.016, method="nearest")
        assert float(peak) == pytest.approx(269.4e3, rel=0.015)


def test_the_earthquake_shakes_the_surface_as_the_reference_does(tmp_path):
    with run_example("layer_over_halfspace/loh1.yaml", tmp_path, resume=False) as results:
        assert float(abs(results["stations"].vx.isel(point=2)).max()) == pytest.approx(
            1.5, rel=0.03
        )


def test_the_gold_sphere_resonates_where_mie_says(tmp_path):
    with run_example("gold_sphere/sphere.yaml", tmp_path, resume=False) as results:
        intensity = 1.33 / (2 * mu_0 * c)
        scattered = results["scattered"].power.values / intensity
        absorbed = -results["inside"].power.values / intensity
        frequencies = results["scattered"].frequency.values
    index = np.sqrt(library_permittivity("gold", frequencies)) / 1.33
    scattering, absorption = mie_cross_sections(index, 2 * np.pi * 1.33 * frequencies / c, 40e-9)
    assert scattered.argmax() == scattering.argmax()
    np.testing.assert_allclose(scattered, scattering, rtol=0.08)
    np.testing.assert_allclose(absorbed, absorption, rtol=0.03)
    assert_drawn(tmp_path, "scattered_power", "far_pattern", "far_cross_section")


def test_the_metasurface_turns_light_as_coupled_waves_do(tmp_path):
    with run_example("beam_deflector/deflector.yaml", tmp_path) as results:
        through = results["through"].forward_power / results["through"].incident_power
        back = results["back"].backward_power / results["back"].incident_power
    ridges = [(0.58, 0.62), (1.16, 1.24), (1.71, 1.89)]
    wavelengths = 1e6 * c / through.frequency.values
    wanted = [grating_shares(ridges, 3.48, 0.6, 2.4, 1.444, each) for each in wavelengths]
    np.testing.assert_allclose(through, wanted, atol=0.01)
    np.testing.assert_allclose(through.sum("order_x") + back.sum("order_x"), 1, atol=1e-3)
    assert_drawn(tmp_path, "through_orders")


def test_the_bragg_grating_reflects_its_band(tmp_path):
    with run_example("bragg_grating/grating.yaml", tmp_path) as results:
        at_1550 = {"frequency": c / 1.55e-6, "method": "nearest"}
        assert results["strip"].effective_index.sel(**at_1550)[0, 0] == pytest.approx(
            2.44965, rel=0.005
        )
        shares = abs(results["circuit"].s.sel(**at_1550)) ** 2
        np.testing.assert_allclose(shares, [[0.970, 0.021], [0.021, 0.970]], atol=0.002)
    written = Path("touchstone") / "circuit.s2p"
    table = np.loadtxt(tmp_path / written, comments=["!", "#"])
    assert table.shape == (71, 9)
    resumed = np.loadtxt(tmp_path / "resumed" / written, comments=["!", "#"])
    np.testing.assert_allclose(resumed, table, atol=1e-9)
    assert_drawn(tmp_path, "circuit_s", "strip_modes")


def test_the_patch_has_its_five_minima(tmp_path):
    with run_example("patch_antenna/patch.yaml", tmp_path, resume=False) as results:
        s11 = results["match"].s.isel(port=0)
        minima, _ = find_peaks(-20 * np.log10(abs(s11.values)), prominence=3)
        found = s11.frequency.values[minima]
    assert found == pytest.approx([7.59e9, 10.15e9, 12.22e9, 14.66e9, 18.2e9], rel=0.01)
    assert_drawn(tmp_path, "match_s", "match_impedance")


def test_the_dipole_has_the_gain_and_resistance_of_theory(tmp_path):
    with run_example("dipole_antenna/dipole.yaml", tmp_path) as results:
        impedance = results["match"].impedance
        resonant = impedance[int(np.argmin(abs(impedance.values.imag)))]
        assert float(resonant.frequency) == pytest.approx(2.45e9, rel=0.01)
        assert complex(resonant).real == pytest.approx(73, rel=0.02)
        pattern = results["far"].sel(frequency=2.45e9, method="nearest")
        np.testing.assert_allclose(pattern.gain.sel(theta=90), 1.64, rtol=0.01)
        assert float(pattern.efficiency) == pytest.approx(1, abs=1e-3)
    assert_drawn(tmp_path, "far_pattern", "far_gain", "near_Hy")


def test_the_gprmax_model_draws_the_bar(tmp_path):
    model, config = ROOT / "examples" / "gprmax_model/rebar.in", tmp_path / "rebar.yaml"
    assert undula("convert", model, config, "--runs", 21).stderr == ""
    with run_example(config, tmp_path / "out") as results:
        above = arrival(results["rx1"].Ez.isel(shot=10), 1.7e-9, 3.5e-9)
    assert above - 0.943e-9 == pytest.approx(2 * np.hypot(0.08, 0.01) * 2.5 / c, abs=0.02e-9)
    assert_drawn(tmp_path / "out", "rx1_Ez")


def test_p_waves_are_faster_across_the_axis_of_shale(tmp_path):
    with run_example("tilted_shale/shale.yaml", tmp_path, resume=False) as results:
        times = [arrival(trace, 0, 0.42) - 1.5 / 14 for trace in results["geophones"].p.T]
    assert times == pytest.approx([0.25, 0.25 / np.sqrt(1.56)], abs=0.002)


def test_the_fibre_follows_the_hill(tmp_path):
    with run_example("fibre_on_a_hill/hill.yaml", tmp_path, resume=False) as results:
        assert results["trench"].distance[-1] == 1025
        near, far = (arrival(results["geophones"].uz[:, n], 0, 0.4) for n in (3, 10))
    assert 140 / (far - near) == pytest.approx(1566, rel=0.03)
    assert_drawn(tmp_path, "trench_strain_rate", "geophones_uz")


def test_the_transducer_hears_the_crack_and_the_back_wall(tmp_path):
    with run_example("pulse_echo/plate.yaml", tmp_path, resume=False) as results:
        echoes = [arrival(results["a_scan"].v, start, start + 2e-6) for start in (3.7e-6, 6.3e-6)]
    assert np.array(echoes) - 1.5 / 2.25e6 == pytest.approx([4.07e-6, 6.78e-6], abs=0.05e-6)
    assert_drawn(tmp_path, "a_scan_v")


def figure_printed_by(script, folder):
    command = [sys.executable, ROOT / "examples" / script]
    printed = subprocess.check_output(command, cwd=folder, text=True)
    return float(printed.split()[1])


def test_the_liver_burns(tmp_path):
    output = tmp_path / "liver.out"
    with run_example("tissue_heating/liver.yaml", output, resume=False) as results:
        assert float(results["heat"].heating.max()) == pytest.approx(33e6, rel=0.02)
    assert_drawn(output, "heat_heating", "beam_intensity", "tension_p", "harmonics_p")
    assert figure_printed_by("tissue_heating/warm_liver.py", tmp_path) == pytest.approx(61, abs=0.5)
    assert undula("report", output).stderr == ""
    assert_drawn(output, "temperature_temperature", "temperature_dose", "temperature_hottest")


def test_time_reversal_finds_the_vessels(tmp_path):
    assert figure_printed_by("time_reversal/reverse_time.py", tmp_path) < 4.5
    assert len(list(tmp_path.glob("*.png"))) == 1


def test_no_example_goes_untested():
    tests = Path(__file__).read_text()
    of_devices = Path(__file__).with_name("test_device_examples.py").read_text()
    for config in (ROOT / "examples").glob("*/*.yaml"):
        # test_paraview.py runs that one.
        assert (
            config.parent.name == "insitu"
            or f'"{config.relative_to(ROOT / "examples")}"' in of_devices
            or f'run_example("{config.relative_to(ROOT / "examples")}"' in tests
        )
    for model in (ROOT / "examples").glob("*/*.in"):
        assert f'"{model.relative_to(ROOT / "examples")}"' in tests
