"""The examples of modes, resonators and substrates give the numbers that their READMEs promise."""

import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.constants import c
from scipy.linalg import eigh
from scipy.special import j1

import undula as package
from exact_devices import disk_resonance
from program import ROOT, undula

EXAMPLES = ROOT / "examples"


def results_of(config, output):
    assert undula("run", EXAMPLES / config, "-o", output).stderr == ""
    return package.open_results(output)


def test_the_strip_has_its_three_modes_and_their_pictures(tmp_path):
    done = undula("modes", EXAMPLES / "silicon_strip/strip.yaml", "-o", tmp_path)
    assert done.stderr == ""
    modes = package.open_modes(tmp_path)["plane"].isel(frequency=0)
    assert list(modes.mode) == ["TE0", "TM0", "TE1"]
    assert modes.effective_index[0] == pytest.approx(2.44965, rel=0.005)
    assert modes.group_index[0] == pytest.approx(4.18, abs=0.01)
    assert {path.name for path in tmp_path.glob("*.png")} == {
        f"plane_{name}.png" for name in modes.mode.values
    }


def bands_by_plane_waves(phases):
    """Of rods of radius 0.2 and permittivity 8.9, in units of c / a."""
    orders = np.stack(np.meshgrid(range(-8, 9), range(-8, 9)), axis=-1).reshape(-1, 2)
    apart = 2 * np.pi * 0.2 * np.linalg.norm(orders[:, None] - orders, axis=-1) + 1e-12
    permittivity = np.eye(len(orders)) + 7.9 * np.pi * 0.04 * 2 * j1(apart) / apart
    squares = np.diag(((orders + np.array(phases) / 360) ** 2).sum(axis=1))
    return np.sqrt(eigh(squares, permittivity, eigvals_only=True))


def test_the_crystal_has_the_bands_of_a_plane_wave_expansion(tmp_path):
    at_m, at_x = bands_by_plane_waves([180, 180]), bands_by_plane_waves([180, 0])
    with results_of("photonic_crystal/crystal.yaml", tmp_path / "out") as results:
        # The second and the third are degenerate.
        np.testing.assert_allclose(
            results["bands"].frequency[:3] * 1e-6 / c, at_m[[0, 1, 3]], 0.003
        )
    script = [sys.executable, EXAMPLES / "photonic_crystal/band_diagram.py", "1"]
    printed = subprocess.run(
        script, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    gap = [float(each) for each in re.findall(r"\d\.\d+", printed)]
    assert gap == pytest.approx([at_m[0], at_x[1]], rel=0.002)
    assert (tmp_path / "bands.png").exists()


def test_the_dipole_emits_most_at_a_mode_of_the_disk(tmp_path):
    size = disk_resonance(2, 8, 5.3)
    with results_of("microdisk/disk.yaml", tmp_path) as results:
        mode = results["gallery"].isel(mode=int(np.argmax(results["gallery"].q.values)))
        assert mode.frequency == pytest.approx(size.real * c / (2e-6 * np.pi), rel=0.001)
        assert mode.q == pytest.approx(-size.real / (2 * size.imag), rel=0.015)
        purcell = results["dipole"].purcell
        assert purcell.idxmax() == pytest.approx(float(mode.frequency), abs=0.13e12)
        assert purcell.max() == pytest.approx(10.6, abs=0.1)
    assert "dipole_emission.png" in undula("report", tmp_path).stdout


def test_all_that_the_particle_scatters_is_in_its_pattern(tmp_path):
    with results_of("particle_on_glass/particle.yaml", tmp_path) as results:
        pattern = results["far"].directivity
        np.testing.assert_allclose(pattern.mean("phi"), 1, rtol=0.005)
        assert pattern[1, 180:].sum() / pattern[1].sum() == pytest.approx(0.96, abs=0.01)
