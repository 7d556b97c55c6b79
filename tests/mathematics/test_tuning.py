from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running import tuning
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.running.single import descend
from descentlab.tasks.pausable import finish

TUNABLE = [name for name, method in METHODS.items() if method.has_eta]


def tuned(**given):
    experiment = Experiment.of(given)
    surface, recipe = experiment.objective, experiment.recipe()
    best = finish(tuning.tune(surface, recipe, experiment.start))
    return best, finish(descend(surface, replace(recipe, **best), experiment.start))


def steps_with(**given):
    return finish(Experiment.of(given).descend())[0].steps


@pytest.mark.parametrize("kappa", [4, 25, 400])
def test_it_lands_near_the_known_optima_and_is_no_slower(kappa):
    where = {"surface": "ellipse", "kappa": kappa, "steps": 5000}
    L, mu = 9, 9 / kappa
    best, run = tuned(**where, method="gd")
    assert best["eta"] == pytest.approx(2 / (L + mu), rel=0.05)
    assert run.steps <= steps_with(**where, method="gd", eta=2 / (L + mu))

    eta, beta = 4 / (L**0.5 + mu**0.5) ** 2, ((kappa**0.5 - 1) / (kappa**0.5 + 1)) ** 2
    best, run = tuned(**where, method="momentum")
    assert best["beta"] == pytest.approx(beta, abs=0.08)
    assert run.steps <= steps_with(**where, method="momentum", eta=eta, beta=beta)


@pytest.mark.parametrize("method", TUNABLE)
def test_every_method_gets_the_same_number_of_trials(method, monkeypatch):
    grids, real = [], tuning._tried

    def counting(judge, recipe, *rest):
        if not any(recipe is grid for grid in grids):
            grids.append(recipe)
        return real(judge, recipe, *rest)

    monkeypatch.setattr(tuning, "_tried", counting)
    tuned(surface="ellipse", method=method, steps=100)
    assert sum(len(grid.eta) for grid in grids) == 1200


@settings(max_examples=20)
@given(
    st.sampled_from(["ellipse", "himmelblau", "network", "beale", "rosenbrock"]),
    st.sampled_from(TUNABLE),
    st.sampled_from(["gradient", "change", "budget", "gap"]),
    st.tuples(*[st.integers(-20, 20).map(lambda n: n / 10)] * 2),
)
def test_what_it_picks_goes_downhill_and_does_not_stall(surface, method, stop, start):
    best, run = tuned(surface=surface, method=method, stop=stop, start=start, steps=60)
    if best:
        assert run.outcome in (Outcome.MINIMUM, Outcome.UNFINISHED, Outcome.NOISE_FLOOR)
        assert run.loss[-1] <= run.loss[0]


def test_the_quickest_stop_loses_if_it_is_on_a_saddle():
    where = {"surface": "network", "start": (1, -0.9999999)}
    assert finish(Experiment.of(where | {"eta": 0.5}).descend())[0].outcome is Outcome.SADDLE
    assert tuned(**where)[1].outcome is Outcome.MINIMUM


def test_it_changes_nothing_when_every_trial_fails_or_there_is_nothing_to_tune():
    assert tuned(surface="saddle", start=(0, 1))[0] == {}
    assert tuned(surface="bowl", start=(0, 0))[0] == {}
    assert tuned(surface="ellipse", method="cg")[0] == {}


def test_a_loose_tolerance_is_still_a_race():
    best, run = tuned(surface="rosenbrock", method="momentum", tol=0.1)
    assert run.stopped_by == "gradient"
    assert run.steps < steps_with(surface="rosenbrock", method="momentum", tol=0.1) / 3, best


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov", "nesterov-schedule"])
@pytest.mark.parametrize(
    ("surface", "steps"), [("rosenbrock", 1000), ("rosenbrock", 40), ("beale", 100), ("ellipse", 10)]
)
def test_what_it_picks_can_settle(surface, steps, method):
    best, _ = tuned(surface=surface, method=method, steps=steps)
    (run,) = finish(Experiment.of({"surface": surface, "method": method, "steps": 200_000} | best).descend())
    assert run.outcome is Outcome.MINIMUM


def test_on_rosenbrock_it_stays_below_the_edge_at_the_minimum():
    assert 0.0018 < tuned(surface="rosenbrock")[0]["eta"] < 2 / 1001.6


def test_no_constant_step_settles_in_a_kink_but_a_decaying_one_is_tuned():
    assert tuned(formula="|x| + |y|", start=(2.0137, 1.1731))[0] == {}
    assert tuned(formula="|x| + |y|", schedule="cosine")[1].loss[-1] < 1e-4


@pytest.mark.parametrize(("factor", "tol"), [(1e-8, 1e-14), (1e20, 1e-6)])
def test_the_loss_may_have_any_scale(factor, tol):
    best, run = tuned(formula=f"{factor}(x^2 + y^2)", tol=tol)
    assert run.outcome is Outcome.MINIMUM
    assert best["eta"] == pytest.approx(0.5 / factor, rel=0.01)
