"""The stepper, the judge, noise, tuning and the bounds on losses that do not have two variables."""

from dataclasses import replace

import numpy as np
import pytest
from losses import LeastSquares, Wells, least_squares, objective_of
from scipy.optimize import rosen_hess

from descentlab.experiment.verdicts.verdict import verdict
from descentlab.mathematics.losses.curvature import extreme_curvatures, newton_step
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.methods.oracle import Oracle
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.running.tuning import tune
from descentlab.mathematics.theory.guarantees.bounds import measured, rate_bounds
from descentlab.mathematics.theory.guarantees.noise_floor import exact_floor
from descentlab.mathematics.theory.studies.ensemble import ensemble
from descentlab.tasks.pausable import finish


def run(objective, method="gd", start=None, **settings):
    recipe = Recipe(METHODS[method], **{"steps": 2000, "stop": "gradient", "tol": 1e-8} | settings)
    return finish(descend(objective, recipe, start or objective.start))


@pytest.mark.parametrize("n", [1, 3, 50])
def test_the_edge_of_stability_is_exact(n):
    objective = least_squares(n)
    outcomes = [run(objective, eta=share / objective.facts.L).outcome for share in (1.9, 2, 2.001)]
    assert outcomes == ["minimum", "cycling", "diverged"]


def test_noise_has_the_stated_size_and_floor():
    objective = least_squares(50)
    x, recipe = (
        np.array(objective.minima[0]),
        Recipe(METHODS["sgd"], 600, eta=0.5 / objective.facts.L, sigma=2.0, batch=4),
    )
    f = Oracle(objective, recipe, x)
    assert np.mean([np.sum(f.grad(x) ** 2) for _ in range(500)]) == pytest.approx(2.0**2 / 4, rel=0.03)
    noisy = finish(descend(objective, recipe, objective.start))
    floor = np.sum(recipe.eta * 4 / (2 * 50 * 4 * (2 - recipe.eta * np.linalg.eigvalsh(objective.function.hess(x)))))
    assert (noisy.outcome, exact_floor(noisy)) == ("noise-floor", pytest.approx(floor))
    assert finish(ensemble(noisy, 20)).late[0] == pytest.approx(floor, rel=0.05)


def test_tune_finds_the_best_step():
    objective = least_squares(50)
    best = finish(tune(objective, Recipe(METHODS["gd"], 2000, "gradient", 1e-8), objective.start))
    assert best["eta"] == pytest.approx(2 / (objective.facts.L + objective.facts.mu), rel=0.05)


def test_fewer_rows_than_variables_is_pl_with_a_flat_set_of_minima():
    objective = least_squares(50, rows=20)
    A, b = objective.function.A, objective.function.b
    assert objective.facts.mu == pytest.approx(np.linalg.svd(A)[1][-1] ** 2 / 20)
    found = run(objective, eta=1 / objective.facts.L)
    assert (found.outcome, objective.facts.strongly_convex) == ("minimum", False)
    np.testing.assert_allclose(found.path[-1], found.path[0] + np.linalg.pinv(A) @ (b - A @ found.path[0]), atol=1e-6)
    bounds = rate_bounds(found)
    assert "tight convex rate" in [bound.name for bound in bounds]
    assert not any((measured(found, bound.quantity) > bound.values + 1e-12).any() for bound in bounds)


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_takes_the_steps_of_single_runs(method):
    objective = objective_of(Wells(), 7)
    recipe = Recipe(METHODS[method], 6, **{"eta": 0.05} | METHODS[method].defaults)
    starts = np.random.default_rng(0).uniform(0.8, 1.5, (7, 7))
    singles = [finish(descend(objective, recipe, tuple(start))).path[-1] for start in starts.T]
    np.testing.assert_allclose(finish(endings(objective, recipe, starts)).points.T, singles, atol=1e-7)


@pytest.mark.parametrize("n", [1, 5, 50])
def test_the_kind_of_a_level_spot(n):
    objective = objective_of(Wells(), n)
    assert run(objective, eta=0.2, start=(0.5,) * n).outcome == "minimum"
    assert run(objective, eta=0.2, start=(0.0,) * n).outcome == "maximum"
    stalled = run(objective, eta=0.2, start=(0.0,) + (0.5,) * (n - 1))
    assert stalled.outcome == ("saddle" if n > 1 else "maximum")
    assert "it reaches a minimum" in str(verdict(stalled))


def test_a_thousand_variables_never_need_the_whole_hessian():
    objective = objective_of(Wells(dense=False), 1000)
    start = np.random.default_rng(0).uniform(0.5, 1.5, 1000)
    assert run(objective, eta=0.2, start=(0.0, *start[1:])).outcome == "saddle"
    assert run(objective, "cg", start=tuple(start)).outcome == "minimum"
    bounded = replace(objective, facts=replace(objective.facts, f_star=0.0), minima=((1.0,) * 1000,))
    assert run(bounded, eta=0.2, start=tuple(start)).outcome == "minimum"


def test_curvature_by_products_matches_the_dense_hessian():
    random = np.random.default_rng(1)
    function = LeastSquares(random.standard_normal((900, 300)), random.standard_normal(900))
    x, hessian = random.standard_normal(300), function.hess(np.zeros(300))
    np.testing.assert_allclose(extreme_curvatures(function, x), np.linalg.eigvalsh(hessian)[[0, -1]], rtol=1e-3)
    np.testing.assert_allclose(newton_step(function, x, x), np.linalg.solve(hessian, x), atol=1e-8)


def test_a_loss_restricted_to_a_plane():
    function = LeastSquares(np.linalg.cholesky(rosen_hess(np.ones(6))).T, np.arange(6.0))
    basis = np.linalg.qr(np.random.default_rng(2).standard_normal((6, 2)))[0]
    plane = Plane.of(objective_of(function, 6))
    plane = replace(plane, origin=(1.0,) * 6, directions=tuple(map(tuple, basis.T)), variables=None)
    places, restricted = np.random.default_rng(3).standard_normal((2, 4, 5)), plane.restrict(function)
    point = 1 + basis @ places[:, 2, 3]
    assert restricted.value(places)[2, 3] == pytest.approx(function.value(point))
    np.testing.assert_allclose(restricted.grad(places)[:, 2, 3], basis.T @ function.grad(point))
    np.testing.assert_allclose(restricted.hess(places)[..., 2, 3], basis.T @ function.hess(point) @ basis)
    np.testing.assert_allclose(plane.places_of(plane.points_at(places)), places)
