"""`undula modes`, `Job.modes`, and modes by name."""

import numpy as np
import pytest
from scipy.constants import c, mu_0
from scipy.optimize import brentq

import undula as package
from device_jobs import layer, pulse, refusal
from exact_devices import bent_slab_index, slab_index
from program import datasets, run, save, undula

WAVELENGTH = 1.55e-6


def slab(width=4e-7, core=2.5, half=2.4e-6, **more):
    return {
        "physics": "maxwell",
        "grid": {"min": [0, -half, 0], "max": [0, half, 0], "spacing": width / 80},
        "materials": {"core": {"index": core} | more, "oxide": {"index": 1.444}},
        "background": "oxide",
        "geometry": [
            {
                "shape": "box",
                "min": [-1, -width / 2, -1],
                "max": [1, width / 2, 1],
                "material": "core",
            }
        ],
        "modes": {"wavelengths": [WAVELENGTH]},
    }


def with_group_index(index_at):
    slope = (index_at(1.001 * WAVELENGTH) - index_at(0.999 * WAVELENGTH)) / 0.002
    return index_at(WAVELENGTH), np.real(index_at(WAVELENGTH) - slope)


def test_a_slab_has_its_exact_modes_which_carry_a_watt():
    modes = package.Job(slab(6e-7)).modes({"modes.wavelengths": [WAVELENGTH, 3e-6]})["plane"]
    assert list(modes.mode) == ["TE0", "TM0", "TE1", "TM1"]
    assert np.isnan(modes.effective_index[1, 2:]).all()
    for name in modes.mode.values:
        mode = modes.isel(frequency=0).sel(mode=name)
        wanted = with_group_index(
            lambda each, name=name: slab_index(2.5, 1.444, 6e-7, each, int(name[2]), name[1] == "E")
        )
        assert (mode.effective_index, mode.group_index) == pytest.approx(wanted, rel=4e-4)
        assert (mode.loss, mode.te_fraction) == pytest.approx((0, float(name[1] == "E")), abs=1e-9)
        flux = (mode.Ey * mode.Hz.conj() - mode.Ez * mode.Hy.conj()).real / 2
        assert flux.integrate("y") == pytest.approx(1, rel=2e-3)
    first = modes.isel(frequency=0, mode=0).squeeze()
    along = first.Ez.differentiate("y") / (2j * np.pi * c / WAVELENGTH * mu_0)
    np.testing.assert_allclose(first.Hx, along, atol=1e-3 * abs(along).max().item())


@pytest.mark.parametrize(("core", "width", "radius"), [(2.5, 4e-7, -2e-6), (1.46, 4e-6, 1e-3)])
def test_a_bent_slab_has_the_index_and_the_loss_of_bessels_functions(core, width, radius):
    job = package.Job(slab(width, core, half=3 * width))
    mode = job.modes({"modes.bend_radius": radius})["plane"].sel(mode="TE0").squeeze()
    index, group = with_group_index(
        lambda each: bent_slab_index(core, 1.444, width, abs(radius), each)
    )
    assert (mode.effective_index, mode.group_index) == pytest.approx((index.real, group), rel=5e-5)
    assert mode.loss == pytest.approx(40 * np.pi / np.log(10) * index.imag / WAVELENGTH, rel=0.005)


def test_a_lossy_core_gives_its_loss():
    mode = (
        package.Job(slab(conductivity=50))
        .modes({"modes.count": 1})["plane"]
        .sel(mode="TE0")
        .squeeze()
    )
    added = 50 * mu_0 * c * WAVELENGTH / (2 * np.pi)
    slope = (
        slab_index(np.sqrt(6.26), 1.444, 4e-7, WAVELENGTH)
        - slab_index(np.sqrt(6.24), 1.444, 4e-7, WAVELENGTH)
    ) / 0.02
    assert mode.loss == pytest.approx(
        40 * np.pi / np.log(10) * slope * added / WAVELENGTH, rel=1e-3
    )


def circuit(mode):
    job = slab(6e-7, half=1.5e-6)
    del job["modes"]
    job["grid"] = {"min": [0, -1.5e-6, 0], "max": [1e-6, 1.5e-6, 0], "spacing": 5e-8}
    port = {"type": "mode", "min": [3e-7, -1, 0], "max": [3e-7, 1, 0], "direction": [1, 0, 0]}
    return job | {
        "ports": {"in": port | {"mode": mode}},
        "sources": [{"type": "port", "waveform": pulse(1.8e14, 2.1e14)}],
        "monitors": {
            "out": {
                "type": "mode",
                "min": [8e-7, -1, 0],
                "max": [8e-7, 1, 0],
                "modes": 4,
                "wavelengths": [WAVELENGTH],
            }
        },
    }


@pytest.mark.parametrize(("name", "number"), [("tm0", 1), ("TE1", 2)])
def test_a_port_launches_the_mode_that_it_names(tmp_path, name, number):
    found = datasets(output := run(tmp_path, circuit(name)))
    np.testing.assert_allclose(abs(found["out/forward"][0]) ** 2, np.eye(4)[number], atol=2e-3)
    assert f"mode: {name.upper()}" in (output / "resolved.yaml").read_text()


def test_the_command_lists_each_plane_of_a_job(tmp_path):
    printed = undula(
        "modes", save(tmp_path, circuit(0)), "--wavelength", "1.3 um", "--count", 2
    ).stdout
    rows = [line.split() for line in printed.splitlines()]
    assert [row[0] for row in rows if row[0].startswith("'")] == ["'in',", "'out',"]
    assert rows[2][2:6] == ["1.3", "um", "0", "TE0"]
    assert float(rows[2][6]) == pytest.approx(slab_index(2.5, 1.444, 6e-7, 1.3e-6), rel=0.001)


def test_a_dielectric_slab_is_no_transmission_line(tmp_path):
    job = circuit(0) | {"monitors": {"s": {"type": "s_parameters", "wavelengths": [WAVELENGTH]}}}
    found = datasets(output := run(tmp_path, job))
    assert "s/line_impedance" not in found
    _, real, imaginary = np.loadtxt(output / "touchstone/s.s1p", comments=["!", "#"])
    assert abs(complex(real, imaginary)) < 0.01


def test_a_microstrip_has_the_impedance_and_the_index_of_hammerstads_formulas():
    job = slab(index=4.4**0.5) | {"background": "vacuum", "boundaries": {"z_min": "pec"}}
    job["grid"] = {"min": [0, -8e-3, 0], "max": [0, 8e-3, 8e-3], "spacing": "auto"}
    strip = {"min": [-1, -7.5e-4, 8e-4], "max": [1, 7.5e-4, 8e-4], "material": "pec"}
    job["geometry"] = [layer("core", 0, 8e-4), {"shape": "box"} | strip]
    job["modes"] = {"frequencies": [1e9], "count": 1}
    line = package.Job(job).modes()["plane"].sel(mode="TEM0").squeeze()
    ratio = 1.5 / 0.8
    index = np.sqrt(2.7 + 1.7 / np.sqrt(1 + 12 / ratio))
    impedance = mu_0 * c / index / (ratio + 1.393 + 0.667 * np.log(ratio + 1.444))
    assert (line.effective_index, line.impedance) == pytest.approx((index, impedance), rel=0.015)


def test_a_check_solves_for_no_mode(tmp_path):
    assert "effective index" not in undula("check", save(tmp_path, circuit("TE7"))).stdout
    assert "has no TE7 at 195 THz, but only TE0, TM0, TE1, TM1" in refusal(
        tmp_path, circuit("TE7"), command="run"
    )


def test_a_narrow_plane_gets_a_warning(tmp_path):
    assert "TM0 still has" in undula("modes", save(tmp_path, slab(half=5e-7))).stderr


@pytest.mark.parametrize(
    ("job", "command", "change", "message"),
    [
        (slab(), "run", "modes.count=1", "nothing to run; use 'undula modes'"),
        (slab(), "modes", "modes=null", "no source to take a frequency from"),
        (slab(), "modes", "geometry=[]", "there is no guided mode here"),
        (slab(), "modes", "modes.bend_radius=1 um", "the centre would lie in the plane"),
        (slab(), "modes", "modes.bend_axis=y", "no effect without 'bend_radius'"),
        (
            slab(),
            "modes",
            "grid={min: [0, 0, 0], max: [1 um, 1 um, 1 um], spacing: 0.1 um}",
            "there is no plane",
        ),
        (circuit("TEM"), "check", "time.steps=9", "'TEM' names no mode"),
    ],
)
def test_what_has_no_modes_is_refused(tmp_path, job, command, change, message):
    assert message in refusal(tmp_path, job, change, command=command)


@pytest.mark.parametrize(("thickness", "half"), [(1, 2.5e-6), (1, 6e-6), (2e-8, 6e-6)])
def test_metal_in_glass_guides_a_plasmon(thickness, half):
    frequency, plasma, glass = 400e12, 2000e12, 1.444**2
    metal = 1 - (plasma / frequency) ** 2
    wavenumber = 2 * np.pi * frequency / c

    def mismatch(index):
        inside, outside = np.sqrt(index**2 - metal), np.sqrt(index**2 - glass)
        return inside / metal + outside / glass * np.tanh(inside * wavenumber * thickness / 2)

    job = slab(half=half) | {"modes": {"frequencies": [frequency]}}
    job["grid"]["spacing"] = 2e-9
    job["materials"]["core"] = {"poles": [{"type": "drude", "frequency": plasma, "damping": 1e9}]}
    job["geometry"][0] |= {"min": [-1, -thickness, -1], "max": [1, 0, 1]}
    found = package.Job(job).modes()["plane"].effective_index[0, 0]
    assert found == pytest.approx(brentq(mismatch, 1.445, 3), rel=1e-3)
