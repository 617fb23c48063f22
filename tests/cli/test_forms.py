"""A job's answer does not depend on the form of the equations that it happens to get."""

import numpy as np

import known_jobs as known
from gradient_jobs import solid
from program import datasets, run


def test_sound_at_order_2_does_not_echo_from_the_layers(tmp_path):
    job, _, error_in = known.line_source("acoustic", 2, 2)
    assert error_in(datasets(run(tmp_path, job, "--set", "grid.spacing=0.0133"))) < 0.005


def test_a_lossy_model_is_the_same_held_dense_or_in_packs(tmp_path):
    job = solid()
    for name, top, bottom in (
        ("vp", 2300, 2700),
        ("vs", 1300, 1500),
        ("qp", 30, 90),
        ("qs", 15, 50),
    ):
        np.save(tmp_path / f"{name}.npy", np.linspace([top] * 2, [bottom] * 2, 13))
        job["materials"]["earth"][name] = {"file": f"{name}.npy"}
    # Any shape makes the medium packed.
    shape = {"shape": "sphere", "center": [90, 0, 60], "radius": 20, "material": "earth"}
    dense = datasets(run(tmp_path, job, name="dense"))["rx/vz"]
    packed = datasets(run(tmp_path, job | {"geometry": [shape]}, name="packed"))["rx/vz"]
    assert 0 < known.misfit(dense, packed) < 1e-3
