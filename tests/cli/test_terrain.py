"""Terrain, what is derived from the fields of a solid, fibres, and wavelets from files."""

import numpy as np
import pytest
import segyio
import xarray as xr

import undula
from exact_rock import ricker
from rock_jobs import misfit, probe, results_of, shot, traces

ROCK = {"vp": 3000, "vs": 1700, "density": 2300}
SHEAR = 2300 * 1700**2
LAME = 2300 * 3000**2 - 2 * SHEAR
UNDER = {"under_terrain": True}
X = np.linspace(0, 1200, 601)


def hill(x):
    return 200 - 100 * np.exp(-(((x - 600) / 150) ** 2))


def on_a_hill(spacing, **monitors):
    """Here z points down."""
    job = shot(ROCK, [1200, 0, 400], spacing, [250, 0, 40], 5, 1.0, [0, 0, 1], monitors=monitors)
    job["sources"][0] |= UNDER
    return job | {"geometry": [{"shape": "terrain", "height": hill(X), "material": "vacuum"}]}


def test_a_gaussian_hill_converges():
    stations = probe(["vx", "vz"], [500, 0, 0], [600, 0, 0], [950, 0, 0], every="4 ms") | UNDER
    coarse, middle, fine = (
        results_of(on_a_hill(spacing, rx=stations))["rx"] for spacing in (20, 10, 5)
    )
    np.testing.assert_allclose(fine.z, hill(fine.x))
    changes = misfit(traces(coarse), traces(middle)), misfit(traces(middle), traces(fine))
    assert changes[1] < min(changes[0] / 3, 0.015)


def test_a_ridge_in_three_dimensions_is_its_section():
    job = on_a_hill(20, rx=probe(["vx", "vz"], [610, 0, 0]) | UNDER) | {
        "time": {"steps": 200, "step": 2.5e-3}
    }
    job["geometry"][0] |= {
        "height": xr.DataArray(hill(X[::10]), {"x": X[::10]}),
        "side": "above",
        "material": "rock",
    }
    job["background"] = "vacuum"
    wanted = traces(results_of(job)["rx"])
    job["grid"]["max"][1] = 100
    job["boundaries"] = {"y": "periodic"}
    job["geometry"][0]["height"] = np.tile(hill(X[::10]), (3, 1))
    job["sources"] = [
        job["sources"][0] | {"position": [250, y, 40], "amplitude": 20} for y in range(0, 100, 20)
    ]
    assert misfit(traces(results_of(job)["rx"]), wanted) < 0.005


def test_a_survey_keeps_its_depths_and_numbers_its_midpoints(tmp_path):
    spread = {"line": {"from": [300, 0, 2], "to": [420, 0, 2], "count": 4}, "spread": "moving"}
    job = on_a_hill(
        20, rx={"type": "probe", "fields": ["vz"], "every": "4 ms", "segy": True} | spread | UNDER
    )
    job |= {
        "time": {"duration": 0.02},
        "survey": {"positions": [[250, 0, 40], [290, 0, 40], [570, 0, 9]]} | UNDER,
    }
    got = undula.Job(job, "cpu").run(output=tmp_path)["rx"]
    np.testing.assert_allclose(got.z, hill(got.x) + 2)
    np.testing.assert_allclose(got.source_z - hill(got.source_x), [40, 40, 9])
    with segyio.open(tmp_path / "gathers" / "rx_vz.sgy", ignore_geometry=True) as file:
        assert file.attributes(segyio.su.cdp)[:].tolist() == [
            1,
            2,
            3,
            4,
            3,
            4,
            5,
            6,
            17,
            18,
            19,
            20,
        ]
        assert file.attributes(segyio.su.offset)[:].tolist() == [50, 90, 130, 170] * 3


@pytest.mark.parametrize("ground", ["wall", "hill"])
def test_strain_and_pressure_obey_hookes_law(ground):
    fields = ["exx", "eyy", "ezz", "exz", "sxx", "szz", "sxz", "p", "uz", "vz"]
    job = on_a_hill(8, rx=probe(fields, [523, 0, 0], [523, 0, 11], [523, 0, 130]) | UNDER)
    job["time"]["duration"] = 0.75
    if ground == "wall":
        job["geometry"][0]["height"] = 0
        job["geometry"][0] |= {"side": "above", "material": "rock"}
        job["boundaries"] = {"z_min": "free"}
    got = results_of(job)["rx"]
    assert not got.eyy.any()
    for point, most in enumerate([0.02 if ground == "wall" else 0.07, 0.03, 0.002]):
        at = got.isel(point=point)
        swelling = LAME * (at.exx + at.ezz)
        by_strain = [
            swelling + 2 * SHEAR * at.exx,
            swelling + 2 * SHEAR * at.ezz,
            2 * SHEAR * at.exz,
        ]
        assert misfit(by_strain, [at.sxx, at.szz, at.sxz]) < most
        assert misfit(-(LAME + 2 * SHEAR / 3) * (at.exx + at.ezz), at.p) < most
        assert misfit(at.uz.differentiate("time"), at.vz) < 0.002


def test_every_kind_of_monitor_has_the_same_displacement():
    place = {"fields": ["ux", "exz"], "min": [200, 0, 150], "max": [200, 0, 150]}
    job = shot(ROCK, [300, 0, 200], 10, [104, 0, 97], 7, 0.4)
    job["grid"]["order"] = 2
    job["monitors"] = {
        "rx": probe(place["fields"], place["min"]),
        "frames": {"type": "snapshot", "every": 7} | place,
        "most": {"type": "peak", "start": 0.1} | place,
    }
    results = results_of(job)
    for field in place["fields"]:
        trace = results["rx"][field].values[:, 0]
        np.testing.assert_array_equal(results["frames"][field].values.ravel(), trace[::7])
        assert results["most"][field].item() == abs(trace).max()


def test_a_fibre_records_the_mean_strain_rate_round_a_corner():
    corners = np.array([[150.0, 0, 60], [250, 0, 60], [310, 0, 140]])
    along = np.arange(0.25, 200, 0.5)
    points = np.column_stack([np.interp(along, [0, 100, 200], each) for each in corners.T])
    job = shot(ROCK, [400, 0, 200], 10, [54, 0, 137], 8, 0.5)
    job["monitors"] = {
        "das": {
            "type": "fibre",
            "path": corners,
            "gauge_length": 30,
            "spacing": 20,
            "every": "1 ms",
        },
        "rx": probe(["exx", "ezz", "exz"], *points, every="1 ms"),
    }
    results = results_of(job)
    strain = results["rx"].differentiate("time")
    rates = np.where(
        along < 100, strain.exx, 0.36 * strain.exx + 0.64 * strain.ezz + 0.96 * strain.exz
    )
    fibre = results["das"]
    np.testing.assert_allclose(fibre.distance, np.arange(15, 186, 20))
    wanted = np.column_stack(
        [rates[:, abs(along - at) < 15].mean(1) for at in fibre.distance.values]
    )
    assert fibre.strain_rate.dims == ("time", "channel")
    assert misfit(fibre.strain_rate, wanted) < 0.005


def test_a_wavelet_may_be_an_array_or_seg_y(tmp_path):
    job = shot(
        ROCK,
        [200, 0, 200],
        10,
        [54, 0, 137],
        8,
        0.5,
        monitors={"rx": probe(["vx"], [150, 0, 50], every="2 ms")},
    )
    wanted = results_of(job)["rx"].vx
    times = np.arange(125) * 4e-3
    both = np.float32([0 * times, ricker(times, 8)])
    segyio.tools.from_array(tmp_path / "two.sgy", both, dt=4000)
    np.save(tmp_path / "two.npy", both.T)
    for waveform in (
        {"type": "file", "file": tmp_path / "two.sgy", "trace": 1},
        {"type": "file", "file": tmp_path / "two.npy", "trace": 1, "interval": "4 ms"},
        {"type": "file", "file": both[1], "interval": 4e-3},
        xr.DataArray(both[1, 5:], {"time": times[5:]}),
    ):
        job["sources"][0]["waveform"] = waveform
        assert misfit(results_of(job)["rx"].vx, wanted) < 0.002
    for waveform, message in (
        ({"file": tmp_path / "two.sgy"}, "holds 2 traces"),
        ({"file": both[1]}, "add 'interval'"),
    ):
        job["sources"][0]["waveform"] = {"type": "file"} | waveform
        with pytest.raises(undula.InputError, match=message):
            results_of(job)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"geometry": []}, r"sources\.0\.under_terrain.*needs one 'shape: terrain'"),
        ({"geometry.0.height": np.array([200, -32768.0])}, "fill its gaps"),
        ({"sources.0.position": [250, 0, 300]}, r"sources\.0\.position.*\(250 m, 0 m, 499"),
        (
            {
                "monitors.das": {
                    "type": "fibre",
                    "path": [[0, 0, 300], [50, 0, 300]],
                    "gauge_length": 60,
                }
            },
            "gauge_length",
        ),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(undula.InputError, match=message):
        undula.Job(on_a_hill(20), "cpu").run(change)
