"""Runs the built program as a user would. CTest says where it and the MPI launcher are."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import yaml

ROOT = Path(__file__).parent.parent.parent
UNDULA = os.environ.get("UNDULA", str(ROOT / "build" / "bin" / "undula"))
SUMMED_OVER_RANKS = re.compile(
    r".*power|.*gain|(for|back)ward.*|E_.*|directivity|cross_section|efficiency|s|impedance"
)


def launcher(ranks):
    return [os.environ.get("MPIEXEC", "mpiexec"), "-n", str(ranks)] if ranks > 1 else []


def command(*arguments, ranks=1):
    return [*launcher(ranks), UNDULA, *map(str, arguments)]


def run_python(script, folder, ranks):
    # Under mpi4py an error on one rank ends them all.
    launch = [*launcher(ranks), sys.executable, "-m", "mpi4py", "-c", script]
    subprocess.run(launch, cwd=folder, check=True, timeout=120)


def undula(*arguments, ranks=1, status=0, **options):
    done = subprocess.run(
        command(*arguments, ranks=ranks),
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
        **options,
    )
    assert status in (None, done.returncode), done.stderr
    return done


def has_gpu():
    return "gpu device 0" in undula("info").stdout


def save(folder, config, name="case.yaml"):
    path = folder / name
    path.write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
    return path


def run(folder, config, *flags, name="out", ranks=1, backend="cpu"):
    path = save(folder, config)
    undula("run", path, "-o", folder / name, "--backend", backend, *flags, ranks=ranks)
    return folder / name


def stop_at_once(config, output, *flags, ranks=1):
    """Resumes a run, which has time for only its first pass."""
    undula(
        "run",
        config,
        "-o",
        output,
        "--resume",
        "--max-walltime",
        "1ms",
        *flags,
        ranks=ranks,
        status=75,
    )


@contextmanager
def running(config, *flags, until, ranks=1):
    """Gives the launcher and the last rank's process id once a file is there; then kills it."""
    launch = command("run", config, "--backend", "cpu", *flags, ranks=ranks)
    with subprocess.Popen(launch, stderr=subprocess.PIPE, text=True) as launcher:
        try:
            deadline = time.monotonic() + 120
            while not until.exists():
                assert launcher.poll() is None, launcher.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.002)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text()
            yield launcher, max(map(int, children.split())) if ranks > 1 else launcher.pid
        finally:
            launcher.terminate() if ranks > 1 else launcher.kill()


def datasets(output):
    found = {}
    with h5py.File(output / "results.h5") as file:
        for group in file:
            found |= {f"{group}/{name}": dataset[...] for name, dataset in file[group].items()}
    return found


def summary(output):
    return json.loads((output / "summary.json").read_text())


def assert_same_bits(got, wanted):
    assert got.keys() == wanted.keys()
    for name, values in wanted.items():
        assert np.isfinite(values).all(), name
        if name.endswith("/energy"):
            np.testing.assert_allclose(got[name], values, rtol=1e-12)
        elif SUMMED_OVER_RANKS.fullmatch(name.split("/")[1]):
            np.testing.assert_allclose(
                got[name], values, atol=1e-11 * abs(values).max(), rtol=0, err_msg=name
            )
        else:
            assert got[name].shape == values.shape, name
            assert got[name].tobytes() == values.tobytes(), name


def awkward_job(steps=60):
    """Prime extents, every kind of face, and sources and probes on the likely seams."""
    pulse = {"type": "ricker", "frequency": 3e7}
    dipole = {"type": "point", "direction": [3, 1, 4], "waveform": pulse}
    sheet = {"type": "sheet", "min": [0, 0, 9.5], "max": [23, 17, 9.5], "direction": [1, 1, 0]}
    scattered = np.random.default_rng(0).uniform(0, 1, (1500, 3)) * [23, 17, 19]
    return {
        "physics": "maxwell",
        "grid": {"min": [0, 0, 0], "max": [23, 17, 19], "spacing": 1},
        "time": {"steps": steps},
        "boundaries": {"y": "periodic", "z_min": "pec", "z_max": "pmc", "absorbing_cells": 4},
        "materials": {"ball": {"permittivity": 5, "permeability": 2, "conductivity": 1e-4}},
        "geometry": [{"shape": "sphere", "center": [12, 3, 9], "radius": 6.4, "material": "ball"}],
        "sources": [
            dipole | {"position": [11.5, 8.5, 9.5]},
            dipole | {"position": [11.2, 0.1, 19], "current": "magnetic", "amplitude": 300},
            sheet | {"amplitude": 0.01, "waveform": pulse},
        ],
        "monitors": {
            "rx": {
                "type": "probe",
                "fields": ["Ex", "Hy"],
                "positions": [[11, 8, 9], [23, 17, 19], *scattered.tolist()],
                "offsets": {"Hy": [0, 0, 0]},
            },
            "all": {"type": "snapshot", "fields": ["Ez", "Hx"], "every": 20},
            "cut": {
                "type": "snapshot",
                "fields": ["Ey"],
                "min": [2, 0, 4.3],
                "max": [30, 17, 4.3],
                "stride": [3, 2, 1],
                "every": 7,
            },
            "total": {"type": "energy"},
        },
    }


def job_for_passes():
    """The same, without what would end every pass, and with a map that samples inside them."""
    job = awkward_job(steps=61)
    job["monitors"]["total"]["every"] = 19
    job["monitors"]["peak"] = {
        "type": "peak",
        "fields": ["Hz"],
        "min": [9, 0, 8],
        "max": [14, 17, 11],
    }
    return job


def mechanical_job(physics):
    source = {
        "type": "point",
        "position": [17.5, 18.2, 3.1],
        "waveform": {"type": "ricker", "frequency": 300},
    }
    solid = physics == "elastic"
    fields = ["vx", "szz"] if solid else ["p"]
    return {
        "physics": physics,
        "grid": {"min": [0, 0, 0], "max": [47, 37, 46], "spacing": 1},
        # The default step would follow from the length of the run, for the snapshots.
        "time": {"steps": 75, "step": 2.5e-4},
        "boundaries": {"y": "periodic", "z_min": "free", "x_max": "rigid", "absorbing_cells": 5},
        "materials": {"rock": {"vp": 1500, "density": 1000} | ({"vs": 800} if solid else {})},
        "background": "rock",
        "sources": [source | ({"direction": [1, 2, 3]} if solid else {})],
        "monitors": {
            "rx": {
                "type": "probe",
                "fields": fields,
                "positions": [[13.2, 18.4, 22.6], [46.5, 36.9, 0.4]],
            },
            "all": {"type": "snapshot", "fields": fields, "every": 25},
        },
    }


def thick_job(physics):
    """Its parts have an interior beside their borders. One seam is periodic."""
    job = job_for_passes() if physics == "maxwell" else mechanical_job(physics)
    job["grid"]["max"] = [70, 110, 90]
    job["time"]["steps"] = 41
    source = job["sources"][0]
    places = [[33.5, 55.2, 44.1], [69, 109.6, 30.5], [2, 43, 58.7]]
    job["sources"] = [source | {"position": place} for place in places]
    job["monitors"]["rx"]["positions"] = places
    job["monitors"]["all"]["every"] = 41
    return job


def busy_job(physics):
    """Everything that has a state. "pressure" is acoustic in its second-order form."""
    if physics == "maxwell":
        job = awkward_job(steps=75)
        del job["monitors"]["rx"]["positions"][40:]
    else:
        job = mechanical_job("acoustic" if physics == "pressure" else physics)
    if physics in ("acoustic", "elastic"):
        job["materials"]["rock"] |= {"qp": 30} | ({"qs": 20} if physics == "elastic" else {})
        job["monitors"]["total"] = {"type": "energy"}
    fields = {"fields": job["monitors"]["rx"]["fields"]}
    # More than one rank writes; but with a wide stencil so many would end every pass.
    count = 1100 if physics == "maxwell" else 9
    points = fields | {"line": {"from": [1, 2, 3], "to": [22, 16, 18], "count": count}}
    frequencies = {"frequencies": [2e7, 3e7] if physics == "maxwell" else [200, 300]}
    job["monitors"] |= {
        "slow": {"type": "probe", "every": "2.1 ns" if physics == "maxwell" else "0.4 ms"} | points,
        "spectra": {"type": "dft"} | points | frequencies,
        "plane": {"type": "dft", "min": [0, 0, 7], "max": [99, 99, 7]} | fields | frequencies,
        "loudest": {"type": "peak", "stride": 3, "min": [9, 9, 0], "max": [22, 22, 5]} | fields,
        "mean": {"type": "rms", "stride": 2, "every": 4} | fields,
    }
    return job
