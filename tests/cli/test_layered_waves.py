"""Plane waves and far fields whose boxes cut through layers, or stand on a wall."""

import math

import numpy as np
import pytest
from scipy.constants import c, mu_0

from device_jobs import (
    assert_same_when_split_and_resumed,
    busy_device,
    dipole,
    layer,
    lit_layers,
    pulse,
    refusal,
)
from exact_devices import layers_response
from program import datasets, run

FILM = ([1, 4, 2.25], [1e-7])
TOP, BOTTOM = 0.13e-7, -0.87e-7


def flags(*changes):
    return [word for change in changes for word in ("--set", change)]


@pytest.mark.parametrize("s_polarized", [True, False])
def test_the_field_in_the_box_is_fresnels(tmp_path, s_polarized):
    job = lit_layers(50, s_polarized)
    field, frequency, tilt = "Ey" if s_polarized else "Hy", 4e14, np.radians(50)
    points = [[0.55e-7, 0, 1.5e-7], [-1e-7, 0, -2.2e-7]]
    job["monitors"] = {
        "at": {"type": "dft", "fields": [field], "frequencies": [frequency], "positions": points}
    }
    got = abs(datasets(run(tmp_path, job))[f"at/{field}"][0]) * (1 if s_polarized else mu_0 * c)
    r, t = layers_response(*FILM, frequency, np.sin(tilt), s_polarized)
    above = 1 + r * np.exp(4j * np.pi * frequency / c * np.cos(tilt) * (1.5e-7 - TOP))
    np.testing.assert_allclose(got, np.abs([above, t]), rtol=0.004)


OPEN_BELOW = "sources.0.min.2=-.inf"
GRADED = (
    "grid.refine.film={min: [-1, 0, -100 nm], max: [1, 0, 50 nm], spacing: [20 nm, 20 nm, 9 nm]}"
)
LEAKS = {
    "normal": (lit_layers(0), []),
    "in 3D": (
        lit_layers(40, False, azimuth=25),
        ["grid.spacing=50 nm", "sources.0.waveform.band=[150 THz, 300 THz]"],
    ),
    "totally reflected": (lit_layers(125, False), []),
    "gold": (lit_layers(40, False), ["materials.film={library: gold}"]),
    "lossy metal": (lit_layers(40), ["materials.film={conductivity: 1e10}"]),
    "a wall": (lit_layers(40, False), ["boundaries.z_min=pec", OPEN_BELOW]),
    "a magnetic wall": (lit_layers(40), ["boundaries.z_min=pmc", OPEN_BELOW]),
    "open below": (lit_layers(40), [OPEN_BELOW]),
    "open below, in air": (lit_layers(40), [OPEN_BELOW, "geometry=[]"]),
    "graded": (lit_layers(30, False), [GRADED]),
    "graded air": (lit_layers(0), [GRADED, "geometry=[]"]),
    "a sine": (lit_layers(30), ["sources.0.waveform={type: sine, frequency: 400 THz}"]),
}


@pytest.mark.parametrize(("job", "changes"), LEAKS.values(), ids=LEAKS)
def test_bare_layers_scatter_nothing(tmp_path, job, changes):
    found = datasets(
        run(tmp_path, job, *flags("grid.spacing=20 nm", "time.duration=25 fs", *changes))
    )
    peak = np.max([found[f"map/E{axis}"] for axis in "xyz"], axis=0)
    outside = np.concatenate(
        [peak[found["map/z"] > 3.6e-7].ravel(), peak[..., abs(found["map/x"]) > 2.6e-7].ravel()]
    )
    assert peak.max() > 0.6
    assert outside.max() < 1e-4


def far_field_of_dipole(theta, frequency, height, on_wall):
    """By reciprocity: E across the plane and in it, for a moment along (1, 1, 1) at x = 0."""
    k, sine, cosine = 2 * np.pi * frequency / c, np.sin(theta), np.cos(theta)
    if cosine > 0:
        s, p = (
            (-1, 1)
            if on_wall
            else (layers_response(*FILM, frequency, sine, s)[0] for s in (True, False))
        )
        echo = np.exp(2j * k * cosine * (height - (0 if on_wall else TOP)))
        direct = np.exp(-1j * k * cosine * height)
        return direct * np.array([1 + s * echo, cosine * (1 - p * echo) - sine * (1 + p * echo)])
    if on_wall:
        return np.zeros(2)
    rise = np.sqrt(1 - (1.5 * sine) ** 2 + 0j)
    s, p = (
        layers_response(FILM[0][::-1], FILM[1], frequency, 1.5 * sine, s)[1] for s in (True, False)
    )
    phase = np.exp(1j * k * (rise * (height - TOP) - 1.5 * cosine * BOTTOM))
    return phase * np.array([s, -1.5 * p * (rise + 1.5 * sine)])


@pytest.mark.parametrize(("flat", "on_wall"), [(True, False), (True, True), (False, False)])
def test_a_dipole_over_layers_has_the_far_field_of_reciprocity(tmp_path, flat, on_wall):
    frequency, height, theta = 4.5e14, 1.1e-7, np.array([0, 20, 50, 85, 100, 120, 150, 180.0])
    job = lit_layers(azimuth=None if flat else 0)
    job["sources"] = [dipole([0, 0, height], [1, 1, 1], pulse(3e14, 5.5e14), amplitude=3**0.5)]
    half = [2.5e-7, 0 if flat else 2.5e-7, 3e-7]
    angles = {"phi": (90 - theta).tolist()} if flat else {"theta": theta.tolist(), "phi": [0]}
    job["monitors"] = {
        "far": {
            "type": "far_field",
            "min": [-each for each in half],
            "max": half,
            "frequencies": [frequency],
        }
        | angles
    }
    changes = ["geometry=[]", "boundaries.z_min=pec", "grid.min.2=0"] if on_wall else []
    found = datasets(run(tmp_path, job, *flags("time.until_decayed=1e-3", *changes)))
    along_theta, along_phi = found["far/E_theta"].ravel(), found["far/E_phi"].ravel()
    got = np.transpose([along_theta, -along_phi] if flat else [along_phi, along_theta])
    k = 2 * np.pi * frequency / c
    spreading = (
        np.sqrt(1j / (8 * np.pi * k * np.where(theta > 90, 1.5, 1)))[:, None]
        if flat
        else 1 / (4 * np.pi)
    )
    wanted = [far_field_of_dipole(each, frequency, height, on_wall) for each in np.radians(theta)]
    wanted = 1j * k * mu_0 * c * spreading * np.array(wanted)
    np.testing.assert_allclose(got, wanted, atol=(0.002 if flat else 0.016) * abs(wanted).max())


def test_layers_have_the_same_bits_when_split_and_resumed(tmp_path):
    assert_same_when_split_and_resumed(tmp_path, busy_device())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["geometry.1.max.0=250 nm"], "only through flat layers that span the grid"),
        (["materials.film={permittivity: [4, 5, 4]}"], "only through flat layers"),
        (["sources.0.max.0=.inf"], "no face where the wave leaves along x"),
        (
            [
                "sources.0.direction=[0.8, 0, 0.6]",
                "sources.0.polarization=[0, 1, 0]",
                "sources.0.waveform={type: ricker, frequency: 300 THz}",
            ],
            "forerunner",
        ),
        (["boundaries.z=pec"], "but for one wall as a ground plane"),
        (
            ["gradient={of: far/E_phi, by: [geometry.2.radius]}"],
            "no gradient yet of a far field over layers",
        ),
    ],
)
def test_what_would_leak_is_refused(tmp_path, changes, message):
    assert message in refusal(tmp_path, busy_device(), *changes)


def test_a_particle_has_a_gradient_and_a_layer_behind_the_box_has_none(tmp_path):
    job = busy_device()
    job["geometry"][2] |= {"center": [0, 0, 1.5e-7], "material": "bead"}
    job["materials"]["bead"] = {"index": 2}
    job["geometry"].append(layer("buried", -3.9e-7, -3.7e-7))
    job["materials"]["buried"] = {"index": 3}
    job["monitors"] = {
        "at": {
            "type": "dft",
            "fields": ["Ex"],
            "frequencies": [4e14],
            "positions": [[0, 0, 3.6e-7]],
        }
    }
    found = datasets(
        run(tmp_path, job | {"gradient": {"of": "at/Ex", "by": ["materials.bead.index"]}})
    )
    below, above = (
        datasets(run(tmp_path, job, *flags(f"materials.bead.index={index}"), name=str(index)))[
            "at/Ex"
        ].item()
        for index in (1.99, 2.01)
    )
    assert found["gradient/materials.bead.index"] == pytest.approx(
        (abs(above) ** 2 - abs(below) ** 2) / 0.04, rel=0.01
    )
    assert "the layers that a plane wave" in refusal(
        tmp_path, job, "gradient={of: at/Ex, by: [materials.buried.index]}"
    )


def test_a_shape_outside_a_far_fields_box_is_refused(tmp_path):
    job = busy_device()
    job["geometry"].append(layer("film", 3.8e-7, math.inf) | {"max": [0, 1, 1]})
    assert "only flat layers that span the grid may" in refusal(tmp_path, job)
