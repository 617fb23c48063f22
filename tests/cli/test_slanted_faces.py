"""Dielectric faces that follow no axis, against exact solutions."""

import numpy as np
import pytest
from scipy.constants import c, mu_0
from scipy.special import h1vp, hankel1, jv, jvp

import undula
from device_jobs import dipole, pulse
from exact_devices import ring_resonance
from exact_optics import mie_cross_sections

pytestmark = pytest.mark.filterwarnings("ignore::undula.RunWarning")
RADIUS = 1e-6


def rod(radius, material):
    return {"shape": "cylinder", "center": [0, 0, 0], "radius": radius, "material": material}


def errors_of_a_ring(spacing):
    """Of the frequency and the Q of a mode whose E lies in the plane. Its Q is 3,500."""
    wavenumber = ring_resonance(2.8, 0.8e-6, 1.2e-6, 8, 3.83e6)
    frequency = wavenumber.real * c / (2 * np.pi)
    band = [0.95 * frequency, 1.05 * frequency]
    job = {
        "physics": "maxwell",
        "grid": {"min": [-2.2e-6, -2.2e-6, 0], "max": [2.2e-6, 2.2e-6, 0], "spacing": spacing},
        "symmetry": {"y": "pec"},
        "time": {"duration": 90 / frequency},
        "materials": {"core": {"index": 2.8}},
        "geometry": [rod(1.2e-6, "core"), rod(0.8e-6, "vacuum")],
        "sources": [dipole([1.03e-6, 0, 0], [0, 1, 0], pulse(0.9 * frequency, 1.1 * frequency))],
        "monitors": {
            "m": {
                "type": "resonances",
                "fields": ["Hz"],
                "positions": [[-1.03e-6, 0, 0]],
                "band": band,
            }
        },
    }
    modes = undula.Job(job, "cpu").run()["m"]
    nearest = np.argmin(abs(modes.frequency.values - frequency))
    q = -wavenumber.real / (2 * wavenumber.imag)
    return modes.frequency.values[nearest] / frequency - 1, modes.q.values[nearest] / q - 1


@pytest.mark.parametrize(("spacing", "bounds"), [(50e-9, (0.002, 0.03)), (25e-9, (0.001, 0.02))])
def test_a_ring_has_its_frequency_and_its_q(spacing, bounds):
    assert np.all(np.abs(errors_of_a_ring(spacing)) < bounds)


def scattered_by(shape, material, sizes, cells, depth, duration):
    """The cross-section, for a wave along y whose E lies along x."""
    frequencies = np.asarray(sizes) * c / (2 * np.pi * RADIUS)

    def box(half):
        corner = RADIUS * half * np.array([1, 1, depth])
        return {"min": -corner, "max": corner}

    wave = {"type": "plane_wave", "direction": [0, 1, 0], "polarization": [1, 0, 0]}
    job = {
        "physics": "maxwell",
        "grid": box(2) | {"spacing": RADIUS / cells},
        "symmetry": {"x": "pec"} | ({"z": "pmc"} if depth else {}),
        "time": {"duration": duration * RADIUS / c},
        "materials": {"body": material},
        "geometry": [shape],
        "sources": [
            wave | box(1.25) | {"waveform": pulse(0.8 * frequencies[0], 1.2 * frequencies[-1])}
        ],
        "monitors": {"out": {"type": "flux", "frequencies": frequencies} | box(1.625)},
    }
    return undula.Job(job, "cpu").run()["out"].power.values * 2 * mu_0 * c


def test_a_ball_scatters_as_mie_says():
    sizes = np.arange(0.5, 3.01, 0.25)
    ball = {"shape": "sphere", "center": [0, 0, 0], "radius": RADIUS, "material": "body"}
    got = scattered_by(ball, {"index": 2}, sizes, 16, 1, 200)
    errors = abs(got / mie_cross_sections(2, sizes / RADIUS, RADIUS)[0] - 1)
    assert errors.mean() < 0.0055


def width_of_a_rod(index, size):
    """Its scattering width, for E across its axis."""
    n = np.arange(-6, 7)
    inside = jvp(n, index * size) / (index * jv(n, index * size))
    terms = (jvp(n, size) - inside * jv(n, size)) / (h1vp(n, size) - inside * hankel1(n, size))
    return 4 * RADIUS / size * np.sum(abs(terms) ** 2)


@pytest.mark.parametrize(("cells", "bound"), [(32, 0.0025), (64, 0.002)])
@pytest.mark.parametrize(
    "material",
    [
        {"permittivity": 2.25},
        {"permittivity": 11},
        {"permittivity": 6, "conductivity": 3e3},
        {"permittivity": 2, "poles": [{"type": "lorentz", "strength": 9, "frequency": 1e16}]},
    ],
)
def test_a_thin_rod_scatters_as_its_series_says(material, cells, bound):
    """The grid's dispersion is negligible here, so all the error is that of the face."""
    size = 0.4
    permittivity = material["permittivity"] + 9 * ("poles" in material)
    index = np.sqrt(permittivity + 1j * material.get("conductivity", 0) * mu_0 * c * RADIUS / size)
    widths = scattered_by(
        rod(RADIUS, "body"), material, [size / 2, size, 1.2 * size], cells, 0, 120
    )
    assert widths[1] == pytest.approx(width_of_a_rod(index, size), rel=bound, abs=0)


def purcell_in_a_rod(index, size, radius):
    """Of a radial line dipole, so far from the axis as a share of the rod's radius."""
    n = np.arange(-40, 41)
    outer, slope = hankel1(n, size), h1vp(n, size)
    returned = (hankel1(n, index * size) * slope - h1vp(n, index * size) * outer / index) / (
        jvp(n, index * size) * outer / index - jv(n, index * size) * slope
    )
    place = index * size * radius
    return 1 + 2 * np.sum(returned * (n * jv(n, place) / place) ** 2).real


@pytest.mark.parametrize("cells_deep", [1.5, 2.3, 3.5])
@pytest.mark.parametrize("degrees", [0, 12, 25, 45])
def test_a_dipole_just_inside_a_rod_has_its_purcell_factor(cells_deep, degrees):
    """The factor is about 0.03, so an error of 10% is 0.003 of the power in the open material."""
    size, cells, frequency = 1.216, 23, 1.216 * c / (2 * np.pi * RADIUS)
    way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    radius = 1 - cells_deep / cells
    corner = np.array([1.5, 1.5, 0]) * RADIUS
    job = {
        "physics": "maxwell",
        "grid": {"min": -corner, "max": corner, "spacing": RADIUS / cells},
        "materials": {"body": {"index": 3.4757}},
        "geometry": [rod(RADIUS, "body")],
        "sources": [dipole(radius * RADIUS * way, way, pulse(0.88 * frequency, 1.14 * frequency))],
        "monitors": {"dipole": {"type": "emission", "frequencies": [frequency]}},
    }
    purcell = undula.Job(job, "cpu").run()["dipole"].purcell.item()
    assert purcell == pytest.approx(purcell_in_a_rod(3.4757, size, radius), rel=0.1)


def test_a_flat_job_does_not_depend_on_how_far_a_shape_extends_out_of_its_plane():
    short, long = (
        scattered_by(rod(RADIUS, "body") | {"height": height}, {"index": 3}, [0.5, 1], 12, 0, 200)
        for height in (RADIUS / 10, 10 * RADIUS)
    )
    np.testing.assert_array_equal(short, long)


@pytest.mark.parametrize("permittivity", [1.01, 12, 1e4])
def test_slanted_faces_are_stable_at_the_default_step(permittivity):
    random = np.random.default_rng(0)
    rods = [
        rod(random.uniform(10, 30), name) | {"center": [*random.uniform(0, 80, 2), 0]}
        for name in ("dense", "vacuum", "middle") * 3
    ]
    job = {
        "physics": "maxwell",
        "grid": {"min": [0, 0, 0], "max": [80, 80, 0], "spacing": 1},
        "boundaries": {"x": "periodic", "y": "pec"},
        "time": {"steps": 20000},
        "materials": {"dense": {"permittivity": permittivity}, "middle": {"permittivity": 3}},
        "geometry": rods,
        "sources": [dipole([40.3, 41.2, 0], [1, 1, 0], {"type": "ricker", "frequency": 2e7})],
        "monitors": {"energy": {"type": "energy", "every": 1000}},
    }
    energy = undula.Job(job, "cpu").run()["energy"].energy.values[1:]
    np.testing.assert_allclose(energy, energy[0], rtol=1e-3)
