"""What every method and every preset must satisfy. A new one is picked up by itself."""

from dataclasses import replace

import numpy as np
import pytest
from losses import least_squares

import descentlab
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.verdicts.verdict import verdict
from descentlab.mathematics.judging.minima_search import find_minima
from descentlab.mathematics.methods.oracle import launch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.theory.guarantees.bounds import THEOREMS, measured, rate_bounds
from descentlab.mathematics.theory.studies.one_step import step_at
from descentlab.mathematics.theory.studies.replay import Replay
from descentlab.session.parts.markup import typeset
from descentlab.tasks.pausable import finish


@pytest.mark.parametrize("name", METHODS)
def test_method(name):
    method = METHODS[name]
    assert method.summary.endswith(".")
    assert all("\\" not in typeset(line) for line in method.equations)
    assert method.equations

    run = descentlab.run(surface="ellipse", method=name, angle=25, steps=2000)
    assert run.path.shape == (run.steps + 1, 2)
    assert run.outcome == ("noise-floor" if method.noiseless else "minimum")
    assert run.gradients >= run.steps
    np.testing.assert_array_equal(descentlab.run(run.link).path, run.path)

    resting = descentlab.run(method=name, start=(0, 0), sigma=0, stop="budget", steps=5)
    np.testing.assert_array_equal(resting.path, np.zeros((6, 2)))

    curved = descentlab.run(surface="himmelblau", method=name, stop="budget", steps=12)
    starts = np.array([[1.0, -0.5, 3.0], [2.5, -0.5, 2.0]])
    with np.errstate(all="ignore"):
        batch = np.array([x for x, _ in launch(curved.objective, curved.recipe, starts)[1]])
    np.testing.assert_array_equal(batch[:, :, 1], curved.path[1:])
    assert starts[0, 0] == 1, "a rule must not write into its start"


def textbook_path(name, H, c, x, eta, steps):
    """On ½xᵀHx − cᵀx, from each method's definition, with plain matrices. None for a method not written here."""
    path, v, m, s, B, d, last_g = [x], 0 * x, 0 * x, 0 * x, np.eye(len(x)), 0 * x, None

    def backtracked(direction, slope_share):
        t = eta
        while t * g @ direction + t * t * direction @ H @ direction / 2 > slope_share * t * g @ direction:
            t /= 2
        return t * direction

    for k in range(steps):
        g = H @ x - c
        if name in ("gd", "sgd", "momentum"):
            v = 0.9 * v * (name == "momentum") - eta * g
        elif name.startswith("nesterov"):
            coast = (0.9 if name == "nesterov" else max(k - 1, 0) / (k + 2)) * v
            v = coast - eta * (H @ (x + coast) - c)
        elif name in ("exact", "cg"):
            d = -g + (g @ g / (last_g @ last_g) * d if name == "cg" and k else 0)
            v = -(g @ d) / (d @ H @ d) * d
        elif name in ("adagrad", "rmsprop"):
            s = s + g * g if name == "adagrad" else 0.99 * s + 0.01 * g * g
            v = -eta * g / (np.sqrt(s) + (1e-10 if name == "adagrad" else 1e-8))
        elif name in ("adam", "adamw"):
            m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g * g
            v = -eta * m / (1 - 0.9 ** (k + 1)) / (np.sqrt(s / (1 - 0.999 ** (k + 1))) + 1e-8)
        elif name.endswith("newton"):
            v = -eta * np.linalg.solve(H, g)
        elif name == "armijo":
            v = backtracked(-g, 0.5)
        elif name == "bfgs":
            v = backtracked(-B @ g, 1e-4)
            left = np.eye(len(x)) - np.outer(v, H @ v) / (v @ H @ v)
            B = left @ B @ left.T + np.outer(v, v) / (v @ H @ v)
        else:
            return None
        x, last_g = x + v, g
        path.append(x)
    return np.array(path)


@pytest.mark.parametrize("name", METHODS)
def test_method_on_fifty_variables(name):
    objective, method = least_squares(50), METHODS[name]
    A, b = objective.function.A, objective.function.b
    H, best = A.T @ A / len(b), np.linalg.lstsq(A, b)[0]
    mu, *_, L = np.linalg.eigvalsh(H)
    settings = suggested(objective, method) | {"sigma": 0.0, "weight_decay": 0.0}
    settings |= {"schedule": "cosine"} if name == "rmsprop" else {}
    recipe = Recipe(method, 20_000, "gradient", 1e-7, **settings)

    plain = finish(descend(objective, replace(recipe, steps=12, schedule="constant"), objective.start))
    if (expected := textbook_path(name, H, A.T @ b / len(b), plain.path[0], recipe.eta, plain.steps)) is not None:
        np.testing.assert_allclose(plain.path, expected, atol=1e-9)
    step = finish(step_at(Replay(plain), 5))
    np.testing.assert_allclose(sum(piece.vector for piece in step.pieces), step.vector, atol=1e-12)
    assert all("\\" not in typeset(line) for line in step.worked_rule)

    if method.linear and method.linear.textbook:
        recipe = replace(recipe, **method.linear.textbook(L, mu).settings)
    run = finish(descend(objective, recipe, objective.start))
    assert f"reaches the minimum in {run.steps:,} step" in str(verdict(run))
    np.testing.assert_allclose(run.path[-1], best, atol=1e-6)
    assert (objective.facts.L, objective.facts.mu) == pytest.approx((L, mu))
    bounds = rate_bounds(run)
    assert bool(bounds) == any(theorem.method.rule is method.rule for theorem in THEOREMS)
    assert not any((measured(run, bound.quantity) > bound.values * (1 + 1e-9) + 1e-14).any() for bound in bounds)
    for bound in (each for each in bounds if each.name == "convex rate"):
        assert bound.values[10] == pytest.approx(np.sum((run.path[0] - best) ** 2) / (20 * recipe.eta))


@pytest.mark.parametrize("name", presets())
def test_preset(name):
    surface = presets()[name].objective()
    f, facts, box = surface.function, surface.facts, surface.scale
    rng = np.random.default_rng(0)
    x = rng.uniform(np.c_[list(box.low)], np.c_[list(box.high)], (surface.dimension, 400))
    assert box.contains(np.array(surface.start))
    assert "\\" not in typeset(surface.tex)

    for axis, h in enumerate(1e-6 * np.eye(surface.dimension)[:, :, None]):
        np.testing.assert_allclose(f.grad(x)[axis], (f.value(x + h) - f.value(x - h)) / 2e-6, rtol=1e-5, atol=1e-5)
        np.testing.assert_allclose(f.hess(x)[axis], (f.grad(x + h) - f.grad(x - h)) / 2e-6, rtol=1e-5, atol=1e-5)

    curvatures = np.linalg.eigvalsh(np.moveaxis(f.hess(x), -1, 0))
    if facts.L:
        assert 0.98 * facts.L <= abs(curvatures).max() <= facts.L * (1 + 1e-12)
    assert facts.convex == (curvatures.min() >= -1e-12)
    assert facts.strongly_convex == (curvatures.min() > 1e-12)
    if facts.mu:
        assert ((f.grad(x) ** 2).sum(axis=0) >= 2 * facts.mu * (f.value(x) - facts.f_star) * (1 - 1e-9)).all()
    if facts.f_star is not None:
        assert f.value(x).min() >= facts.f_star
        lowest = [point for point in finish(find_minima(f, box)) if f.value(np.array(point)) < facts.f_star + 1e-9]
        if surface.minima_curve:
            assert abs(surface.minima_curve.value(np.transpose(lowest))).max() < 1e-6
        else:
            np.testing.assert_allclose(sorted(lowest), sorted(surface.minima), atol=1e-8)


@pytest.mark.parametrize("name", presets())
def test_every_method_opens_on_a_run_worth_seeing(name):
    for method in METHODS:
        run = descentlab.run(surface=name, method=method)
        assert run.outcome not in ("diverged", "undefined"), method
        if method != "newton":  # it is meant to be seen going astray, and Huber's slopes give it no curvature
            assert run.loss.min() < run.loss[0] / 2, method
            assert run.objective.scale.contains(run.path[:3].T).any()
