"""Anisotropic rock, against exact solutions; and that no such rock or layer lets waves grow."""

import numpy as np
import pytest
from scipy.signal import hilbert

import undula
from exact_rock import acoustic_arrival, acoustic_speed, force_in_rock, matrix_of, turn
from rock_jobs import SHALE, WATER, misfit, probe, results_of, shot, traces

VELOCITY = ["vx", "vy", "vz"]
FORCE = np.array([0.48, 0.6, 0.64])
TILTED = SHALE | {"tilt": 35, "azimuth": 50}
FRACTURED = {
    "density": 2400,
    "stiffness": (
        2.4e9
        * (
            np.diag([9, 9.84, 5.94, 2, 1.6, 2.18])
            + np.pad([[0, 3.6, 2.25], [3.6, 0, 2.4], [2.25, 2.4, 0]], (0, 3))
        )
    ).tolist(),
}
SOFT = {"vp": 2000, "density": 2100}


@pytest.mark.parametrize(
    ("rock", "axes", "order"),
    [
        (SHALE, (0, 2), 4),
        (SHALE | {"epsilon": 0.05, "delta": 0.2}, (1, 2), 8),
        (SHALE | {"tilt": 90}, (0, 1), 4),
        (SHALE | {"qp": 20, "qs": 20}, (0, 2), 4),
        (TILTED, (0, 2), 4),
        (TILTED, (1, 2), 8),
        (TILTED | {"qp": 20, "qs": 20}, (0, 1), 4),
        (TILTED, (2,), 4),
        (FRACTURED, (0, 2), 4),
        (FRACTURED | {"tilt": -60, "azimuth": 20}, (0, 2), 6),
    ],
)
def test_a_force_has_its_exact_waves(rock, axes, order):
    extends = np.isin(range(3), axes)
    source, offset = extends * [104.0, 91, 97], extends * [310.0, -60, 240]
    job = shot(rock, extends * [500, 200, 400], 10, source, 5, 0.9)
    job["grid"]["order"] = order
    got = results_of(job | {"monitors": {"rx": probe(VELOCITY, source + offset)}})["rx"]
    wanted = force_in_rock(rock, FORCE, offset, got.time.values, 5, axes)
    assert misfit(traces(got)[:, 0], wanted) < 0.01


def test_tilted_rock_has_its_exact_waves_in_three_dimensions():
    source, offset = np.array([54.0, 51, 47]), np.array([150.0, 110, 130])
    job = shot(TILTED, [240, 200, 220], 20, source, 5, 0.7)
    got = results_of(job | {"monitors": {"rx": probe(VELOCITY, source + offset)}})["rx"]
    wanted = force_in_rock(TILTED, FORCE, offset, got.time.values, 5, (0, 1, 2))
    assert misfit(traces(got)[:, 0], wanted) < 0.015


def test_a_matrix_or_a_model_gives_what_thomsens_parameters_do():
    job = shot(TILTED, [300, 0, 200], 10, [104, 0, 97], 8, 0.3, time={"steps": 200, "step": 1.2e-3})
    job |= {"monitors": {"rx": probe(VELOCITY, [220, 0, 150])}}
    wanted = traces(results_of(job)["rx"])
    angles = {"file": np.full((3, 4), np.radians(35)), "unit": "rad"}
    for rock in (
        {"density": 2300, "stiffness": matrix_of(TILTED)},
        TILTED | {"tilt": angles, "epsilon": np.full((5, 2), 0.25)},
    ):
        got = results_of(job | {"materials": {"rock": rock}})["rx"]
        assert misfit(traces(got), wanted) < 1e-4


@pytest.mark.parametrize(("tilt", "heading"), [(0, 0), (35, 35), (90, 90), (-55, 35)])
def test_p_waves_along_and_across_the_axis_have_their_own_q(tilt, heading):
    path = turn(heading)[:, 2]
    source = np.array([50.0, 0, 50])
    spectra = []
    for loss in ({}, {"qp": 60, "qs": 30}):
        rock = SHALE | {"tilt": tilt} | loss
        job = shot(rock, 2 * source + 1000 * path, 10, source, 12, 0.55, path)
        got = results_of(job | {"monitors": {"rx": probe(VELOCITY, source + 1000 * path)}})["rx"]
        spectra.append(
            abs(np.exp(24j * np.pi * got.time.values) @ traces(got)[:, 0] @ path)
            * float(got.time[1])
        )
    speed = 3000 if tilt == heading else 3000 * np.sqrt(1 + 2 * SHALE["epsilon"])
    wanted = np.pi * 12 * 1000 / (speed * 60)
    assert misfit(np.log(spectra[0] / spectra[1]), wanted) < (0.03 if tilt == heading else 0.06)


@pytest.mark.parametrize("rock", [SHALE, FRACTURED], ids=["shale", "fractured"])
@pytest.mark.parametrize("tilt", [35, 90])
def test_the_losses_turn_with_the_rock(rock, tilt):
    middle, offset = np.array([404.0, 0, 397]), np.array([240.0, 0, 300])
    got = []
    for angle in (tilt, 0):
        turned = turn(angle)
        lossy = rock | {"qp": 16, "qs": 8} | ({"tilt": angle} if angle else {})
        job = shot(lossy, [800, 0, 800], 10, middle, 5, 0.9, turned @ FORCE)
        job["monitors"] = {"rx": probe(VELOCITY, middle + turned @ offset, every="4 ms")}
        got.append(traces(results_of(job)["rx"]) @ turned)
    assert misfit(*got) < 0.003


@pytest.mark.parametrize(("spacing", "width"), [(10, 0), (4, 0), (1, 0), (2, 16)])
def test_a_plane_wave_leaves_tilted_rock_however_fine_the_cells_are(spacing, width):
    got = []
    for room in (0, 4000):
        job = shot(TILTED, [width, 0, 400 + 2 * room], spacing, [0, 0, 200 + room], 10, 2)
        job["boundaries"] = {"x": "periodic"} if width else {}
        job["monitors"] = {"rx": probe(VELOCITY, [0, 0, 300 + room], every="4 ms")}
        got.append(traces(results_of(job)["rx"]))
    assert misfit(*got) < 0.005


def ground(rock, level=None, cells=1, **more):
    """A force under a free wall; or under vacuum, which then starts at a level."""
    job = shot(rock, [900, 0, 400], 8 / cells, [104, 0, 30 + (level or 0)], 5, 1.0, **more)
    job["monitors"] = {"rx": probe(VELOCITY, [800, 0, level or 0], every="4 ms")}
    if level is None:
        return job | {"boundaries": {"z_min": "free"}}
    return job | {"geometry": [{"shape": "terrain", "height": level, "material": "vacuum"}]}


@pytest.mark.parametrize("rock", [SHALE | {"qp": 40, "qs": 25}, TILTED], ids=["upright", "tilted"])
def test_free_surfaces_converge_to_one_answer(rock):
    wanted = traces(results_of(ground(rock, cells=2))["rx"])
    for level in (None, 40, 42.4, 44):
        assert misfit(traces(results_of(ground(rock, level))["rx"]), wanted) < 0.02


def test_a_tilted_surface_is_as_a_tilted_axis():
    slope, force = 20, np.array([0.0, 0, 1])
    turned, middle, on_wall = turn(slope), np.array([500.0, 0, 250]), np.array([500.0, 0, 0])
    source, receiver = np.array([-200.0, 0, 30]), np.array([200.0, 0, 0])
    flat = shot(SHALE | {"tilt": -slope}, [1000, 0, 300], 6, source + on_wall, 6, 0.62, force)
    flat["boundaries"] = {"z_min": "free"}
    flat["monitors"] = {"rx": probe(VELOCITY, receiver + on_wall, every="4 ms")}
    sloping = shot(SHALE, [1000, 0, 500], 6, middle + turned @ source, 6, 0.62, turned @ force)
    heights = 250 - np.tan(np.radians(slope)) * np.array([-500, 500])
    sloping["geometry"] = [{"shape": "terrain", "height": heights, "material": "vacuum"}]
    sloping["monitors"] = {"rx": probe(VELOCITY, middle + turned @ receiver, every="4 ms")}
    got, wanted = (traces(results_of(job)["rx"]) for job in (sloping, flat))
    assert misfit(got @ turned, wanted) < 0.03


def random_rock(random, is_solid):
    rock = {"vp": random.uniform(1800, 4000), "density": random.uniform(1500, 2800)}
    rock |= {"epsilon": random.uniform(0, 0.3), "delta": random.uniform(-0.1, 0.25)}
    rock |= {"tilt": random.uniform(-90, 90), "azimuth": random.uniform(0, 180)}
    if is_solid:
        rock |= {"vs": rock["vp"] * random.uniform(0.52, 0.58), "gamma": random.uniform(0, 0.05)}
        rock["delta"] = min(rock["delta"], rock["epsilon"] + 0.12)
    return rock


@pytest.mark.filterwarnings("ignore::undula.RunWarning")
@pytest.mark.parametrize("is_solid", [False, True], ids=["acoustic", "elastic"])
@pytest.mark.parametrize("walls", ["open", "closed", "shore"])
def test_a_patchwork_of_rocks_does_not_grow(walls, is_solid):
    random = np.random.default_rng(1)
    job = shot(
        random_rock(random, is_solid), [200, 0, 160], 10, [93, 0, 108], 25, 1, time={"steps": 9000}
    )
    job["geometry"] = []
    for name in "abcdef":
        job["materials"][name] = random_rock(random, is_solid)
        centre = (random.uniform(0, 1, 3) * [200, 0, 160]).tolist()
        job["geometry"].append(
            {"shape": "sphere", "center": centre, "radius": 50, "material": name}
        )
    if walls == "closed":
        job["boundaries"] = {"x_min": "free", "z_min": "free", "x_max": "rigid", "z_max": "free"}
    if walls == "shore":
        job["materials"]["sea"] = WATER | ({"vs": 0} if is_solid else {})
        for material, low, high in (("sea", 20, 80), ("vacuum", 10, 40)):
            heights = random.uniform(low, high, 4)
            job["geometry"].append({"shape": "terrain", "height": heights, "material": material})
    fields = VELOCITY if is_solid else ["p"]
    places = random.uniform([0, 0, 80], [200, 0, 160], (12, 3))
    got = traces(results_of(job | {"monitors": {"rx": probe(fields, *places)}})["rx"])
    first, *_, before, last = (np.linalg.norm(part) for part in np.array_split(got, 6))
    assert last < (1.1 * first if walls == "closed" else max(before, 1e-4 * first))


@pytest.mark.filterwarnings("ignore::undula.RunWarning")
@pytest.mark.parametrize("loss", [{}, {"qp": 20, "qs": 10}], ids=["lossless", "lossy"])
def test_tilted_fibres_beside_soft_ground_and_vacuum_do_not_grow(loss):
    fibres = np.diag([14.0, 14, 160, 7, 7, 3.5])
    fibres[:3, :3] += [[0, 7, 6], [7, 0, 6], [6, 6, 0]]
    rock = {"density": 1600, "stiffness": 1e9 * fibres, "tilt": 45, "azimuth": 30} | loss
    job = shot(rock, [200, 0, 160], 10, [93, 0, 108], 25, 1, time={"steps": 20000})
    job["materials"]["soft"] = {"vp": 1500, "vs": 600, "density": 1700}
    job["boundaries"] = {"all": "free"}
    job["geometry"] = [
        {"shape": "sphere", "center": [130, 0, 100], "radius": 35, "material": "soft"},
        {"shape": "terrain", "height": np.array([12, 47, 23, 38]), "material": "vacuum"},
    ]
    job["monitors"] = {"rx": probe(VELOCITY, [125, 0, 95], [50, 0, 60], [150, 0, 140])}
    first, second, *_, last = map(np.linalg.norm, np.array_split(traces(results_of(job)["rx"]), 4))
    assert last < 1.2 * max(first, second)


@pytest.mark.parametrize(
    ("rock", "size"),
    [
        (SOFT | {"epsilon": 0.25, "delta": 0.05}, [1000, 0, 1000]),
        (SOFT | {"epsilon": 0.25, "delta": 0.05, "tilt": 35}, [1000, 0, 1000]),
        (SOFT | {"epsilon": 0.05, "delta": 0.25, "tilt": 60, "azimuth": 40}, [0, 1000, 1000]),
        (SOFT | {"epsilon": -0.1, "delta": -0.2, "tilt": 20}, [0, 0, 1000]),
    ],
)
def test_sound_in_rock_is_one_wave_that_arrives_on_time(rock, size):
    source = np.array(size) / 2 + np.sign(size) * 3.3
    angles = np.radians(np.arange(0, 180, 20)) if size[0] or size[1] else np.array([0, np.pi])
    offsets = (
        450 * np.column_stack([np.sin(angles), np.sin(angles), np.cos(angles)]) * np.sign(size)
    )
    job = shot(rock, size, 10, source, 15, 1.2)
    got = results_of(job | {"monitors": {"rx": probe("p", *(source + offsets), every="0.25 ms")}})[
        "rx"
    ]
    if len(offsets) == 2:
        # Along one axis the wave is plane, and it goes at the phase speed.
        rock = rock | {"vp": acoustic_speed(rock, np.radians(20)), "epsilon": 0, "delta": 0}
    for trace, offset in zip(got.p.values.T, offsets, strict=True):
        arrival = acoustic_arrival(rock, offset)
        envelope = abs(hilbert(trace))
        assert misfit(got.time.values[envelope.argmax()] - 0.1, arrival) < 0.003
        # What follows is the wake of a line source, and the echo of the layers.
        assert abs(trace[got.time > arrival + 0.3]).max() < 0.01 * envelope.max()


def test_elliptic_sound_is_that_of_a_stretched_grid():
    across = np.sqrt(1.5)
    jobs = []
    for rock, stretch in ((SOFT | {"epsilon": 0.25, "delta": 0.25}, across), (SOFT, 1)):
        job = shot(rock | {"qp": 30}, [400 * stretch, 0, 300], 8, [100 * stretch, 0, 42], 15, 0.5)
        job["boundaries"] = {"z_min": "free"}
        job["monitors"] = {"rx": probe(["p", "vx", "vz"], [350 * stretch, 0, 150], every="2 ms")}
        jobs.append(traces(results_of(job)["rx"])[:, 0])
    got, wanted = jobs
    for field, factor in enumerate([across, 1, across]):
        assert misfit(factor * got[:, field], wanted[:, field]) < 0.01


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epsilon": 25}, r"materials\.rock\.epsilon.*from -0\.45 to 2"),
        ({"delta": 1.5}, r"materials\.rock\.delta: no solid has"),
        ({"delta": np.array([[0, 0], [0, 1.5]])}, r"no solid has .* at \(100 m, 0 m, 100 m\)"),
        ({"vs": 0}, "a fluid has no anisotropy"),
        ({"azimuth": 30}, "add 'tilt'"),
        (FRACTURED, "remove 'vp'"),
    ],
)
def test_impossible_rock_is_refused(change, message):
    with pytest.raises(undula.InputError, match=message):
        results_of(shot(SHALE | change, [100, 0, 100], 10, [50, 0, 50], 5, 0.1))


@pytest.mark.parametrize(
    ("rock", "more", "message"),
    [
        ({"density": 2400, "stiffness": np.triu(FRACTURED["stiffness"])}, {}, "c12 and c21 differ"),
        ({"density": 2400, "stiffness": np.array(FRACTURED["stiffness"]) / 1e9}, {}, "25 GPa"),
        ({"density": 2400, "stiffness": np.ones((6, 6))}, {}, "would take no work"),
        (SOFT | {"tilt": 20}, {}, "no effect in an isotropic material"),
        (SOFT | {"delta": 0.6}, {}, "no single front"),
        (SOFT | {"epsilon": 0.1, "b_over_a": 5}, {}, "both nonlinear and anisotropic"),
        (SHALE, {"monitors": {"all": {"type": "energy"}}}, "no 'energy'"),
        (TILTED, {"gradient": {"of": "rx/p", "by": ["materials.rock.vp"]}}, "the rock is tilted"),
        (
            SOFT | {"epsilon": 0.1},
            {
                "monitors": {"rx": probe(["vx"], [20, 0, 20])},
                "gradient": {"of": "rx/vx", "by": ["materials.rock.vp"]},
            },
            "only p has one",
        ),
    ],
)
def test_what_cannot_work_is_refused(rock, more, message):
    job = shot(rock, [100, 0, 100], 10, [50, 0, 50], 5, 0.1)
    with pytest.raises(undula.InputError, match=message):
        results_of(job | {"monitors": {"rx": probe("p", [20, 0, 20])}} | more)
