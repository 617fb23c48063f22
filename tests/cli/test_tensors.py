"""The arrays of other libraries, which a job reads and returns where they lie."""

import json
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import undula
from gradient_jobs import CASES, DENSITY, VP, VS, earth, rough, solid
from program import has_gpu, run_python
from test_gradients import array_of, assert_close, dataset, gradient_of

pytestmark = pytest.mark.filterwarnings("ignore::undula.RunWarning")


class PlainArray:
    """Of no library that a job knows. It lies on the host, the device of a job on the CPU."""

    def __init__(self, values):
        self.values = np.array(values, order="C")

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


class ElsewhereArray(PlainArray):
    """Says that it lies on another GPU, and gives its values only for the host."""

    def __dlpack_device__(self):
        return 2, 99

    def __dlpack__(self, **options):
        assert options["dl_device"] == (1, 0)
        return self.values.__dlpack__(**options)


HOST_LIBRARIES = {"plain": PlainArray, "elsewhere": ElsewhereArray}


def maker_of(name):
    return HOST_LIBRARIES.get(name) or pytest.importorskip(name).asarray


def library_of(name):
    """What makes one of its arrays, and the back end that goes with those."""
    if name == "cupy" and not has_gpu():
        pytest.skip("there is no GPU")
    device = {"device": "cuda"} if name == "torch" and has_gpu() else {}
    return partial(maker_of(name), **device), "cpu" if name in HOST_LIBRARIES else "auto"


def as_numpy(array):
    return np.asarray(array.tolist())


def with_arrays(parameters, make):
    def moved(value):
        if isinstance(value, dict):
            return value | {"file": moved(value["file"])}
        return make(np.asarray(value, np.float32)) if np.ndim(value) > 0 else value

    return {key: moved(value) for key, value in parameters.items()}


LIBRARIES = ["plain", "torch", "jax.numpy", "cupy"]
NAMES = ["pressure", "3D solid, walls", "survey of densities", "model and number", "sensing"]


@pytest.mark.parametrize("name", [*NAMES, "finer model", "lossy solid", "network"])
@pytest.mark.parametrize("library", [*LIBRARIES, "elsewhere"])
def test_tensors_give_what_numpy_does(library, name):
    make, backend = library_of(library)
    config, parameters, names = CASES[name]
    job, weights, _ = gradient_of(config, parameters, names, backend)
    weights = {
        key: each.astype("F" if np.iscomplexobj(each) else "f") for key, each in weights.items()
    }
    wanted, back = job.vjp(with_arrays(parameters, np.asarray))
    slopes = back(weights)

    results, back = job.vjp(with_arrays(parameters, make))
    gradient = back({key: make(each) for key, each in weights.items()})
    for each in names:
        assert np.array_equal(dataset(results, each), dataset(wanted, each))
    assert_close({key: as_numpy(each) for key, each in gradient.items()}, slopes, 1e-7)


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_results_and_the_gradient_lie_where_the_model_does(library):
    make, backend = library_of(library)
    job = undula.Job(earth(), backend)
    vp = make(rough(2500).astype(np.float32))
    results, back = job.vjp({VP: vp})
    traces = results.arrays()["rx/p"]
    gradient = back({"rx/p": traces})[VP]
    assert not isinstance(traces, np.ndarray)
    assert traces.__dlpack_device__() == gradient.__dlpack_device__() == job.device
    assert library == "plain" or type(gradient) is type(vp)
    assert tuple(gradient.shape) == (7, 9)

    wanted = dataset(job.run({VP: rough(2500).astype(np.float32)}), "rx/p")
    job.close()
    assert np.array_equal(dataset(pickle.loads(pickle.dumps(results)), "rx/p"), wanted)


@pytest.mark.parametrize("name", ["pressure", "survey of densities"])
@pytest.mark.parametrize("library", ["plain", "cupy"])
def test_every_rank_takes_tensors_and_gets_the_whole_gradient(tmp_path, library, name):
    # The ranks cannot look for a GPU themselves, since `undula info` answers only the first.
    backend = library_of(library)[1]
    script = f"""
from mpi4py import MPI
from test_tensors import CASES, as_numpy, maker_of, np, undula, with_arrays
config, parameters, names = CASES[{name!r}]
job = undula.Job(config, {backend!r}, comm=MPI.COMM_WORLD)
results, back = job.vjp(with_arrays(parameters, maker_of({library!r})))
assert results.summary["ranks"] == 2
gradient = back({{each: results.arrays()[each] for each in names}})
arrays = {{key: as_numpy(each) for key, each in gradient.items()}}
np.savez({str(tmp_path)!r} + f"/{{MPI.COMM_WORLD.rank}}", **arrays)
"""
    run_python(script, Path(__file__).parent, ranks=2)
    config, parameters, names = CASES[name]
    results, back = undula.Job(config, backend).vjp(parameters)
    wanted = back({each: dataset(results, each) for each in names})
    for rank in (0, 1):
        assert_close(np.load(tmp_path / f"{rank}.npz"), wanted, 1e-6)


@pytest.mark.parametrize("library", LIBRARIES)
def test_observed_data_may_be_a_tensor(library):
    make, backend = library_of(library)
    job = undula.Job(earth(survey={"positions": [[63, 0, 17], [120, 0, 80]]}), backend)
    observed = dataset(job.run(), "rx/p").astype(np.float32)
    observed[1, 40:, 2] = np.nan

    def gradient(data):
        asked = {"of": ["rx/p"], "observed": data, "by": [VP]}
        return job.run({VP: rough(2500), "gradient": asked})["gradient"]

    assert gradient(make(observed)).identical(gradient(observed))
    assert gradient([make(observed)]).identical(gradient(observed))
    observed[0, 3, 1] = -np.inf
    with pytest.raises(undula.InputError, match="holds an infinity"):
        gradient(make(observed))


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("key", "value"), [(VP, np.nan), (VP, np.inf), (DENSITY, -np.inf), (DENSITY, 0), (VS, 2390)]
)
def test_a_wrong_sample_of_a_tensor_is_named(library, key, value):
    make, backend = library_of(library)
    job = undula.Job(solid(), backend)
    models = {VP: rough(2500), VS: rough(1400), DENSITY: rough(2000)}
    models[key][2, 3] = value
    messages = []
    for maker in (np.asarray, make):
        with pytest.raises(undula.InputError) as caught:
            job.run(with_arrays(models, maker))
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def test_a_tensor_is_copied_and_painted_again_only_if_it_has_changed(tmp_path):
    vp = PlainArray(rough(2500))
    job = undula.Job(earth() | {"materials": {"earth": {"vp": vp}}}, "cpu")
    vp.values[3, 4] += 1
    first = job.run()
    assert "medium" in job.run({VP: PlainArray(rough(2500))}).summary["reused"]
    assert "medium" not in job.run({VP: vp}).summary["reused"]
    assert np.array_equal(dataset(job.run(output=tmp_path / "out"), "rx/p"), dataset(first, "rx/p"))


def test_shots_of_a_tensor_that_end_early_are_filled_with_nan():
    config = earth(survey={"positions": [[1000, 0, 17], [0, 0, 0]]}, time={"until_decayed": 1e-3})
    config["grid"]["max"] = [2000, 0, 600]
    job = undula.Job(config, "cpu")
    wanted = dataset(job.run({VP: rough(2500)}), "rx/p")
    assert np.isnan(wanted).any()
    np.testing.assert_array_equal(dataset(job.run({VP: PlainArray(rough(2500))}), "rx/p"), wanted)


def framework_case(name):
    """Its parameters are by the keys of bare arrays."""
    config, parameters, names = CASES[name]
    job, weights, wanted = gradient_of(config, parameters, names, "auto")
    keys = {key: f"{key}.file" if isinstance(parameters[key], dict) else key for key in parameters}
    arrays = {keys[key]: array_of(value) for key, value in parameters.items()}
    fixed = {key: value for key, value in parameters.items() if isinstance(value, dict)}
    return job, arrays, fixed, weights, {keys[key]: each for key, each in wanted.items()}


FRAMEWORK_CASES = ["network", "solid", "model and number"]


@pytest.mark.parametrize("name", FRAMEWORK_CASES)
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorch_differentiates_a_job(device, name):
    torch = pytest.importorskip("torch")
    from undula.torch import simulate

    if device == "cuda" and not has_gpu():
        pytest.skip("there is no GPU")
    job, arrays, fixed, weights, wanted = framework_case(name)
    tensors = {
        key: torch.tensor(array, requires_grad=True, device=device) for key, array in arrays.items()
    }
    results = simulate(job, tensors, fixed)
    terms = (
        torch.tensor(each, device=device).conj() * results[key] for key, each in weights.items()
    )
    sum(term.real.sum() for term in terms).backward()
    assert_close({key: each.grad.cpu().numpy() for key, each in tensors.items()}, wanted, 1e-9)


@pytest.mark.parametrize("name", FRAMEWORK_CASES)
@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("backend", ["cpu", "auto"])
def test_jax_differentiates_a_job(backend, compiled, name):
    jax = pytest.importorskip("jax")
    from undula.jax import simulate

    _, arrays, fixed, weights, wanted = framework_case(name)
    job = undula.Job(CASES[name][0], backend)

    def loss(parameters):
        results = simulate(job, parameters, fixed)
        return sum((each.conj() * results[key]).real.sum() for key, each in weights.items())

    slope = jax.jit(jax.grad(loss)) if compiled else jax.grad(loss)
    assert_close(jax.tree.map(np.asarray, slope(arrays)), wanted, 1e-4)


def test_pytorch_gives_the_values_that_its_views_stand_for():
    torch = pytest.importorskip("torch")
    config, parameters, names = CASES["tone"]
    job, weights, wanted = gradient_of(config, parameters, names, "auto")
    make = library_of("torch")[0]
    across = make(parameters[VP].T.copy()).requires_grad_()
    gradient = job.pullback({VP: across.T})({"rx/p": make(weights["rx/p"].conj()).conj()})
    assert_close({VP: as_numpy(gradient[VP])}, wanted, 1e-9)
    for dtype in (torch.float16, torch.bfloat16, torch.int32):
        vp = across.detach().T.to(dtype)
        assert job.run({VP: vp})["rx"].identical(job.run({VP: as_numpy(vp)})["rx"])


def test_pytorch_is_refused_a_second_derivative():
    torch = pytest.importorskip("torch")
    from undula.torch import simulate

    vp = torch.tensor(rough(2500), requires_grad=True)
    loss = simulate(undula.Job(earth()), {VP: vp, DENSITY: 1800.0})["rx/p"].sum()
    with pytest.raises(undula.InputError, match="no second derivatives"):
        torch.autograd.grad(loss, vp, create_graph=True)


def test_a_job_takes_an_array_that_compiled_jax_is_still_making_with_it():
    jax = pytest.importorskip("jax")
    from undula.jax import simulate

    job = undula.Job(earth())

    def loss(vp):
        return simulate(job, {VP: vp, DENSITY: 1800})["rx/p"].sum()

    delay = jax.jit(lambda vp, ones: vp + 0 * (ones @ ones).sum())
    step = jax.jit(lambda vp: vp - jax.grad(loss)(vp))
    for _ in range(3):
        vp = step(delay(rough(2500), np.ones((700, 700))))
        assert job.run({VP: vp})["rx"].identical(job.run({VP: np.asarray(vp)})["rx"])


@pytest.mark.skipif(not has_gpu(), reason="there is no GPU")
def test_little_passes_between_the_gpu_and_the_host(tmp_path):
    torch = pytest.importorskip("torch")
    from undula.torch import simulate

    config = earth(precision="single", time={"duration": 0.3, "step": 1.2e-3})
    config["grid"]["max"] = [40_000, 0, 40_000]
    line = {"from": [0, 0, 20], "to": [400, 0, 20], "count": 20_000}
    config["monitors"]["rx"] |= {"line": line, "every": "4 ms"}
    job = undula.Job(config)
    vp = (2000 + 500 * torch.rand(4001, 4001, device="cuda")).requires_grad_()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        traces = simulate(job, {VP: vp})["rx/p"]
        traces.square().sum().backward()
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    copies = [each["args"]["bytes"] for each in events if "Memcpy DtoH" in each["name"]]
    assert vp.grad.any()
    assert 0 < sum(copies) < traces.nbytes / 5 < vp.nbytes / 5
