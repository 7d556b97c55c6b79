from dataclasses import replace

import numpy as np
import pytest

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.judging.judge import OUTCOMES, Judge
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running import batched, chunks
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.run import Breakdown, Outcome
from descentlab.mathematics.running.single import descend
from descentlab.tasks.pausable import finish


def compare(settings, count=10, spread=1.3):
    """Random starts and step sizes in one batch, each against its own single run. Returns the outcomes met."""
    experiment = Experiment.of({"steps": 80} | settings)
    surface, recipe, (left, right, bottom, top) = experiment.objective, experiment.recipe(), experiment.window
    random = np.random.default_rng(1)
    starts = random.uniform([left, bottom], [right, top], (count, 2)).T
    etas = recipe.eta * 10 ** random.uniform(-spread, spread, count)
    batch = replace(recipe, eta=etas)
    ends = finish(endings(surface, batch, starts))
    judged = finish(Judge(surface)(batch, ends))
    outcomes = set()
    for cell in range(count):
        run = finish(descend(surface, replace(recipe, eta=float(etas[cell])), tuple(starts[:, cell])))
        assert ends.points[:, cell].tobytes() == run.path[-1].tobytes()
        assert ends.steps[cell] == run.steps
        assert ends.broke[cell] == isinstance(run.stopped_by, Breakdown)
        assert ends.fired[cell] == (run.stopped_by == recipe.stop != "budget")
        assert OUTCOMES[judged.codes[cell]] == run.outcome
        outcomes.add(run.outcome)
    return outcomes


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("surface", ["ellipse", "saddle", "himmelblau", "rastrigin", "huber", "logistic"])
def test_a_member_of_a_batch_is_the_single_run(surface, method):
    compare({"surface": surface, "method": method})


@pytest.mark.parametrize(
    "settings",
    [
        *({"stop": stop} for stop in ("budget", "change", "step", "gap", "certificate")),
        *({"schedule": name, "period": 7} for name in ("inverse", "inverse-sqrt", "halving", "cosine")),
        {"schedule": "grow-batch", "period": 2, "sigma": 1},
        {"warmup": 20},
        {"clip": 0.5},
        {"sigma": 0.3, "seed": 5},
        {"steps": 1},
    ],
    ids=str,
)
def test_with_every_stopping_rule_and_add_on(settings):
    compare({"surface": "ellipse", "angle": 20, "method": "momentum", "beta": 0.5} | settings)


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"formula": "x - ln(x) + y^2/100", "window": "0.1,3,-3,3", "eta": 1}, Outcome.UNDEFINED),
        ({"formula": "sqrt(x) + y^2"}, Outcome.UNDEFINED),
        ({"formula": "x^3 + y^2"}, Outcome.UNBOUNDED),
        ({"formula": "-x^2 + sin(y)/20", "eta": 1}, Outcome.UNBOUNDED),
        ({"surface": "rosenbrock"}, Outcome.DIVERGED),
        ({"surface": "himmelblau", "method": "newton"}, Outcome.SADDLE),
        ({"formula": "|x| + 2|y|", "steps": 600}, Outcome.CYCLING),
        ({"formula": "(x^2 + y^2)^2 - 2x^2 - 2y^2", "steps": 600}, Outcome.LEVEL_SPOT),
        ({"surface": "bowl", "method": "sgd", "steps": 300}, Outcome.NOISE_FLOOR),
        ({"surface": "ellipse", "L": 1e-6, "kappa": 1e6, "eta": 1e12}, Outcome.DIVERGED),
        ({"formula": "(x^2 + y^2)/10^12", "eta": 1e16, "tol": 0}, Outcome.DIVERGED),  # f overflows before ∇f
    ],
    ids=str,
)
def test_each_way_to_end(settings, outcome):
    assert outcome in compare(settings, count=24)


def test_chunks_change_nothing(monkeypatch):
    monkeypatch.setattr(chunks, "_LARGEST_CHUNK", 3)
    assert len(compare({"surface": "himmelblau", "method": "momentum", "beta": 0.3})) > 1


@pytest.mark.parametrize(
    "settings",
    [
        {"surface": "rosenbrock", "method": "momentum", "eta": 0.003},
        {"surface": "himmelblau", "method": "sgd", "eta": 0.03},
        {"surface": "beale", "method": "armijo", "stop": "loss", "tol": 1},
    ],
)
def test_slow_runs_that_begin_again_without_the_others_end_as_they_would_have(monkeypatch, settings):
    sizes, launch = [], batched.launch
    monkeypatch.setattr(batched, "_OVERHEAD", 0)
    monkeypatch.setattr(batched, "launch", lambda *inputs: sizes.append(inputs[2].shape[1]) or launch(*inputs))
    compare(settings, count=20)
    assert min(sizes) < 20


def test_a_horizon_keeps_the_schedule_of_the_whole_budget():
    experiment = Experiment.of({"surface": "bowl", "schedule": "cosine", "steps": 50, "stop": "budget"})
    ends = finish(endings(experiment.objective, experiment.recipe(), np.array(experiment.start), horizon=20))
    assert ends.points[:, 0].tolist() == finish(experiment.descend())[0].path[20].tolist()
