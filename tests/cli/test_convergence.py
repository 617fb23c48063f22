"""A run ends when its monitors have converged, and says so if it was not let."""

import re

import numpy as np
import pytest

from exact_optics import SPEED_OF_LIGHT, layered_powers
from optics_jobs import IMPEDANCE, INF, dipole, flux, job, pulse, rising_wave, rod, slab
from program import assert_same_bits, datasets, run, save, stop_at_once, summary, undula

FREQUENCIES = np.linspace(160e12, 240e12, 33)


def etalon(index=6.0, **keys):
    return job(
        [0, 0, -100e-9],
        [0, 0, 700e-9],
        1e-9,
        materials={"slab": {"index": index}},
        geometry=[slab("slab", 0, 600e-9)],
        sources=[rising_wave(-50e-9, pulse(150e12, 250e12))],
        monitors={"out": flux(650e-9, FREQUENCIES.tolist())},
        **keys,
    )


def error_of_etalon(output, index=6.0):
    wanted = [layered_powers([1, index**2, 1], [600e-9], f)[1] for f in FREQUENCIES]
    return abs(datasets(output)["out/power"] * 2 * IMPEDANCE - wanted).max()


def test_a_job_without_a_duration_runs_until_its_spectra_have_converged(tmp_path):
    output = run(tmp_path, etalon())
    assert error_of_etalon(output) < 0.005
    told = summary(output)
    assert told["spectral_error"] < 1e-3
    assert told["steps"] * told["time_step"] < 500e-15
    assert not told["warnings"]


@pytest.mark.parametrize("femtoseconds", [20, 45, 70, 100, 130, 160, 190, 220, 250, 300])
def test_the_exit_status_follows_the_true_error(tmp_path, femtoseconds):
    time = {"duration": femtoseconds * 1e-15, "accept_unconverged": True}
    output = run(tmp_path, etalon(time=time))
    estimate, error = summary(output)["spectral_error"], error_of_etalon(output)
    assert estimate > 0.02 or error < 0.02
    assert estimate < 0.02 or error > 0.005


@pytest.mark.parametrize("femtoseconds", [500, 540, 580, 620])
def test_a_pulse_that_has_just_left_is_not_taken_for_ringing(tmp_path, femtoseconds):
    """A faint echo of it is still on its way back."""
    source = {"type": "point", "position": [0, 0, 0], "direction": [1, 0, 0]}
    far = {"type": "dft", "fields": ["Ex"], "positions": [[0, 0, 100e-6]]}
    path = job(
        [0, 0, -2e-6],
        [0, 0, 102e-6],
        25e-9,
        time={"duration": femtoseconds * 1e-15},
        materials={"faint": {"index": 1.004}},
        geometry=[slab("faint", 95e-6, 1)],
        sources=[source | {"waveform": pulse(180e12, 207e12)}],
        monitors={"far": far | {"frequencies": [188e12, 194e12, 200e12]}},
    )
    told = summary(run(tmp_path, path))
    assert told["decay"] == pytest.approx(0.002, rel=0.01)
    assert told["spectral_error"] < 0.005


def test_a_run_that_is_cut_short_fails_and_can_go_on(tmp_path):
    path = save(tmp_path, etalon(time={"duration": 100e-15}))
    for flags in ([], ["--resume"]):
        message = undula("run", path, *flags, status=1).stderr
        assert re.search(r"case\.yaml:\d+:\d+: .*more, [\d.]+ fs in all.*--resume", message)
    output = tmp_path / "case.out"
    assert 0.02 < error_of_etalon(output) < 1
    undula("run", path, "--resume", "--set", "time.accept_unconverged=true")

    advised = re.search(r"([\d.]+ fs) in all", message)[1]
    undula("run", path, "--resume", "--set", f"time.duration={advised}")
    assert summary(output)["resumed_from_step"] > 0
    assert error_of_etalon(output) < 0.02
    assert not list((output / "checkpoints").glob("0*"))


def test_a_run_that_is_cut_short_goes_on_to_the_bits_of_an_open_one(tmp_path):
    path = save(tmp_path, etalon(time={"duration": 100e-15}))
    undula("run", path, status=1)
    undula("run", path, "--resume", "--set", "time.duration=null")
    assert_same_bits(datasets(tmp_path / "case.out"), datasets(run(tmp_path, etalon())))


def test_a_converged_run_goes_on_only_for_a_longer_duration(tmp_path):
    output = run(tmp_path, etalon(time={"duration": 400e-15}))
    steps = summary(output)["steps"]
    assert summary(run(tmp_path, etalon(), "--resume"))["steps"] == steps
    run(tmp_path, etalon(checkpoint={}), name="open")
    longer = run(tmp_path, etalon(time={"duration": 800e-15}), "--resume", name="open")
    assert summary(longer)["steps"] == pytest.approx(2 * steps, abs=1)


def test_a_monitor_that_sees_only_rounding_errors_does_not_hold_up_the_end(tmp_path):
    config = job(
        [0, 0, -1e-6],
        [400e-9, 0, 1e-6],
        20e-9,
        boundaries={"x": "periodic"},
        sources=[rising_wave(-500e-9, pulse(190e12, 210e12))],
        monitors={"back": flux(-800e-9, [195e12, 205e12]), "on": flux(800e-9, [195e12, 205e12])},
    )
    told = summary(run(tmp_path, config))
    assert told["steps"] * told["time_step"] < 500e-15


def test_a_job_that_counts_its_steps_is_only_warned(tmp_path):
    (warning,) = summary(run(tmp_path, etalon(time={"steps": 30_000})))["warnings"]
    assert "before its spectra had converged" in warning


def mirrored_rods(waveform, **keys):
    points = {"fields": ["Ez", "Hy"], "positions": [[-0.5e-6, 0, 0.3e-6], [0.22e-6, 0, -0.11e-6]]}
    spectrum = {"frequencies": [170e12, 210e12]}
    region = {"min": [-0.7e-6, 0, -0.2e-6], "max": [0.3e-6, 0, INF], "stride": [3, 1, 2]}
    return job(
        [-0.8e-6, 0, -0.6e-6],
        [0.8e-6, 0, 0.6e-6],
        40e-9,
        materials={"rod": {"index": 2.4}},
        geometry=[rod("rod", x, 0, 0.17e-6) for x in (-0.35e-6, 0.35e-6)],
        sources=[dipole([0, 0, 0], [0, 0, 1], waveform)],
        monitors={
            "map": {"type": "dft", "fields": ["Ex", "Ez", "Hy"]} | spectrum | region,
            "points": {"type": "dft"} | spectrum | points,
            "out": flux(0.4e-6, spectrum["frequencies"]),
            "rx": {"type": "probe"} | points,
        },
        **keys,
    )


@pytest.mark.parametrize("waveform", [pulse(150e12, 250e12), {"type": "gaussian", "sigma": 1e-15}])
def test_the_end_is_the_same_on_any_split_and_after_any_stop(tmp_path, waveform):
    config = mirrored_rods(
        waveform, time={"until_decayed": 1e-3}, symmetry={"x": "pmc", "z": "pec"}
    )
    whole = run(tmp_path, config, name="whole")
    path = save(tmp_path, config | {"checkpoint": {"every": 317}})
    stop_at_once(path, tmp_path / "split", ranks=2)
    undula("run", path, "-o", tmp_path / "split", "--resume", ranks=4)
    assert_same_bits(datasets(tmp_path / "split"), datasets(whole))

    short = ["--set", "time.steps=397", "-o", tmp_path / "longer"]
    undula("run", path, *short, ranks=3)
    undula("run", path, "-o", tmp_path / "longer", "--resume")
    assert_same_bits(datasets(tmp_path / "longer"), datasets(whole))


def test_a_transform_is_whole_across_mirrors(tmp_path):
    config = mirrored_rods(pulse(150e12, 250e12), time={"steps": 1500}, precision="double")
    wanted = datasets(run(tmp_path, config, name="whole"))
    got = datasets(run(tmp_path, config | {"symmetry": {"x": "pmc", "z": "pec"}}))
    for name in ("map/x", "map/z", "map/Ex", "map/Ez", "map/Hy", "points/Ez"):
        np.testing.assert_allclose(got[name], wanted[name], atol=1e-8 * abs(wanted[name]).max())


@pytest.mark.parametrize("current", ["electric", "magnetic"])
def test_the_charge_that_a_gaussian_leaves_is_no_flux(tmp_path, current):
    frequencies = np.array([3e9, 6e9, 9e9])
    box = {"min": [-3e-3] * 3, "max": [3e-3] * 3}
    config = job(
        [-7e-3] * 3,
        [7e-3] * 3,
        1e-3,
        sources=[
            dipole([0, 0, 0], [1, 0, 0], {"type": "gaussian", "sigma": 25e-12}, current=current)
        ],
        monitors={"out": {"type": "flux", "frequencies": frequencies.tolist()} | box},
    )
    wanted = (2 * np.pi * frequencies / SPEED_OF_LIGHT) ** 2 / (12 * np.pi)
    wanted *= IMPEDANCE if current == "electric" else 1 / IMPEDANCE
    np.testing.assert_allclose(datasets(run(tmp_path, config))["out/power"], wanted, rtol=0.02)


@pytest.mark.parametrize("kind", ["probe", "dft"])
def test_a_weak_pulse_is_waited_for(tmp_path, kind):
    monitor = {"type": kind, "fields": ["Ex"], "positions": [[0, 0, 5]]}
    config = job(
        [0, 0, -0.2],
        [0, 0, 5.1],
        5e-3,
        time={"duration": 100e-9},
        materials={"screen": {"conductivity": 30}},
        geometry=[slab("screen", 0, 0.02)],
        sources=[dipole([0, 0, -0.1], [1, 0, 0], pulse(0.7e9, 1.5e9))],
        monitors={"rx": monitor | ({"frequencies": [1e9]} if kind == "dft" else {})},
    )
    whole = run(tmp_path, config, name="whole")
    early = run(tmp_path, config, "--set", "time.until_decayed=0.01")
    peaks = [abs(datasets(output)["rx/Ex"]).max() for output in (early, whole)]
    assert peaks[0] == pytest.approx(peaks[1], rel=0.01)
    assert summary(early)["steps"] < summary(whole)["steps"] / 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("boundaries={all: pec}", "nothing absorbs"),
        ("sources.0.waveform={type: sine, frequency: 200 THz}", "a sine never ends"),
        ("monitors={rx: {type: energy}}", "only a job with spectra"),
        ("monitors.film={type: snapshot, fields: [Ez]}", "give this an 'every'"),
        ("monitors.out.frequencies=[200 THz, 600 THz]", "no power at 600 THz"),
        ("monitors.out.start=20 fs", "cuts into the first source's pulse"),
        ("geometry.0.radius=0.171 um", "not the mirror image"),
    ],
)
def test_what_would_never_end_or_be_wrong_is_refused(tmp_path, change, words):
    config = mirrored_rods(pulse(150e12, 250e12), symmetry={"x": "pmc"})
    assert words in undula("check", save(tmp_path, config), "--set", change, status=2).stderr
