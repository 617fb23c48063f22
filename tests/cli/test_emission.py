"""The emission monitor, against images, fluxes and empty space."""

import numpy as np
import pytest
from scipy.constants import c, mu_0

from device_jobs import dipole, mirror_job, pulse, refusal
from exact_devices import dipole_over_mirror
from program import datasets, run, save, undula

FREQUENCIES = [6e9, 9e9, 12e9]


@pytest.mark.parametrize("upright", [False, True])
def test_a_dipole_over_a_mirror_emits_as_with_its_image(tmp_path, upright):
    found = datasets(run(tmp_path, mirror_job([0, 0, 1] if upright else [1, 0, 0])))
    k = 2 * np.pi * found["out/frequency"] / c
    wanted = dipole_over_mirror(2 * k * 8.3e-3, upright)
    np.testing.assert_allclose(found["out/purcell"], wanted, rtol=1e-3)
    np.testing.assert_allclose(found["out/power"], wanted * mu_0 * c * k**2 / (12 * np.pi), 0.012)


def in_glass(dimensions):
    half = np.array([6e-3 if axis < dimensions else 0 for axis in range(3)])
    magnetic = {"current": "magnetic", "amplitude": 300}
    return {
        "physics": "maxwell",
        "grid": {"min": (-half).tolist(), "max": half.tolist(), "spacing": 1e-3},
        "materials": {"glass": {"index": 1.5, "permeability": 1.2}},
        "background": "glass",
        "sources": [
            dipole((0.3 * half).tolist(), [1, 2, 3], pulse(5e9, 13e9)),
            dipole((-0.23 * half).tolist(), [0, 2, -1], pulse(4e9, 12e9), **magnetic),
        ],
        "monitors": {
            "out": {"type": "emission", "frequencies": FREQUENCIES},
            "box": {
                "type": "flux",
                "min": (-0.9 * half).tolist(),
                "max": (0.9 * half).tolist(),
                "frequencies": FREQUENCIES,
            },
        },
    }


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_unlike_sources_in_one_material_give_the_flux_around_them_and_a_factor_of_1(
    tmp_path, dimensions
):
    found = datasets(run(tmp_path, in_glass(dimensions)))
    np.testing.assert_allclose(found["out/power"], found["box/power"], rtol=1e-4)
    np.testing.assert_allclose(found["out/purcell"], 1, rtol=3e-4)


def test_a_sine_a_survey_and_mirrors_do_too(tmp_path):
    job = in_glass(2)
    del job["monitors"]["box"]
    survey = job | {"survey": {"positions": [[1.8e-3, 1.8e-3, 0], [2.5e-3, 1e-3, 0]]}}
    np.testing.assert_allclose(
        datasets(run(tmp_path, survey))["out/purcell"], np.ones((2, 3)), 1e-4
    )
    sine = {"type": "sine", "frequency": 9e9}
    job |= {"time": {"duration": 4e-9}, "symmetry": {"x": "pec"}}
    job["sources"] = [dipole([side * 1.3e-3, 0, 0], [0, 0, side], sine) for side in (-1, 1)]
    job["monitors"]["out"]["frequencies"] = [9e9]
    assert datasets(run(tmp_path, job, name="sine"))["out/purcell"] == pytest.approx(1, rel=1e-3)


def test_a_charge_that_stays_is_no_power(tmp_path):
    job = mirror_job([0, 0, 1])
    job["sources"][0]["waveform"] = {"type": "gaussian", "sigma": 2e-11}
    found = datasets(output := run(tmp_path, job))
    wanted = dipole_over_mirror(4 * np.pi * found["out/frequency"] / c * 8.3e-3, True)
    np.testing.assert_allclose(found["out/purcell"], wanted, rtol=1e-3)
    assert "precision: double" in (output / "resolved.yaml").read_text()


def test_a_layer_in_the_near_field_gets_a_warning(tmp_path):
    job = mirror_job([1, 0, 0], height=13e-3)
    assert "so near an absorbing face in z" in undula("check", save(tmp_path, job)).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("materials.glass.conductivity=0.1", "source 0 lies in a material that absorbs"),
        ("materials.glass={permittivity: [2, 2, 3]}", "anisotropic"),
        (
            "sources.1={type: sheet, min: [-1, 0, 0], max: [1, 0, 0], direction: [0, 0, 1], "
            "waveform: {type: ricker, frequency: 9e9}}",
            "source 1 is no point source",
        ),
        ("monitors.out.start=0", "start: the power of a pulse needs all of it"),
        (
            "gradient={of: out/power, by: [materials.glass.index]}",
            "emission, which has no gradient",
        ),
    ],
)
def test_what_has_no_such_power_is_refused(tmp_path, change, message):
    assert message in refusal(tmp_path, in_glass(2), change)
