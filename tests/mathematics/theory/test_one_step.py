import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.theory.studies.line_slice import slice_along
from descentlab.mathematics.theory.studies.one_step import step_at
from descentlab.mathematics.theory.studies.replay import Replay
from descentlab.mathematics.theory.studies.sharpness import sharpness
from descentlab.tasks.pausable import finish

SMOOTH = ["bowl", "ellipse", "saddle", "trough", "huber", "rastrigin", "line-fit", "logistic"]
ADD_ONS = [{}, {"sigma": 0.7}, {"clip": 0.5}, {"sigma": 2, "clip": 1, "schedule": "inverse", "period": 5, "warmup": 3}]


def run_of(**settings):
    return finish(Experiment.of(settings).descend())[0]


def step_of(k, **settings):
    return finish(step_at(Replay(run_of(**settings)), k))


def arrows(step):
    return {piece.name: piece.vector for piece in step.pieces}


@pytest.mark.parametrize("surface", ["ellipse", "himmelblau", "logistic"])
@pytest.mark.parametrize("method", METHODS)
def test_the_arrows_add_up_to_the_real_step(method, surface):
    for add_ons in [{}] if METHODS[method].searches else ADD_ONS:
        run = run_of(surface=surface, method=method, steps=25, **add_ons)
        replay = Replay(run)
        for k in [*range(run.steps), 0]:
            pieces = finish(step_at(replay, k)).pieces
            tip = run.path[k] + sum(piece.vector for piece in pieces)
            np.testing.assert_allclose(tip, run.path[k + 1], rtol=0, atol=1e-13 * (1 + abs(run.path).max()))


def test_momentum_splits_into_the_last_step_the_gradient_and_the_noise():
    step = step_of(7, surface="bowl", method="momentum", eta=0.1, beta=0.6, sigma=1, seed=3)
    first = step_of(7, surface="bowl", method="sgd", eta=0.1, sigma=1, seed=3).run.path
    path = step.run.path
    np.testing.assert_allclose(arrows(step)["velocity"], 0.6 * (path[7] - path[6]))
    np.testing.assert_allclose(arrows(step)["gradient’s pull"], -0.1 * path[7])
    np.testing.assert_allclose(arrows(step)["noise"], first[8] - 0.9 * first[7])  # one seed, the same draws


def test_nesterov_takes_its_gradient_at_the_look_ahead():
    step = step_of(4, surface="bowl", method="nesterov-schedule", eta=0.1)
    path = step.run.path
    ahead = (4 - 1) / (4 + 2) * (path[4] - path[3])
    np.testing.assert_allclose(arrows(step)["look-ahead"], ahead)
    np.testing.assert_allclose(arrows(step)["gradient’s pull"], -0.1 * (path[4] + ahead))


def test_clipping_shortens_the_step_and_is_not_called_noise():
    step = step_of(0, surface="bowl", start=(3, 4), eta=0.5, clip=1)
    assert step.kept_by_clipping == pytest.approx(0.2)
    assert step.t == pytest.approx(0.1)
    assert list(arrows(step)) == ["clipped gradient’s pull"]


def test_a_users_rule_is_read_from_its_path_and_never_run_again():
    random = np.random.default_rng(0)

    def gd(f, x, etas):
        for eta in etas:
            x = x - eta * np.sign(f.grad(x)) * random.random(2)
            yield x

    step = step_of(3, surface="ellipse", method=gd, eta=0.1, steps=9)
    along, across = arrows(step).values()
    np.testing.assert_allclose(along + across, step.run.path[4] - step.run.path[3])
    assert across @ step.gradient == pytest.approx(0, abs=1e-12)


def test_a_cancelled_replay_carries_on_and_a_finished_one_answers_at_once():
    run = run_of(surface="rosenbrock", method="momentum", sigma=1, steps=6000, stop="budget")
    replay = Replay(run)
    done = [next(replay.parts(5999)) for _ in range(3)]
    assert done[0] < done[1] < done[2]
    np.testing.assert_allclose(finish(replay.parts(5999)).v, run.path[6000] - run.path[5999], atol=1e-14)
    assert list(replay.parts(4000)) == []


def test_a_rule_without_memory_is_not_replayed_from_the_start():
    run = run_of(surface="rosenbrock", steps=20_000, stop="budget")
    assert list(Replay(run).parts(19_000)) == []


@given(
    st.sampled_from(SMOOTH),
    st.sampled_from(list(METHODS)),
    st.tuples(st.floats(-3, 3), st.floats(-3, 3)),
    st.floats(0.01, 2.5),
    st.sampled_from(ADD_ONS),
)
def test_the_lemmas_parabola_is_never_crossed(surface, method, start, eta_L, add_ons):
    settings = {} if METHODS[method].searches else {"eta": f"{eta_L}/L", **add_ons}
    run = run_of(surface=surface, method=method, start=start, steps=150, stop="budget", **settings)
    replay = Replay(run)
    for k in (0, 1, 2, 5, 15, 40, 149):
        if (step := finish(step_at(replay, k))) and (cut := slice_along(step)):
            parabola = cut.parabola(cut.t)
            assert (cut.change <= parabola + 1e-3 * abs(parabola).max()).all()
            if cut.landing and step.k < run.steps:
                losses = run.loss[step.k : step.k + 2]
                rounding = 1e-12 * max(1, abs(run.loss[0]), *abs(losses))
                assert cut.actual == pytest.approx(losses[0] - losses[1], rel=1e-9, abs=rounding)
                assert cut.actual >= cut.promised - rounding - 1e-10 * abs(cut.promised)


def test_the_lemma_has_its_textbook_numbers():
    cut = slice_along(step_of(0, surface="ellipse", eta=0.2))
    squared = 0.72**2 + 16.2**2
    assert cut.safest == pytest.approx(1 / 9)
    assert cut.parabola(2 / 9) == pytest.approx(0, abs=1e-12)
    assert cut.promised == pytest.approx(0.2 * (1 - 9 * 0.2 / 2) * squared)


def test_on_the_bowl_a_step_overshoots_only_above_one_over_L():
    short, long = (slice_along(step_of(0, surface="bowl", eta=eta)) for eta in (0.99, 1.01))
    assert short.landing < short.safest < long.landing


def test_the_slice_stays_smooth_where_differences_of_f_are_all_rounding():
    cut = slice_along(step_of(0, formula="1000 + (x^2 + y^2)/2", start=(3e-9, 4e-9), eta=0.5, stop="budget"))
    assert cut.actual == pytest.approx(25e-18 / 2 * 0.75, rel=1e-9, abs=0)


def test_no_parabola_is_offered_without_a_known_L():
    cut = slice_along(step_of(0, surface="rosenbrock"))
    assert (cut.promised, cut.safest) == (None, None)


@pytest.mark.parametrize("method", ["armijo", "bfgs"])
def test_every_trial_but_the_last_is_above_armijos_line(method):
    run = run_of(surface="rosenbrock", method=method, steps=20)
    replay = Replay(run)
    searches = [slice_along(finish(step_at(replay, k))).trials for k in range(run.steps)]
    assert sum(map(len, searches)) == run.trials > run.steps
    for *rejected, accepted in searches:
        assert all(trial.change > trial.needed for trial in rejected)
        assert accepted.change <= accepted.needed


def test_gd_on_the_network_is_thrown_from_above_the_edge_to_below_it():
    run = run_of(surface="network", start=(3.2, 0.3), eta=0.23)
    found = finish(sharpness(run, np.arange(run.steps + 1)))
    assert found.edge == pytest.approx(2 / 0.23)
    assert found.curvature[0] > 2 / 0.23 > found.curvature[-1]
    assert found.curvature[-1] == pytest.approx(run.path[-1] @ run.path[-1], rel=1e-5)


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov"])
@pytest.mark.parametrize("eta", [0.1, 0.16, 0.21, 0.23, 0.32, 0.35])
def test_on_a_quadratic_the_run_grows_exactly_when_the_curvature_is_above_the_edge(method, eta):
    run = run_of(surface="ellipse", method=method, eta=eta, beta=0.5, steps=300)
    found = finish(sharpness(run, np.array([0])))
    assert (found.curvature[0] > found.edge[0]) == (run.loss[-1] > run.loss[0])
