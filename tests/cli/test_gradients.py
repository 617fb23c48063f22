"""Gradients, against differences of the program's own results."""

import numpy as np
import pytest
import xarray as xr

import undula
from gradient_jobs import CASES, DENSITY, PERMITTIVITY, VP, earth, micro, pixels, rough
from program import has_gpu

pytestmark = pytest.mark.filterwarnings("ignore::undula.RunWarning")


def array_of(parameter):
    return np.asarray(parameter["file"] if isinstance(parameter, dict) else parameter, float)


def dataset(results, name):
    monitor, variable = name.split("/")
    return results[monitor][variable].values


def random_weights(results, names):
    random = np.random.default_rng(1)
    weights = {}
    for name in names:
        values = dataset(results, name)
        real, imaginary = random.normal(size=(2, *values.shape)) / abs(values).max()
        weights[name] = real + 1j * imaginary if np.iscomplexobj(values) else real
    return weights


def objective(job, parameters, weights, key, values):
    changed = parameters[key] | {"file": values} if isinstance(parameters[key], dict) else values
    results = job.run(parameters | {key: changed})
    return sum(np.vdot(each, dataset(results, name)).real for name, each in weights.items())


def direction_for(key, values):
    direction = (values if values.any() else 0.1) * np.random.default_rng(2).normal(
        size=values.shape
    )
    if key.startswith("materials") and values.ndim > 0:
        direction.flat[-1] = 0
    return direction


def gradient_of(config, parameters, names, backend="cpu"):
    job = undula.Job(config, backend)
    results, back = job.vjp(parameters)
    weights = random_weights(results, names)
    return job, weights, back(weights)


def test_a_polygon_has_the_slope_of_the_results_by_each_vertex():
    config, parameters, names = CASES["prism"]
    job, weights, gradient = gradient_of(config, parameters, names)
    key = "geometry.0.vertices"
    corners = array_of(parameters[key])
    step = 2e-14
    slopes = [
        objective(job, parameters, weights, key, corners + move)
        - objective(job, parameters, weights, key, corners - move)
        for move in step * np.eye(corners.size).reshape(-1, *corners.shape)
    ]
    assert_close(gradient, {key: np.reshape(slopes, corners.shape) / (2 * step)}, 1e-3)


@pytest.mark.parametrize("name", [name for name in CASES if name != "prism"])
def test_a_gradient_is_the_slope_of_the_results(name):
    config, parameters, names = CASES[name]
    job, weights, gradient = gradient_of(config, parameters, names)
    is_of_traces = next(iter(config["monitors"].values()))["type"] == "probe"
    for key, parameter in parameters.items():
        values = array_of(parameter)
        step = 1e-7 * direction_for(key, values)
        above, below = (
            objective(job, parameters, weights, key, values + way) for way in (step, -step)
        )
        assert gradient[key].shape == values.shape
        assert np.sum(gradient[key] * step) == pytest.approx(
            (above - below) / 2, rel=1e-3 if is_of_traces else 1e-2, abs=0
        ), key


@pytest.mark.parametrize("name", ["pressure", "solid", "traces", "directed fluid, walls"])
def test_what_a_gradient_leaves_of_a_change_is_of_second_order(name):
    config, parameters, names = CASES[name]
    job, weights, gradient = gradient_of(config, parameters, names)
    key = next(iter(parameters))
    values = array_of(parameters[key])
    start = objective(job, parameters, weights, key, values)
    steps = [size * direction_for(key, values) for size in (2e-3, 1e-3, 5e-4)]
    left = [
        objective(job, parameters, weights, key, values + step)
        - start
        - np.sum(gradient[key] * step)
        for step in steps
    ]
    assert np.divide(left[:-1], left[1:]) == pytest.approx(4, rel=0.1)


def assert_close(gradient, wanted, tolerance):
    for key, values in wanted.items():
        assert np.linalg.norm(gradient[key] - values) <= tolerance * np.linalg.norm(values), key


@pytest.mark.parametrize("name", ["pressure", "lossy solid", "network", "poles", "directed fluid"])
def test_single_precision_is_close_to_double(name):
    config, parameters, names = CASES[name]
    single = gradient_of(config | {"precision": "single"}, parameters, names)[2]
    assert_close(single, gradient_of(config, parameters, names)[2], 1e-3)


@pytest.mark.skipif(not has_gpu(), reason="there is no GPU")
@pytest.mark.parametrize("name", CASES)
def test_a_gpu_gives_the_gradient_of_the_cpu(name):
    config, parameters, names = CASES[name]
    config = config | {"precision": "single"}
    if config["physics"] != "maxwell":
        config["survey"] = {"positions": [[x, 0, 17] for x in (13, 33, 63)]}
    on_gpu = gradient_of(config, parameters, names, "auto")[2]
    assert_close(on_gpu, gradient_of(config, parameters, names)[2], 1e-5)


def test_a_run_that_ends_by_itself_has_the_gradient_of_its_length():
    config, parameters, names = CASES["network"]
    ending = config | {"time": {"until_decayed": 1e-4}}
    job, _, gradient = gradient_of(ending, parameters, names)
    fixed = config | {"time": {"steps": job.run(parameters).summary["steps"]}}
    assert_close(gradient, gradient_of(fixed, parameters, names)[2], 1e-6)


def test_a_mirror_leaves_the_gradient_of_a_symmetric_job_alone():
    config, _, names = CASES["poles"]
    half = rough(3, (4, 7), spread=0.3)
    parameters = {PERMITTIVITY: pixels(np.concatenate([half, half[::-1]]))}
    source = config["sources"][0] | {"position": micro(-0.62, 0, 0), "direction": [0, 0, 1]}
    config = config | {"sources": [source]}
    folded = gradient_of(config | {"symmetry": {"y": "pmc"}}, parameters, names)[2]
    assert_close(folded, gradient_of(config, parameters, names)[2], 1e-4)


def test_a_gradient_has_the_order_and_the_unit_of_its_array():
    vp = rough(2500)
    plain = gradient_of(earth(), {VP: vp}, ["rx/p"])[2][VP]
    coordinates = {"x": np.linspace(180, 0, 9), "z": np.linspace(0, 120, 7)}
    turned = xr.DataArray(vp.T[::-1] / 1000, coordinates, attrs={"units": "km/s"})
    assert_close(gradient_of(earth(), {VP: turned}, ["rx/p"])[2], {VP: 1000 * plain.T[::-1]}, 1e-6)


def test_a_uniform_density_has_a_gradient():
    density = np.full((5, 4), 2000.0)
    job, weights, gradient = gradient_of(earth(), {DENSITY: density}, ["rx/p"])
    step = 1e-6 * direction_for(DENSITY, density)
    above, below = (
        objective(job, {DENSITY: density}, weights, DENSITY, density + way) for way in (step, -step)
    )
    assert np.sum(gradient[DENSITY] * step) == pytest.approx((above - below) / 2, rel=1e-3)
