"""The manual's configs and tutorials do what it says, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import h5py
import numpy as np
import pytest
import segyio
import yaml

from program import ROOT, UNDULA, run
from test_shapes import write_stl

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKS = [page for page in PAGES if "Save th" in page.read_text()]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def output_of(command, folder):
    path = os.pathsep.join([str(Path(UNDULA).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "UNDULA_PYTHON": sys.executable}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert not re.search(": warning: |RunWarning", done.stderr)
    return done.stdout


@pytest.mark.parametrize("page", WALKS, ids=lambda page: page.stem)
def test_a_tutorial_prints_the_numbers_in_its_comments(tmp_path, page):
    name = re.search(r"Save th\w+ as `(.*?)`", page.read_text())[1]
    (tmp_path / name).write_text(blocks(page, "yaml")[0])
    output_of(["bash", "-e", "-c", blocks(page, "sh")[-1]], tmp_path)
    assert (tmp_path / name).with_suffix(".out").joinpath("report", "index.html").exists()
    for script in blocks(page, "python"):
        # PyTorch is an extra, which the tests do not install.
        if "import torch" in script and not find_spec("torch"):
            continue
        printed = output_of([sys.executable, "-c", script], tmp_path).split()
        promised = re.findall(r"^print.*# \d+\.\d+", script, re.MULTILINE)
        for value, line in zip(printed, promised, strict=True):
            figure = line.split("# ")[-1]
            last_digit = 10.0 ** -len(figure.split(".")[1])
            assert float(value) == pytest.approx(float(figure), abs=0.6 * last_digit), line


def test_the_python_page_runs_after_the_readme(tmp_path):
    (tmp_path / "ball.yaml").write_text(blocks(ROOT / "README.md", "yaml")[0])
    output_of(["undula", "run", "ball.yaml"], tmp_path)
    printed = output_of(
        [sys.executable, "-c", "".join(blocks(ROOT / "docs" / "python.md", "python"))], tmp_path
    )
    assert "('geometry.0.radius', 'materials.glass.permittivity', 'time', 'point')" in printed
    assert "V/m" in printed


def job_around(size, cells, band, **more):
    """What an excerpt leaves out."""
    source = {"type": "point", "position": [0, 0, 0], "direction": [0, 0, 1]}
    return {
        "physics": "maxwell",
        "grid": {"min": [-size] * 3, "max": [size] * 3, "spacing": 2 * size / cells},
        "time": {"steps": 100},
        "sources": [source | {"waveform": {"type": "pulse", "band": band}}],
    } | more


RADIO = job_around(0.06, 30, [1e9, 4e9], materials={"board": {"index": 2}, "glass": {"index": 2}})
GAP = {"min": [0, 0, -5e-4], "max": [0, 0, 5e-4], "spacing": 1e-3}
LIGHT = job_around(1.5e-6, 30, [150e12, 250e12])
GUIDE = LIGHT | {
    "grid": {"min": [-2e-7, -1e-6, -8e-7], "max": [5.2e-6, 1e-6, 8e-7], "spacing": 1e-7},
    "materials": {"core": {"index": 2}},
    "geometry": [
        {"shape": "box", "min": [-1, -4e-7, -3e-7], "max": [1, 4e-7, 3e-7], "material": "core"}
    ],
}
MICROSTRIP = RADIO | {
    "grid": {"min": [-2e-3, -6e-3, 0], "max": [12e-3, 6e-3, 5e-3], "spacing": 5e-4},
    "boundaries": {"z_min": "pec"},
    "geometry": [
        {"shape": "box", "min": [-1, -1e-3, 1e-3], "max": [1, 1e-3, 1e-3], "material": "pec"}
    ],
    "sources": [{"type": "port", "waveform": {"type": "pulse", "band": [1e9, 4e9]}}],
}
EARTH = {
    "physics": "elastic",
    "grid": {"min": [0, 0, 0], "max": [499, 0, 173], "spacing": 1},
    "time": {"steps": 20},
}
HEAD = EARTH | {"physics": "acoustic", "grid": {"min": [0] * 3, "max": [9] * 3, "spacing": 1}}
SHOT = HEAD | {
    "materials": {"water": {"vp": 1500}},
    "sources": [
        {"type": "point", "position": [4, 4, 4], "waveform": {"type": "ricker", "frequency": 100}}
    ],
    "time": {"duration": 0.04},
    "monitors": {"rx": {"type": "probe", "fields": ["p"], "positions": [[1, 2, 3], [8, 7, 6]]}},
}
# paraview.md's excerpts need ParaView; test_paraview.py runs their like.
SURROUNDINGS = {
    "anisotropy": [{}],
    "antennas": [RADIO | {"grid": RADIO["grid"] | {"refine": {"feed": GAP}}}, RADIO],
    "checkpoints": [RADIO],
    "geometry": [RADIO, RADIO],
    "ground": [{}],
    "materials": [LIGHT, RADIO],
    "metal": [job_around(0.024, 60, [1e9, 4e9])],
    "models": [EARTH, HEAD],
    "photonics": [GUIDE, MICROSTRIP],
    "resonators": [{}, LIGHT],
    "run-length": [LIGHT],
    "scattering": [{}],
    "seismic-records": [{}],
    "setting-up": [{}],
    "surveys": [{}, SHOT],
    "ultrasound": [{}],
}
EXCERPTS = [
    pytest.param(text, around, id=page.stem)
    for page in PAGES
    if page not in WALKS and page.stem != "paraview"
    for text, around in zip(blocks(page, "yaml"), SURROUNDINGS.get(page.stem, []), strict=True)
]


def write_the_files_that_excerpts_name(folder):
    write_stl(folder / "radome.stl")
    segyio.tools.from_array2D(str(folder / "vp.sgy"), np.full((500, 174), 3, np.float32))
    with h5py.File(folder / "model.h5", "w") as file:
        file["vs"] = np.full((174, 500), 1500.0)
    np.full((500, 174), 2000, np.float32).tofile(folder / "rho.f32")
    np.save(folder / "scan.npy", np.arange(1000).reshape(10, 10, 10) // 500)


@pytest.mark.parametrize(("text", "around"), EXCERPTS)
def test_an_excerpt_runs(tmp_path, text, around):
    write_the_files_that_excerpts_name(tmp_path)
    if "shot.out" in text:
        run(tmp_path, around, name="shot.out")
    excerpt = yaml.safe_load(text)
    job = around | (excerpt if isinstance(excerpt, dict) else {"geometry": excerpt})
    assert (run(tmp_path, job) / "results.h5").exists()


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"
