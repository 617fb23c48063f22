"""Gathers as sources, and the gradients by waveforms, which are the transposes of linear maps."""

import numpy as np
import pytest

import undula
from gradient_jobs import CASES, VP, earth, micro, optics, rough, solid, walls
from program import has_gpu, run
from test_gradients import dataset, random_weights

pytestmark = pytest.mark.filterwarnings("ignore::undula.RunWarning")

SAMPLES = "sources.0.waveform.file"
MOMENT = {"type": "moment", "tensor": {"xx": 1e9, "xz": 4e8, "zz": -3e8}}


def ricker(periods):
    phase = (np.pi * (periods - 1.5)) ** 2
    return (1 - 2 * phase) * np.exp(-phase)


def sampled(job, frequency):
    """The job with its wavelet as an array, and that."""
    wavelet = ricker(np.arange(40) / 12)
    first = job["sources"][0]
    waveform = {"type": "file", "file": wavelet, "interval": 1 / (12 * frequency)}
    return job | {"sources": [first | {"waveform": waveform}, *job["sources"][1:]]}, wavelet


def lossy(job):
    job["materials"]["earth"] |= {"qp": 40} | ({"qs": 25} if job["physics"] == "elastic" else {})
    return job


def tilted(job):
    job["materials"]["earth"] |= {"epsilon": 0.2, "gamma": 0.1, "tilt": 35, "azimuth": 20}
    return job


def optical(current):
    source = {"type": "point", "position": micro(-0.62, 0.11, 0), "direction": [0, 1, 1]}
    monitor = CASES["traces"][0]["monitors"]["it"]
    return optics(source | {"current": current}, monitor, time={"duration": 50e-15})


PISTON = {"type": "piston", "direction": [0, 0, 1], "diameter": 40}
OPERATORS = {
    "pressure": (CASES["pressure"][0], 25),
    "in a layer": (earth(source={"position": [2, 0, 3]}), 25),
    "lossy fluid": (lossy(earth(**walls(z_min="free", x="periodic"))), 25),
    "directed fluid": (CASES["directed fluid"][0], 25),
    "piston": (earth(source=PISTON), 25),
    "force": (solid(**walls(z_min="free")), 12),
    "moment": (solid(source=MOMENT, fields=("sxx", "vx"), **walls(z_min="free")), 12),
    "lossy moment": (lossy(solid(source=MOMENT)), 12),
    "tilted moment": (tilted(lossy(solid(source=MOMENT, **walls(z_min="free")))), 12),
    "current": (optical("electric"), 2e14),
    "magnetic current": (optical("magnetic"), 2e14),
}


def both_products(config, wavelet, backend="cpu"):
    job = undula.Job(config, backend)
    name, monitor = next(iter(config["monitors"].items()))
    results, back = job.vjp({SAMPLES: wavelet})
    weights = random_weights(results, [f"{name}/{field}" for field in monitor["fields"]])
    noise = np.random.default_rng(3).normal(size=wavelet.shape)
    change = 1e-7 * noise * np.hanning(len(wavelet)).reshape(-1, *[1] * (wavelet.ndim - 1))
    moved = job.run({SAMPLES: wavelet + change})
    forward = sum(
        np.sum(each * (dataset(moved, key) - dataset(results, key)))
        for key, each in weights.items()
    )
    return forward, np.sum(back(weights)[SAMPLES] * change)


@pytest.mark.parametrize("name", OPERATORS)
def test_the_adjoint_is_the_transpose_of_the_map_from_a_waveform_to_traces(name):
    forward, backward = both_products(*sampled(*OPERATORS[name]))
    assert backward == pytest.approx(forward, rel=1e-3, abs=0)


@pytest.mark.skipif(not has_gpu(), reason="there is no GPU")
@pytest.mark.parametrize("name", ["in a layer", "lossy moment", "current"])
def test_a_gpu_has_that_transpose_too(name):
    forward, backward = both_products(*sampled(*OPERATORS[name]), "auto")
    assert backward == pytest.approx(forward, rel=1e-3, abs=0)


def test_a_survey_has_both_gradients_from_one_run():
    config, wavelet = sampled(earth(survey={"positions": [[40, 0, 20], [120, 0, 30]]}), 25)
    job = undula.Job(config)
    both = {SAMPLES: wavelet, VP: rough(2500)}
    weights = {"rx/p": job.run(both)["rx"]["p"].values}
    together = job.pullback(both)(weights)
    for key, values in both.items():
        alone = job.pullback({key: values}, both)(weights)[key]
        assert np.linalg.norm(together[key] - alone) < 1e-3 * np.linalg.norm(alone)
    # The traces are linear in the wavelet.
    assert together[SAMPLES] @ wavelet == pytest.approx(np.sum(weights["rx/p"] ** 2), rel=1e-4)


@pytest.fixture
def gather(tmp_path):
    """The job that recorded it, and its folder."""
    job = earth(time={"duration": 0.24})
    job["monitors"]["rx"] |= {"segy": True, "every": "2 ms"}
    return job, run(tmp_path, job)


@pytest.mark.parametrize(
    "waveform", [{"file": "gathers/rx_p.sgy"}, {"file": "results.h5", "dataset": "rx/p"}]
)
def test_a_gather_played_backwards_gives_its_energy_at_the_source(gather, waveform):
    job, folder = gather
    traces = undula.open_results(folder)["rx"]["p"].values
    played = waveform | {"type": "file", "file": folder / waveform["file"], "reversed": True}
    listener = {"type": "probe", "fields": ["p"], "positions": [[63, 0, 17]], "every": "2 ms"}
    back = job | {"sources": [{"type": "point", "waveform": played}], "monitors": {"at": listener}}
    heard = undula.Job(back).run()["at"]["p"][:, 0]
    # By reciprocity, sending the traces back is the transpose of recording them.
    product = ricker(25 * heard.time.values) @ heard.values[::-1]
    assert product == pytest.approx(np.sum(traces**2), rel=2e-3)


def test_each_trace_of_a_gather_has_its_gradient(tmp_path):
    (tmp_path / "points.csv").write_text("x,y,z\n63,0,17\n101,0,84\n20,0,50\n")
    config, wavelet = sampled(earth(), 25)
    traces = np.stack([wavelet, -0.5 * np.roll(wavelet, 2), 0.1 * wavelet], axis=1)
    waveform = config["sources"][0]["waveform"] | {"file": traces, "reversed": True}
    config["sources"] = [{"type": "point", "table": tmp_path / "points.csv", "waveform": waveform}]
    forward, backward = both_products(config, traces)
    assert backward == pytest.approx(forward, rel=1e-3, abs=0)


def test_a_waveform_that_is_a_formula_is_refused():
    asked = {"gradient": {"of": "rx/p", "by": "sources.0.waveform"}}
    with pytest.raises(undula.InputError, match="a waveform of the type 'file'"):
        undula.Job(earth() | asked)
