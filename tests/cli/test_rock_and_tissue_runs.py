"""Anisotropy, harmonics and their monitors give the same bits however they are split or resumed."""

import numpy as np
import pytest

from program import assert_same_bits, datasets, has_gpu, run
from rock_jobs import SHALE, WATER, probe, shot

PLACES = [[13.2, 8.4, 22.6], [29.5, 15.9, 9.4], [15, 8, 13]]
FACE = {"position": [15, 8, 14], "direction": [1, 0, 2], "diameter": 3}
SOME = {"min": [3, 0, 12.5], "max": [30, 16, 12.5], "stride": 2}


def scene(folder, name):
    """Every kind of face, a body, and but for the upright rock, a terrain."""
    is_solid = name in ("upright", "tilted")
    rock, body = {
        "upright": (SHALE | {"qp": 40, "qs": 30}, SHALE | {"tilt": 90, "vp": 2800}),
        "tilted": (SHALE | {"tilt": 35, "azimuth": 50, "qp": 40, "qs": 30}, WATER | {"vs": 0}),
        "sound": (
            WATER | {"epsilon": 0.2, "delta": 0.05, "tilt": 35, "azimuth": 50, "qp": 40},
            WATER,
        ),
        "loud": (WATER | {"b_over_a": 5, "qp": 40}, WATER | {"density": 1400}),
        "light": (WATER, WATER | {"vp": 1600}),
    }[name]
    job = shot(rock, [30, 16, 26], 1, [14.5, 8.2, 13.1], 300, 1, time={"steps": 45, "step": 1e-4})
    job["sources"][0] |= {"amplitude": 1e8}
    job["sources"][0]["waveform"]["delay"] = 1e-3
    job["boundaries"] = {"y": "periodic", "z_max": "free", "x_max": "rigid", "absorbing_cells": 4}
    job["materials"]["body"] = body
    job["geometry"] = [
        {"shape": "sphere", "center": [20, 3, 19], "radius": 5.4, "material": "body"}
    ]
    random = np.random.default_rng(0)
    if name in ("tilted", "sound", "loud"):
        np.save(folder / "ground.npy", random.uniform(4, 7, (1, 4)))
        job["geometry"].append(
            {"shape": "terrain", "height": {"file": "ground.npy"}, "material": "vacuum"}
        )
    if name in ("light", "loud"):
        np.save(folder / "light.npy", random.uniform(0, 1e7, (4, 3, 5)))
        job["initial"] = {"p": {"file": "light.npy"}}
    fields = ["ux", "exz", "p"] if is_solid else ["p"] if name == "light" else ["p", "vx"]
    job["monitors"] = {
        "rx": probe(fields, *PLACES),
        "frames": {"type": "snapshot", "fields": fields, "every": 22} | SOME,
        "lowest": {"type": "peak_negative", "fields": fields} | SOME,
        "ear": {"type": "transducer", "every": "0.15 ms"} | FACE,
    }
    if is_solid:
        job["monitors"]["das"] = {"type": "fibre", "path": PLACES, "gauge_length": 6}
    if "qp" in rock and not is_solid:
        job["monitors"] |= {
            "flow": {"type": "intensity"} | SOME,
            "heat": {"type": "heating"} | SOME,
        }
    return job | {"checkpoint": {}}


NAMES = ["upright", "tilted", "sound", "loud", "light"]


@pytest.mark.parametrize("name", NAMES)
def test_a_run_resumed_on_other_ranks_has_the_same_bits(tmp_path, name):
    job = scene(tmp_path, name)
    job["boundaries"]["x_min"] = "free"
    job["grid"]["spacing"] = [1, 2, 1]
    wanted = datasets(run(tmp_path, job, "--steps-per-pass", 1, name="whole"))
    run(tmp_path, job, "--set", "time.steps=20", ranks=3)
    assert_same_bits(datasets(run(tmp_path, job, "--resume", ranks=2)), wanted)


@pytest.mark.skipif(not has_gpu(), reason="there is no GPU")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("order", "precision", "flat"),
    [(4, "single", False), (8, "double", False), (4, "single", True)],
)
def test_a_gpu_gives_the_bits_of_the_cpu(tmp_path, name, order, precision, flat):
    job = scene(tmp_path, name) | {"precision": precision}
    job["grid"]["order"] = order
    if flat:
        job["grid"] |= {"min": [0, 8, 0], "max": [30, 8, 26]}
        job["sources"][0]["position"][1] = 8
        job["boundaries"].pop("y")
        job["monitors"] = {key: job["monitors"][key] for key in ("frames", "lowest", "ear")}
        job.pop("initial", None)
        np.save(tmp_path / "ground.npy", np.linspace(4, 7, 4))
    wanted = datasets(run(tmp_path, job, name="cpu"))
    assert_same_bits(datasets(run(tmp_path, job, backend="auto")), wanted)
