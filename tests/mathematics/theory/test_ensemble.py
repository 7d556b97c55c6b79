import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import solve_discrete_lyapunov

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.theory.guarantees.bounds import rate_bounds
from descentlab.mathematics.theory.guarantees.noise_floor import exact_floor, why_no_floor
from descentlab.mathematics.theory.studies.ensemble import ensemble
from descentlab.tasks.pausable import finish


def run_of(**given):
    return finish(Experiment.of({"method": "sgd", "stop": "budget"} | given).descend())[0]


def normalised(f, x, etas):
    for eta in etas:
        g = f.grad(x)
        x = x - eta * g / np.linalg.norm(g)  # on a batch of points this would mix the members
        yield x


@pytest.mark.parametrize(
    "given",
    [
        {"surface": "rastrigin"},
        {"surface": "ellipse", "method": "adam", "sigma": 1, "clip": 2},
        {"surface": "logistic", "schedule": "grow-batch", "period": 5},
        {"surface": "line-fit"},
        {"surface": "bowl", "method": normalised, "sigma": 1},
    ],
)
def test_each_member_is_the_run_with_its_seed(given):
    found = finish(ensemble(run_of(seed=2**32 - 1, steps=30, **given), 103))
    for member, seed in ((0, 2**32 - 1), (1, 0), (102, 101)):
        np.testing.assert_array_equal(found.points[..., member], run_of(seed=seed, steps=30, **given).path)


@pytest.mark.parametrize(("eta", "floor", "bound"), [(0.2, 0.0556, 0.1), (0.1, 0.0263, 0.05), (0.05, 0.0128, 0.025)])
def test_the_bowls_floors(eta, floor, bound):
    run = run_of(surface="bowl", eta=eta, sigma=1, steps=2000)
    found = finish(ensemble(run, 300))
    assert exact_floor(run) == pytest.approx(floor, abs=5e-5)
    assert found.late[0] == pytest.approx(floor, rel=0.03)
    assert found.trend == "level"
    assert rate_bounds(run)[0].rate.floor == pytest.approx(bound)
    assert found.radius == pytest.approx(np.sqrt(eta / (2 - eta)), rel=0.02)  # not ησ


@settings(max_examples=25)
@given(
    st.sampled_from(["sgd", "momentum", "nesterov"]),
    st.floats(1, 8),
    st.floats(-90, 90),
    st.floats(0.3, 1.2),
    st.floats(0, 0.8),
    st.integers(1, 8),
)
def test_the_exact_floor_matches_lyapunov_and_the_measured_one(method, kappa, angle, eta_L, beta, batch):
    shape = {"surface": "ellipse", "kappa": kappa, "angle": angle}
    run = run_of(**shape, method=method, eta=f"{eta_L}/L", beta=beta, sigma=2, batch=batch, steps=800)
    H, eta, beta, one = run.objective.function.hess(run.path[0]), run.recipe.eta, run.recipe.beta, np.eye(2)
    ahead = one - eta * H if method == "nesterov" else one
    A = np.block([[one - eta * H + beta * ahead, -beta * ahead], [one, 0 * one]])
    covariance = solve_discrete_lyapunov(A, np.diag([1, 1, 0, 0]) * (eta * 2) ** 2 / (2 * batch))
    assert exact_floor(run) == pytest.approx(np.trace(H @ covariance[:2, :2]) / 2, rel=1e-9)

    found = finish(ensemble(run, 100))
    mean, error = found.late
    assert abs(mean - exact_floor(run)) < 4 * error < 0.15 * mean
    for bound in rate_bounds(run):
        errors = found.losses.std(axis=1) / 10
        assert (found.mean <= bound.rate.at(found.steps) * (1 + 1e-12) + 4 * errors).all()


def test_a_flat_direction_adds_nothing_to_the_floor():
    run = run_of(surface="trough", eta=0.1, sigma=1)
    assert exact_floor(run) == pytest.approx(0.1 / (4 * (2 - 0.5)))
    assert finish(ensemble(run, 200)).late[0] == pytest.approx(exact_floor(run), rel=0.03)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"surface": "line-fit"}, "drawn rows"),
        ({"surface": "huber"}, "not a quadratic"),
        ({"surface": "saddle"}, "minimum"),
        ({"eta": 2}, "stable"),
        ({"clip": 1}, "clipped"),
        ({"schedule": "grow-batch"}, "schedule"),
        ({"method": "adam", "sigma": 1}, "only for SGD"),
    ],
)
def test_no_floor_is_given_where_a_hypothesis_fails(given, reason):
    run = run_of(steps=5, **given)
    assert exact_floor(run) is None
    assert reason in why_no_floor(run)


def test_the_band_holds_four_fifths_of_the_members():
    found = finish(ensemble(run_of(steps=20), 200))
    inside = (found.low[1:, None] <= found.losses[1:]) & (found.losses[1:] <= found.high[1:, None])
    assert inside.mean(axis=1) == pytest.approx(0.8, abs=0.01)


def test_there_is_no_mean_once_a_member_leaves_the_domain():
    found = finish(ensemble(run_of(formula="x - ln(x) + y^2", start=(1, 1), eta=0.3, sigma=1.5, steps=60), 100))
    assert 0 < found.lost < 100
    assert np.isnan(found.mean[-1])


def test_the_budget_takes_seeds_away_first_and_then_steps():
    run = run_of(steps=1000)
    fewer, shorter = (finish(ensemble(run, 1000, budget)) for budget in (2e7, 1e6))
    assert (fewer.members < 1000, fewer.steps[-1]) == (True, 1000)
    assert shorter.members == 20
    assert 0 < shorter.steps[-1] < 1000
