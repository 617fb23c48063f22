"""Small acoustic and elastic jobs, and ways to run them."""

import numpy as np

import undula

INF = float("inf")
SHALE = {"vp": 3000, "vs": 1600, "density": 2300, "epsilon": 0.25, "delta": 0.1, "gamma": 0.15}
WATER = {"vp": 1500, "density": 1000}


def results_of(config):
    return undula.Job(config, "cpu").run()


def misfit(got, wanted):
    return float(np.linalg.norm(np.subtract(got, wanted)) / np.linalg.norm(wanted))


def probe(fields, *positions, **more):
    return {
        "type": "probe",
        "fields": list(fields),
        "positions": np.array(positions).tolist(),
    } | more


def traces(monitor):
    """By time, point and field."""
    return np.stack([field.values for field in monitor.data_vars.values()], -1)


def shot(rock, size, spacing, position, frequency, duration, force=(0.48, 0.6, 0.64), **more):
    """A force in a solid, or else a source of pressure."""
    source = {"type": "point", "position": list(map(float, position))}
    source |= {"waveform": {"type": "ricker", "frequency": frequency}}
    is_solid = "vs" in rock or "stiffness" in rock
    return {
        "physics": "elastic" if is_solid else "acoustic",
        "grid": {"min": [0, 0, 0], "max": list(map(float, size)), "spacing": spacing},
        "time": {"duration": duration},
        "materials": {"rock": rock},
        "background": "rock",
        "sources": [source | ({"direction": list(map(float, force))} if is_solid else {})],
    } | more


def tone(tissue, length, amplitude, cells, travel=None, waveform=None):
    """A plane wave of 1 MHz along z, with so many cells in its length."""
    source = {"type": "piston", "position": [0, 0, 0], "direction": [0, 0, 1], "diameter": 1}
    source |= {"amplitude": amplitude, "waveform": waveform or {"type": "sine", "frequency": 1e6}}
    return {
        "physics": "acoustic",
        "grid": {"min": [0, 0, 0], "max": [0, 0, length], "spacing": tissue["vp"] / 1e6 / cells},
        "time": {"duration": (travel or length) / tissue["vp"] + 12e-6},
        "boundaries": {"z_min": "rigid"},
        "materials": {"tissue": tissue},
        "sources": [source],
    }
