"""`spacing: auto` in acoustic and elastic jobs, whatever starts the waves or hears them."""

import json

import numpy as np
import pytest

from program import save, undula
from rock_jobs import WATER, misfit, probe, results_of, shot, tone

RECORDS = {"every": "0.02 us"}


def column(length, duration, **more):
    return {
        "physics": "acoustic",
        "grid": {"min": [0, 0, -3e-3], "max": [0, 0, length], "spacing": "auto"},
        "time": {"duration": duration},
        "materials": {"water": WATER},
    } | more


def test_a_far_transducer_hears_what_a_probe_does():
    face = {"direction": [0, 0, 1], "diameter": 0.01}
    source = face | {
        "type": "piston",
        "position": [0, 0, 0],
        "waveform": {"type": "ricker", "frequency": 2e6},
    }
    heard = [
        results_of(column(0.105, 72e-6, sources=[source], monitors={"rx": monitor | RECORDS}))[
            "rx"
        ].p.squeeze()
        for monitor in (
            face | {"type": "transducer", "position": [0, 0, 0.1]},
            probe("p", [0, 0, 0.1]),
        )
    ]
    assert misfit(*heard) < 0.005


def test_a_far_fibre_gets_the_cells_of_a_geophone(tmp_path):
    job = shot(
        {"vp": 3000, "vs": 1700, "density": 2300}, [3100, 0, 0], "auto", [100, 0, 0], 30, 0.01
    )
    fibre = {"type": "fibre", "path": [[2990, 0, 0], [3000, 0, 0]], "gauge_length": 10}
    cells = [
        results_of(job | {"monitors": {"rx": monitor}}).summary["cells"]
        for monitor in (fibre, probe(["vx"], [3000, 0, 0]))
    ]
    assert cells[0] == cells[1]


def test_an_initial_pressure_keeps_its_shape_and_can_be_refined(tmp_path):
    def bump(z):
        return np.exp(-((z / 2e-4) ** 2))

    np.save(tmp_path / "bump.npy", bump(np.linspace(-1e-3, 1e-3, 801)))
    start = {"file": str(tmp_path / "bump.npy"), "min": [0, 0, -1e-3], "max": [0, 0, 1e-3]}
    job = column(
        0.052, 36e-6, initial={"p": start}, monitors={"rx": probe("p", [0, 0, 0.05]) | RECORDS}
    )
    heard = results_of(job)["rx"].p.squeeze()
    assert misfit(heard, bump(0.05 - 1500 * heard.time.values) / 2) < 0.01
    assert json.loads(undula("converge", save(tmp_path, job), "--json").stdout)


def test_a_tone_has_its_intensity():
    job = tone(WATER, 0.02, 1e6, 1) | {"monitors": {"flow": {"type": "intensity"}}}
    job["grid"]["spacing"] = "auto"
    job["time"]["duration"] = 60e-6
    flow = results_of(job)["flow"].Iz.squeeze().sel(z=slice(5e-3, None))
    assert flow.values == pytest.approx(1e12 / (2 * 1000 * 1500), rel=0.01)
