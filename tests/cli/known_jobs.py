"""Jobs whose answers are known. Each gives its config, a dataset's name, and that one's error."""

import math

import numpy as np
from scipy.constants import c, mu_0
from scipy.special import hankel1

from device_jobs import HIGH, LOW, dipole, disk_job, layer, mirror_job, pulse
from exact_devices import dipole_over_mirror, disk_resonance, layers_response, rod_scattering_width
from exact_optics import library_permittivity


def misfit(got, wanted):
    return float(np.linalg.norm(got - wanted) / np.linalg.norm(wanted))


def film(thickness=3.3e-7, material=None):
    material = material or {"index": 3}
    frequencies = np.linspace(3.5e14, 5.5e14, 9)
    job = {
        "physics": "maxwell",
        "grid": {"min": [0, 0, -4e-7], "max": [0, 0, 8e-7], "spacing": 1e-8},
        "materials": {"film": material},
        "geometry": [layer("film", 0, thickness)],
        "sources": [
            {
                "type": "plane_wave",
                "min": [*LOW[:2], -2e-7],
                "max": HIGH,
                "direction": [0, 0, 1],
                "polarization": [1, 0, 0],
                "waveform": pulse(3e14, 6e14),
            }
        ],
        "monitors": {
            "out": {
                "type": "flux",
                "min": [0, 0, 7e-7],
                "max": [0, 0, 7e-7],
                "frequencies": frequencies.tolist(),
            }
        },
    }
    permittivities = permittivity_of(material, frequencies)
    wanted = [
        abs(layers_response([1, each, 1], [thickness], f, 0, True)[1]) ** 2
        for each, f in zip(permittivities, frequencies, strict=True)
    ]
    return (
        job,
        "out/power",
        lambda found: misfit(found["out/power"] * 2 * mu_0 * c, np.array(wanted)),
    )


def permittivity_of(material, frequencies):
    if "library" in material:
        return library_permittivity(material["library"], frequencies)
    return np.full(len(frequencies), material["index"] ** 2)


def rod(radius=2.1e-7, material=None, e_along_axis=True):
    material = material or {"index": 2}
    frequencies = np.linspace(3.5e14, 5.5e14, 9)

    def square(half):
        return {"min": [-half, -half, 0], "max": [half, half, 0]}

    lit = {"direction": [1, 0, 0], "polarization": [0, 0, 1] if e_along_axis else [0, 1, 0]}
    job = {
        "physics": "maxwell",
        "grid": square(2 * radius) | {"spacing": radius / 10},
        "materials": {"rod": material},
        "geometry": [
            {"shape": "cylinder", "center": [0, 0, 0], "radius": radius, "material": "rod"}
        ],
        "sources": [
            {"type": "plane_wave", "waveform": pulse(3e14, 6e14)} | square(1.4 * radius) | lit
        ],
        "monitors": {
            "out": {"type": "flux", "frequencies": frequencies.tolist()} | square(1.7 * radius)
        },
    }
    wanted = [
        rod_scattering_width(np.sqrt(each + 0j), k * radius, e_along_axis) / k
        for each, k in zip(
            permittivity_of(material, frequencies), 2 * np.pi * frequencies / c, strict=True
        )
    ]
    return (
        job,
        "out/power",
        lambda found: misfit(found["out/power"] * 2 * mu_0 * c, np.array(wanted)),
    )


def disk(e_along_axis=True, figure="q"):
    job = disk_job(e_along_axis, cells=14)
    job["monitors"]["modes"]["band"] = [2.525e14, 2.6e14] if e_along_axis else [2.7e14, 2.85e14]
    size = disk_resonance(2, 8, 5.3 if e_along_axis else 5.7, e_along_axis)
    wanted = {"q": -size.real / (2 * size.imag), "frequency": size.real * c / (2e-6 * np.pi)}[
        figure
    ]
    return (
        job,
        f"modes/{figure}",
        lambda found: misfit(found[f"modes/{figure}"][found["modes/amplitude"].argmax()], wanted),
    )


def mirror(height=8.3e-3):
    def error(found):
        return misfit(
            found["out/purcell"],
            dipole_over_mirror(4 * np.pi * found["out/frequency"] / c * height, False),
        )

    return mirror_job([1, 0, 0], height), "out/purcell", error


def line_source(physics="maxwell", distance=3.0, order=None):
    """A Ricker wavelet in 2D, so many of its peak wavelengths away."""
    speed = c if physics == "maxwell" else 1500
    field = "Ez" if physics == "maxwell" else "p"
    source = dipole([0, 0, 0], [0, 0, 1], {"type": "ricker", "frequency": speed})
    job = {
        "physics": physics,
        "grid": {
            "min": [-0.6, -0.6, 0],
            "max": [0.6 + distance, 0.6 + distance / 2, 0],
            "spacing": 0.04 if (order or 2) == 2 else 0.12,
        },
        "time": {"duration": (distance + 3.5) / speed},
        "sources": [source],
        "monitors": {
            "rx": {
                "type": "probe",
                "fields": [field],
                "every": f"{0.075 / speed} s",
                "positions": [[distance * math.cos(0.3), distance * math.sin(0.3), 0]],
            }
        },
    }
    if physics == "acoustic":
        del source["direction"]
        job["grid"]["order"] = order
        job["materials"] = {"water": {"vp": speed}}

    def error(found):
        f = np.arange(1, 600) / 100
        spectrum = (
            2
            / np.sqrt(np.pi)
            * f**2
            * np.exp(-(f**2) + 3j * np.pi * f)
            * hankel1(0, 2 * np.pi * f * distance)
        )
        spectrum *= -2 * np.pi * f * mu_0 * c / 4 if physics == "maxwell" else 0.25j
        wanted = (
            2 / 100 * (np.exp(-2j * np.pi * np.outer(found["rx/time"] * speed, f)) @ spectrum).real
        )
        return misfit(found[f"rx/{field}"][:, 0], wanted)

    return job, f"rx/{field}", error
