"""The resonances monitor, against modes that are known exactly."""

import numpy as np
import pytest
from scipy.constants import c

import undula as package
from device_jobs import assert_same_when_split_and_resumed, disk_job, emitting_disk, pulse, refusal
from exact_devices import disk_resonance
from program import assert_same_bits, datasets, run, summary, undula


def test_a_short_run_gives_the_modes_of_a_disk_and_draws_them(tmp_path):
    found = datasets(output := run(tmp_path, disk_job(cells=40)))
    sharp = found["modes/q"] > 50
    sizes = np.array([disk_resonance(2, order, (order + 2.6) / 2) for order in (7, 8, 9)])
    np.testing.assert_allclose(
        found["modes/frequency"][sharp], sizes.real * c / 2e-6 / np.pi, 0.002
    )
    np.testing.assert_allclose(found["modes/q"][sharp], -sizes.real / (2 * sizes.imag), 0.025)
    assert found["modes/error"][sharp].max() < 1e-5
    assert "modes_resonances.png" in undula("report", output).stdout


def test_one_point_finds_the_sharp_modes_of_a_crowded_disk_in_a_short_run(tmp_path):
    job = disk_job(cells=24) | {"materials": {"disk": {"index": 2.8}}}
    job["sources"][0] |= {"position": [-4.3e-7, 6.5e-7, 0], "waveform": pulse(1.6e14, 2.16e14)}
    job["monitors"]["modes"]["positions"] = [[-6.3e-7, 6.4e-7, 0]]
    short, long = (
        datasets(run(tmp_path, job | {"time": {"duration": duration}}, name=str(duration)))
        for duration in (4.2e-13, 6e-12)
    )
    for order in (7, 8, 9):
        size = disk_resonance(2.8, order, (order + 2.8) / 2.8)
        frequency, q = size.real * c / 2e-6 / np.pi, -size.real / (2 * size.imag)
        found = []
        for modes in (short, long):
            near = abs(modes["modes/frequency"] / frequency - 1) < 0.01
            assert near.any()
            found.append(modes["modes/q"][np.argmax(modes["modes/amplitude"] * near)])
        assert found[0] == pytest.approx(found[1], rel=0.03)
        assert found[0] == pytest.approx(q, rel=0.15)


def room(**losses):
    return {
        "physics": "acoustic",
        "grid": {"min": [0, 0, 0], "max": [1, 0.7, 0], "spacing": 0.025},
        "time": {"duration": 0.04},
        "boundaries": {"all": "rigid"},
        "materials": {"water": {"vp": 1500, "density": 1000} | losses},
        "sources": [{"type": "point", "position": [0.13, 0.21, 0], "waveform": pulse(600, 3900)}],
        "monitors": {"m": {"type": "resonances", "fields": ["p"], "positions": [[0.87, 0.56, 0]]}},
    }


ROOM_MODES = np.sort([750 * np.hypot(i, j / 0.7) for i in range(7) for j in range(5)])[1:19]


def test_every_mode_of_a_room_is_found_free_of_time_dispersion(tmp_path):
    found = datasets(run(tmp_path, room()))
    np.testing.assert_allclose(found["m/frequency"], ROOM_MODES, rtol=1e-5)
    assert (found["m/q"] > 1e6).all()


def test_the_modes_of_a_lossy_room_have_its_q_and_the_amplitude_of_the_trace(tmp_path):
    job = room(qp=40)
    np.testing.assert_allclose(datasets(run(tmp_path, job))["m/q"], [40] * 18, rtol=0.03)
    job = room(qp=400)
    job["sources"][0]["waveform"] = pulse(700, 800)
    job["time"]["duration"] = 0.09
    job["monitors"]["m"]["start"] = 0.05
    job["monitors"]["rx"] = {"type": "probe", "fields": ["p"], "positions": [[0.87, 0.56, 0]]}
    found = datasets(run(tmp_path, job, name="one"))
    (frequency,), (q,), (amplitude,) = (
        found[f"m/{name}"] for name in ("frequency", "q", "amplitude")
    )
    later = found["rx/time"] - 0.05
    undamped = found["rx/p"][:, 0] * np.exp(np.pi * frequency * later / q)
    assert abs(undamped[later > 0]).max() == pytest.approx(amplitude, rel=0.01)


def test_a_plate_rings_at_its_thickness_modes_of_both_kinds(tmp_path):
    job = room() | {"physics": "elastic", "boundaries": {"z": "free"}}
    job["grid"] = {"min": [0, 0, 0], "max": [0, 0, 1], "spacing": 0.01}
    job["materials"] = {"rock": {"vp": 3100, "vs": 1700, "density": 2000}}
    job["sources"][0] |= {"position": [0, 0, 0.13], "direction": [1, 0, 1]}
    job["monitors"]["m"] |= {"fields": ["vx", "vz"], "positions": [[0, 0, 0.93]]}
    wanted = [850, 1550, 1700, 2550, 3100, 3400]
    np.testing.assert_allclose(datasets(run(tmp_path, job))["m/frequency"], wanted, rtol=1e-3)


def test_open_space_has_none_and_a_survey_pads_each_shots_list(tmp_path):
    job = disk_job(cells=16) | {"geometry": [], "materials": {}}
    with package.open_results(run(tmp_path, job)) as results:
        assert results["modes"].sizes == {"mode": 0}
    job = room() | {"survey": {"positions": [[0.13, 0.21, 0], [0.5, 0.21, 0]]}}
    job["monitors"]["m"] |= {"modes": 4, "band": [600, 1400]}
    found = package.Job(job).run()["m"].frequency
    # A source in the middle excites no mode that is odd along the room.
    wanted = [[*ROOM_MODES[:3], np.nan], [ROOM_MODES[1], np.nan, np.nan, np.nan]]
    np.testing.assert_allclose(found, wanted, rtol=1e-5)


def test_resonances_and_emission_have_the_same_bits_when_split_and_resumed(tmp_path):
    assert_same_when_split_and_resumed(tmp_path, emitting_disk())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("sources.0.waveform={type: sine, frequency: 250 THz}", "once a pulse has ended"),
        ("monitors.modes.start=10 fs", "start: the sources are still on"),
        ("monitors.modes.band=[1 GHz, 2 GHz]", "band: the sources excite nothing"),
        ("time.duration=65 fs", "too short for this monitor"),
        ("monitors.modes.positions=null", "exactly one of"),
    ],
)
def test_what_cannot_ring_is_refused(tmp_path, change, message):
    assert message in refusal(tmp_path, disk_job(), change)


def ringing_disk():
    """Its modes have a Q of up to 500, and three kinds of monitor see them."""
    job = disk_job(cells=18) | {"symmetry": {"y": "pmc"}}
    job["grid"] = {"min": [-1.5e-6, -1.5e-6, 0], "max": [1.5e-6, 1.5e-6, 0], "spacing": 5e-8}
    job["sources"][0]["waveform"] = pulse(2.5e14, 2.9e14)
    band = {"frequencies": {"from": 2.5e14, "to": 2.9e14, "count": 41}}
    job["monitors"] = {
        "dipole": {"type": "emission"} | band,
        "box": {"type": "flux", "min": [-1.3e-6, -1.3e-6, 0], "max": [1.3e-6, 1.3e-6, 0]} | band,
        "rim": {"type": "dft", "fields": ["Ez", "Hy"], "positions": [[-0.9e-6, 0.1e-6, 0]]} | band,
    }
    del job["time"]
    return job


def test_resonances_finish_the_spectra_of_a_long_ring_down_early(tmp_path):
    job = ringing_disk()
    early = run(tmp_path, job | {"checkpoint": {"every": 5000}}, name="early")
    steps = summary(early)["steps"]
    whole = datasets(run(tmp_path, job | {"time": {"steps": 12 * steps}}, name="whole"))
    for name in ("dipole/purcell", "box/power", "rim/Ez", "rim/Hy"):
        np.testing.assert_allclose(datasets(early)[name], whole[name], rtol=1e-3, err_msg=name)

    # So few steps are far too few by themselves, and the run can go on from them.
    short = run(tmp_path, job | {"time": {"steps": steps - 1}, "checkpoint": {}}, name="short")
    assert abs(datasets(short)["box/power"] / whole["box/power"] - 1).max() > 0.1
    run(tmp_path, job | {"checkpoint": {}}, "--resume", name="short", ranks=2)
    assert_same_bits(datasets(short), datasets(early))


def test_a_grating_does_not_wait_for_an_order_at_its_cut_off(tmp_path):
    sheet = {
        "min": [-1, -1, -4e-7],
        "max": [1, 1, 1],
        "direction": [0, 0, 1],
        "polarization": [0, 1, 0],
    }
    plane = {
        "min": [-1, -1, 8e-7],
        "max": [1, 1, 8e-7],
        "frequencies": np.linspace(4e14, 4.85e14, 8).tolist(),
    }
    job = {
        "physics": "maxwell",
        "grid": {"min": [-3e-7, 0, -6e-7], "max": [3e-7, 0, 1e-6], "spacing": 2.5e-8},
        "boundaries": {"x": "periodic"},
        "materials": {"glass": {"index": 2}},
        "geometry": [
            {"shape": "sphere", "center": [0, 0, 0], "radius": 1.2e-7, "material": "glass"}
        ],
        "sources": [{"type": "plane_wave", "waveform": pulse(4e14, 5.2e14)} | sheet],
        "monitors": {"t": {"type": "flux"} | plane},
    }
    early = run(tmp_path, job, name="early")
    whole = run(tmp_path, job | {"time": {"steps": 150_000}}, name="whole")
    assert summary(early)["steps"] < 20_000
    np.testing.assert_allclose(datasets(early)["t/power"], datasets(whole)["t/power"], rtol=1e-3)
