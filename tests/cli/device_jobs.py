"""Small jobs with resonances, emitters, layers and guides."""

import math

import numpy as np

from program import assert_same_bits, datasets, run, save, undula

LOW, HIGH = [-math.inf] * 3, [math.inf] * 3


def pulse(low, high):
    return {"type": "pulse", "band": [low, high]}


def dipole(position, direction, waveform, **more):
    return {
        "type": "point",
        "position": position,
        "direction": direction,
        "waveform": waveform,
    } | more


def layer(material, bottom, top):
    return {
        "shape": "box",
        "min": [*LOW[:2], bottom],
        "max": [*HIGH[:2], top],
        "material": material,
    }


def disk_job(e_along_axis=True, cells=30):
    """A disk of radius 1 um and index 2, which rings from 220 to 300 THz."""
    field = "Ez" if e_along_axis else "Hz"
    current = "electric" if e_along_axis else "magnetic"
    return {
        "physics": "maxwell",
        "grid": {"min": [-1.8e-6, -1.8e-6, 0], "max": [1.8e-6, 1.8e-6, 0], "spacing": 1e-6 / cells},
        "time": {"duration": 2.5e-13},
        "materials": {"disk": {"index": 2}},
        "geometry": [
            {"shape": "cylinder", "center": [0, 0, 0], "radius": 1e-6, "material": "disk"}
        ],
        "sources": [dipole([0.85e-6, 0, 0], [0, 0, 1], pulse(2.2e14, 3e14), current=current)],
        "monitors": {
            "modes": {
                "type": "resonances",
                "fields": [field],
                "positions": [[-0.85e-6, 0, 0], [0, 0.8e-6, 0]],
            }
        },
    }


def mirror_job(direction, height=8.3e-3):
    return {
        "physics": "maxwell",
        "grid": {"min": [-6e-3, -6e-3, 0], "max": [6e-3, 6e-3, 14e-3], "spacing": 1e-3},
        "boundaries": {"z_min": "pec"},
        "sources": [dipole([0.3e-3, 0.6e-3, height], direction, pulse(5e9, 13e9))],
        "monitors": {"out": {"type": "emission", "frequencies": [6e9, 9e9, 12e9]}},
    }


def lit_layers(degrees=30.0, s_polarized=True, azimuth=None):
    """A film on glass under a plane wave from above; in 3D if it has an azimuth."""
    tilt, turn = np.radians(degrees), np.radians(azimuth or 0)
    level, aside = (
        np.array([np.cos(turn), np.sin(turn), 0]),
        np.array([-np.sin(turn), np.cos(turn), 0]),
    )
    direction = np.sin(tilt) * level - [0, 0, np.cos(tilt)]
    depth = 0 if azimuth is None else 2e-7
    return {
        "physics": "maxwell",
        "grid": {
            "min": [-3e-7, -1.5 * depth, -4e-7],
            "max": [3e-7, 1.5 * depth, 4e-7],
            "spacing": 1e-8 if azimuth is None else 2.5e-8,
        },
        "time": {"duration": 4e-14},
        "materials": {"glass": {"index": 1.5}, "film": {"index": 2}},
        "geometry": [layer("glass", -math.inf, -0.87e-7), layer("film", -0.87e-7, 0.13e-7)],
        "sources": [
            {
                "type": "plane_wave",
                "min": [-2e-7, -depth or -math.inf, -3e-7],
                "max": [2e-7, depth or math.inf, 3e-7],
                "direction": direction.tolist(),
                "polarization": (aside if s_polarized else np.cross(aside, direction)).tolist(),
                "waveform": pulse(3e14, 6e14),
            }
        ],
        "monitors": {"map": {"type": "peak", "fields": ["Ex", "Ey", "Ez"], "every": 4}},
    }


def busy_device():
    """All of them at once, in 2D."""
    job = lit_layers(s_polarized=False)
    job["grid"]["spacing"] = 2e-8
    job["time"] = {"steps": 1500}
    job["geometry"].append(
        {"shape": "sphere", "center": [0, 0, 1e-7], "radius": 1.2e-7, "material": "film"}
    )
    job["monitors"]["far"] = {
        "type": "far_field",
        "min": [-2.6e-7, 0, -3.6e-7],
        "max": [2.6e-7, 0, 3.6e-7],
        "frequencies": [4e14, 5e14],
        "phi": [0, 50, 230],
    }
    return job


def emitting_disk():
    job = disk_job(e_along_axis=False, cells=12)
    job["sources"].append(
        dipole([0.1e-6, -0.7e-6, 0], [1, 2, 0], pulse(2e14, 3e14), amplitude=0.01)
    )
    job["monitors"]["out"] = {"type": "emission", "frequencies": [2.4e14, 2.7e14]}
    job["time"] = {"steps": 2500}
    return job


def assert_same_when_split_and_resumed(folder, job):
    """It is stopped at half of its steps."""
    whole = datasets(run(folder, job, name="whole"))
    half = {"time": {"steps": job["time"]["steps"] // 2 + 1}, "checkpoint": {}}
    run(folder, job | half, name="parts")
    run(folder, job | {"checkpoint": {}}, "--resume", name="parts", ranks=3)
    assert_same_bits(datasets(folder / "parts"), whole)


def refusal(folder, job, *changes, command="check"):
    flags = [word for change in changes for word in ("--set", change)]
    return undula(command, save(folder, job), *flags, status=2).stderr
