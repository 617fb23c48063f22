"""Harmonics, shocks, heat, initial pressure and transducers, against exact solutions."""

import numpy as np
import pytest
import xarray as xr
from scipy.optimize import brentq
from scipy.special import jv

import undula
from rock_jobs import WATER, misfit, probe, results_of, shot, tone

SHOCK_DISTANCE = 1000 * 1500**3 / (3.5 * 2e6 * np.pi * 5e6)  # of 5 MPa at 1 MHz in water
BURST = {"type": "burst", "frequency": 1e6, "cycles": 8}


def harmonics_at(share, cells, count, order=8, **loss):
    distance = share * SHOCK_DISTANCE
    job = tone(WATER | {"b_over_a": 5} | loss, distance + 1e-3, 5e6, cells or 1)
    job["grid"] |= {"order": order} | ({} if cells else {"spacing": "auto"})
    place = {"min": [0, 0, distance], "max": [0, 0, distance], "fields": ["p"]}
    job["monitors"] = {
        "tones": {"type": "dft", "frequencies": 1e6 * np.arange(1, count + 1)} | place,
        "lowest": {"type": "peak_negative", "start": job["time"]["duration"] - 3e-6} | place,
    }
    results = results_of(job)
    return abs(results["tones"].p.values.ravel()) / 5e6, results["lowest"].p.item() / 5e6


@pytest.mark.parametrize(
    ("share", "cells", "order"),
    [(0.3, 20, 8), (0.9, 60, 8), (0.6, 80, 4), (0.3, None, 8), (0.6, None, 8), (0.9, None, 8)],
)
def test_harmonics_grow_as_fubini_says(share, cells, order):
    got, lowest = harmonics_at(share, cells, 3, order)
    n = np.arange(1, 4)
    np.testing.assert_allclose(got, 2 * jv(n, n * share) / (n * share), rtol=0.02)
    assert lowest == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("share", [2, 4])
def test_a_shock_loses_what_a_weak_shock_does(share):
    got, lowest = harmonics_at(share, 60, 3)
    # The part of the sine that has not run into the shock.
    first = brentq(lambda phase: phase - share * np.sin(phase), 0.1, np.pi)
    start = np.linspace(first, np.pi, 20001)
    phase = start - share * np.sin(start)
    wanted = [
        2 * np.mean(np.sin(start[1:]) * np.sin(n * phase[1:]) * np.diff(phase)) * 20000 / np.pi
        for n in range(1, 4)
    ]
    assert lowest == pytest.approx(np.sin(first), rel=0.08)
    np.testing.assert_allclose(got, wanted, rtol=0.02)


def test_a_second_harmonic_is_absorbed_at_its_own_frequency():
    got, _ = harmonics_at(0.2, 24, 2, absorption_db_per_cm=3, absorption_power=2)
    distance, nepers = 0.2 * SHOCK_DISTANCE, 300 * np.log(10) / 20
    decay = np.exp(-2 * nepers * distance)
    assert misfit(got[1], (decay - decay**2) / (4 * nepers * SHOCK_DISTANCE)) < 0.02


@pytest.mark.parametrize("waveform", [None, BURST], ids=["sine", "burst"])
def test_heat_is_what_the_intensity_loses(waveform):
    tissue = WATER | {"absorption_db_per_cm": 2, "absorption_power": 1.1}
    job = tone(tissue, 0.015, 1e5, 8, waveform=waveform)
    depth = 0.00937
    where = {"min": [0, 0, depth], "max": [0, 0, depth]}
    results = results_of(
        job
        | {"monitors": {"flow": {"type": "intensity"} | where, "heat": {"type": "heating"} | where}}
    )
    nepers = 200 * np.log(10) / 20
    intensity = 1e10 * np.exp(-2 * nepers * depth) / 3e6 * (3 / 8 * 8e-6 if waveform else 1)
    assert misfit(results["flow"].Iz.item(), intensity) < 0.01
    assert misfit(results["heat"].heating.item(), 2 * nepers * intensity) < 0.015
    assert results["flow"].Iz.units == ("J/m^2" if waveform else "W/m^2")
    assert results["flow"].Ix.item() == 0


def test_a_standing_wave_heats_where_its_intensity_falls():
    job = tone(WATER | {"absorption_db_per_cm": 10}, 0.006, 1e5, 32, travel=0.06)
    job["boundaries"]["z_max"] = "free"
    results = results_of(
        job | {"monitors": {"heat": {"type": "heating"}, "flow": {"type": "intensity"}}}
    )
    heat, flow = results["heat"].heating.squeeze()[8:], results["flow"].Iz.squeeze()[8:]
    assert heat[-1] == 0
    assert misfit(heat.cumulative_integrate("z"), flow[0] - flow) < 0.004


def test_a_shock_heats_water_that_absorbs_nothing():
    job = tone(WATER | {"b_over_a": 5}, SHOCK_DISTANCE, 15e6, 24)
    beyond = {"min": [0, 0, 0.003]}
    monitors = {"heat": {"type": "heating"} | beyond, "flow": {"type": "intensity"} | beyond}
    results = results_of(job | {"monitors": monitors})
    heat, flow = results["heat"].heating.squeeze(), results["flow"].Iz.squeeze()
    assert flow[-1] < 0.5 * flow[0]
    assert misfit(heat.cumulative_integrate("z"), flow[0] - flow) < 0.02


def bell(r):
    return 1e4 * np.exp(-(r**2) / (2 * 0.25e-3**2))


def light(pressure, size, **more):
    return {
        "physics": "acoustic",
        "grid": {"min": [-each for each in size], "max": size, "spacing": 1e-4},
        "time": {"duration": 3e-6},
        "materials": {"water": WATER},
        "background": "water",
        "initial": {"p": pressure},
    } | more


@pytest.mark.parametrize(("fields", "every"), [("p", 1), (["p", "vz"], "20 ns")])
@pytest.mark.parametrize("top", ["absorbing", "free", "vacuum"])
def test_an_initial_pressure_parts_as_dalembert_says(fields, every, top):
    z = np.linspace(-1.5e-3, 1.5e-3, 31)
    job = light(
        xr.DataArray(bell(z), {"z": z}),
        [0, 0, 2e-3],
        boundaries={"z_max": top.replace("vacuum", "absorbing")},
    )
    level = 1.83e-3 if top == "vacuum" else 2e-3
    if top == "vacuum":
        job["geometry"] = [
            {"shape": "terrain", "height": level, "side": "above", "material": "vacuum"}
        ]
    places = np.array([0.13e-3, 1.1e-3])
    got = results_of(
        job | {"monitors": {"rx": probe(fields, *np.outer(places, [0, 0, 1]), every=every)}}
    )["rx"]
    gone = 1500 * got.time.values[:, None]
    up = bell(places - gone) / 2
    down = (bell(places + gone) - (top != "absorbing") * bell(2 * level - places - gone)) / 2
    assert misfit(got.p, up + down) < 0.01
    if "vz" in fields:
        assert misfit(got.vz, (up - down) / 1.5e6) < 0.01


@pytest.mark.parametrize("fields", ["p", ["p", "vz"]])
def test_an_initial_pressure_decays_from_its_own_peak(fields):
    job = light(bell(np.linspace(-2e-3, 2e-3, 41)), [0, 0, 2e-3])
    job["time"] = {"duration": 1e-4, "until_decayed": 1e-3}
    assert results_of(job | {"monitors": {"rx": probe(fields, [0, 0, 1e-3])}})["rx"].time[-1] < 3e-5


def test_a_run_starts_from_just_the_pressure_that_it_is_given():
    x = np.linspace(-2e-3, 2e-3, 41)
    pressure = bell(np.hypot(*np.meshgrid(x - 3e-4, x)))
    job = light({"file": pressure / 1e3, "unit": "kPa"}, [2e-3, 0, 2e-3], time={"steps": 2})
    got = results_of(
        job | {"monitors": {"all": {"type": "snapshot", "fields": ["p", "vx"], "every": 1}}}
    )["all"]
    np.testing.assert_allclose(got.p[0, :, 0], pressure, rtol=1e-6, atol=1e-6)
    assert abs(got.vx[0]).max() < 1e-5 * abs(got.vx[1]).max()


@pytest.mark.parametrize(
    ("water", "walls"),
    [({}, {}), ({"density": np.array([[1000, 1400], [1200, 900]]), "qp": 20}, {"x_min": "rigid"})],
    ids=["plain", "lossy"],
)
def test_the_gradient_by_an_initial_pressure_is_the_transpose_of_the_run(water, walls):
    random = np.random.default_rng(0)
    pressure = np.pad(random.normal(size=(5, 7)), 2)
    job = light(pressure, [2e-3, 0, 2e-3], precision="double", time={"steps": 70, "step": 2e-8})
    job |= {"materials": {"water": WATER | water}, "boundaries": {"z_max": "free"} | walls}
    job["monitors"] = {"rx": probe("p", [1e-4, 0, 3.3e-4], [-1.9e-3, 0, 1.8e-3], every="30 ns")}
    results, back = undula.Job(job, "cpu").vjp({"initial.p": pressure})
    weights = random.normal(size=results["rx"].p.shape)
    gradient = back({"rx/p": weights})["initial.p"]
    assert misfit(np.vdot(gradient, pressure), np.vdot(weights, results["rx"].p)) < 1e-5


def test_a_transducer_hears_the_mean_over_its_face():
    job = shot(WATER, [0.012, 0, 0.01], 2e-4, [0.003, 0, 0.002], 5e5, 1.2e-5)
    face = {"position": [0.006, 0, 0.008], "direction": [0, 0, -1], "size": [1.6e-3, 1]}
    ends = {"from": [0.004 + 1e-5, 0, 0.008], "to": [0.008 - 1e-5, 0, 0.008], "count": 200}
    job["monitors"] = {
        "array": {"type": "transducer", "count": [2, 1], "pitch": [2.4e-3, 0]} | face,
        "line": {"type": "probe", "fields": ["p"], "line": ends},
    }
    results = results_of(job)
    line = results["line"].p.values
    assert (
        misfit(results["array"].p, np.column_stack([line[:, :80].mean(1), line[:, 120:].mean(1)]))
        < 0.005
    )
    np.testing.assert_allclose(results["array"].x, [0.0048, 0.0072])


def test_a_transducer_on_a_solid_sends_and_hears_its_echo():
    job = tone(
        {"vp": 5900, "vs": 3200, "density": 7850}, 0.04, 1e6, 24, travel=0.07, waveform=BURST
    )
    job |= {"physics": "elastic", "boundaries": {"z": "free"}}
    face = {key: job["sources"][0][key] for key in ("position", "direction", "diameter")}
    got = results_of(job | {"monitors": {"back": {"type": "transducer"} | face}})["back"]
    periods = 1e6 * (got.time.values - np.array([[0], [0.08 / 5900]]))
    sent, echo = (
        np.sin(2 * np.pi * periods) * np.sin(np.pi * (periods / 8 * (periods < 8)).clip(0)) ** 2
    )
    assert misfit(got.v[sent == 0, 0], 2e6 / (5900 * 7850) * echo[sent == 0]) < 0.02


@pytest.mark.parametrize(
    ("tissue", "waveform", "monitor", "message"),
    [
        ({}, None, {"type": "heating"}, "no material absorbs"),
        ({}, None, {"type": "intensity", "periods": 400}, "too short for a mean"),
        ({}, BURST, {"type": "intensity", "periods": 4}, "summed over the whole run"),
        (
            {"b_over_a": 5},
            BURST,
            {"type": "dft", "fields": ["p"], "frequencies": [1e6]},
            "nonlinear",
        ),
        (
            {},
            None,
            {
                "type": "transducer",
                "position": [0, 0, 0],
                "direction": [0, 0, 1],
                "diameter": 1,
                "count": [2, 1],
            },
            "'pitch'",
        ),
    ],
)
def test_what_cannot_work_is_refused(tissue, waveform, monitor, message):
    with pytest.raises(undula.InputError, match=f"monitors.it.*{message}"):
        results_of(
            tone(WATER | tissue, 0.01, 1e5, 12, waveform=waveform) | {"monitors": {"it": monitor}}
        )


def test_cells_that_are_too_coarse_get_a_warning():
    with pytest.warns(undula.RunWarning, match="third harmonic"):
        results_of(tone(WATER | {"b_over_a": 5}, 0.005, 1e5, 6))
    with pytest.warns(undula.RunWarning, match="will ring"):
        results_of(light(np.pad(np.ones(5), 18), [0, 0, 2e-3]))
