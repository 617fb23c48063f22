"""After `Job.vjp` a job waits with its fields, so that the gradient need not step them again."""

import warnings
from unittest import mock

import numpy as np
import pytest

import undula
from gradient_jobs import CASES, VP, earth, rough
from test_gradients import assert_close, dataset, random_weights

pytestmark = pytest.mark.filterwarnings("ignore::undula.RunWarning")

SURVEY = earth(survey={"positions": [[x, 0, 17] for x in (13, 33, 63)]})
JOBS = {name: CASES[name] for name in ("lossy solid", "network", "directed fluid", "prism")} | {
    "survey": (SURVEY, {VP: rough(2500)}, ["rx/p"]),
    "no duration": (CASES["network"][0] | {"time": {}}, *CASES["network"][1:]),
}


def counting_runs(job):
    return mock.patch.object(job, "_run_in_memory", wraps=job._run_in_memory)


@pytest.mark.parametrize("name", JOBS)
def test_going_on_from_a_pause_gives_what_a_new_run_does(name):
    config, parameters, names = JOBS[name]
    job = undula.Job(config)
    results, back = job.vjp(parameters)
    weights = random_weights(results, names)
    with counting_runs(job) as runs:
        first = back(weights)
        assert runs.call_count == 0
        assert_close(first, back(weights), 1e-12)
        assert runs.call_count == 1
    assert np.array_equal(dataset(results, names[0]), dataset(job.run(parameters), names[0]))


def test_each_of_two_runs_keeps_its_own_gradient():
    job = undula.Job(SURVEY)
    models = [{VP: rough(2500, seed=seed)} for seed in (1, 2)]
    weights = random_weights(job.run(models[0]), ["rx/p"])
    wanted = [job.pullback(model)(weights) for model in models]
    for order in ([0, 1], [1, 0]):
        backs = [job.vjp(model)[1] for model in models]
        for n in order:
            assert_close(backs[n](weights), wanted[n], 1e-12)


def test_a_run_that_raises_at_its_end_is_not_taken_for_the_one_before():
    job = undula.Job(earth(time={"duration": 0.9, "step": 1e-3, "until_decayed": 1e-2}))
    results, back = job.vjp({VP: 3000.0})
    weights = random_weights(results, ["rx/p"])
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*before it had decayed")
        with pytest.raises(undula.RunWarning):
            job.vjp({VP: 2000.0}, {"time.duration": 0.13})
    assert_close(back(weights), job.pullback({VP: 3000.0})(weights), 1e-12)


def test_weights_that_are_refused_lose_nothing():
    job = undula.Job(SURVEY)
    results, back = job.vjp({VP: rough(2500)})
    weights = random_weights(results, ["rx/p"])
    with counting_runs(job) as runs:
        with pytest.raises(undula.InputError, match="rx/p"):
            back({"rx/p": weights["rx/p"][:, 1:]})
        gradient = back(weights)
        assert runs.call_count == 0
    assert_close(gradient, back(weights), 1e-12)


def test_a_key_without_a_gradient_is_refused_before_the_run():
    with pytest.raises(undula.InputError, match=r"grid\.spacing: a gradient is taken by"):
        undula.Job(SURVEY).vjp({"grid.spacing": 10.0})
