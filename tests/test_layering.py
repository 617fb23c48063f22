"""Dependencies run one way. CMake holds linking to that; this holds the includes to it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BELOW_ENGINE = ["core", "numerics", "geometry", "physics", "backends", "parallel", "monitors"]
MAY_INCLUDE = {
    "solvers/core": [],
    "solvers/numerics": ["solvers/core"],
    "solvers/geometry": ["solvers/core"],
    "solvers/physics": ["solvers/core", "solvers/numerics", "solvers/geometry"],
    "solvers/backends": ["solvers/core", "solvers/numerics"],
    "solvers/parallel": ["solvers/core", "solvers/backends"],
    "solvers/monitors": [f"solvers/{name}" for name in BELOW_ENGINE],
    "solvers/setup": [f"solvers/{name}" for name in BELOW_ENGINE],
    "solvers/engine": [f"solvers/{name}" for name in BELOW_ENGINE],
    "solvers/gradient": [f"solvers/{name}" for name in [*BELOW_ENGINE, "engine"]],
    "io": ["solvers"],
    "job": ["io", "solvers"],
}


def sources(folder):
    found = [p for p in (ROOT / folder).rglob("*") if p.suffix in {".cpp", ".hpp", ".cu", ".cuh"}]
    assert found
    return found


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_what_lies_below_it(folder):
    for path in sources(folder):
        for header in re.findall(r'#include "(.+)"', path.read_text()):
            assert header.startswith((folder, *MAY_INCLUDE[folder])), f"{path} includes {header}"


def test_the_solvers_know_no_file_format():
    for path in sources("solvers"):
        assert not re.search(r"#include <(yaml|hdf5|H5|nlohmann)", path.read_text()), path


def test_one_header_names_the_gpu_runtime():
    naming = [
        path.name
        for folder in ("app", "io", "job", "solvers")
        for path in sources(folder)
        if re.search(r"\b(cuda|hip)[A-Z]\w+", path.read_text())
    ]
    assert naming == ["runtime.hpp"]
