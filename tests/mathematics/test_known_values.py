"""Runs against answers from elsewhere: torch.optim, SciPy, closed forms and textbook counts."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq, minimize, rosen, rosen_der

import descentlab

# Recorded from torch.optim; the file's `source` says how.
TORCH = json.loads((Path(__file__).parents[1] / "data" / "torch_paths.json").read_text())["cases"]
MILLIONFOLD = {"stop": "gap", "tol": 1e-6, "steps": 200_000}
TUNED_NESTEROV = {"method": "nesterov", "eta": "1/L", "beta": "(sqrt(kappa)-1)/(sqrt(kappa)+1)"}
TUNED_MOMENTUM = {"eta": "4/(sqrt(L)+sqrt(mu))^2", "beta": "((sqrt(kappa)-1)/(sqrt(kappa)+1))^2"}


@pytest.mark.parametrize("case", TORCH, ids=lambda case: "{surface}-{method}".format(**case["settings"]))
def test_path_matches_torch(case):
    run = descentlab.run(**case["settings"], stop="budget")
    np.testing.assert_allclose(run.path, case["path"], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("kappa", "plain", "best", "nesterov", "armijo", "trials"),
    [(100, 458, 346, 63, 117, 397), (1e3, 3452, 3454, 165, 1034, 3187), (1e4, 23025, 34539, 387, 7187, 21799)],
)
def test_steps_against_kappa(kappa, plain, best, nesterov, armijo, trials):
    runs = descentlab.compare(
        *({"eta": "1/L"}, {"eta": "2/(L+mu)"}, TUNED_NESTEROV, "armijo"),
        **{"surface": "ellipse", "L": 10, "kappa": kappa, "start": (1, 1), **MILLIONFOLD},
    )
    assert [run.steps for run in runs] == [plain, best, nesterov, armijo]
    assert runs[3].trials == trials
    assert {run.outcome for run in runs} == {"minimum"}


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        *(({"surface": "bowl", "eta": eta}, n) for eta, n in [(0.05, 135), (0.2, 31), (0.4, 14), (1, 1), (1.9, 66)]),
        ({"surface": "ellipse"}, 72),
        ({"surface": "ellipse", "method": "momentum", "eta": 0.2}, 102),
        ({"surface": "ellipse", "method": "momentum", "eta": 0.02}, 111),
        ({"surface": "ellipse", "method": "momentum", "eta": 0.05, "beta": 0.75}, 53),
        ({"surface": "ellipse", "method": "momentum", **TUNED_MOMENTUM}, 27),
        ({"surface": "rosenbrock"}, 11_095),
        ({"surface": "rosenbrock", "method": "momentum", "eta": 0.001}, 1005),
    ],
)
def test_steps_to_fall_a_millionfold(settings, steps):
    run = descentlab.run(**settings, **MILLIONFOLD)
    assert (run.steps, run.outcome) == (steps, "minimum")


def test_just_past_the_edge_the_loss_explodes():
    run = descentlab.run(surface="ellipse", L=10, kappa=100, start=(1, 1), eta="2.1/L", steps=100)
    assert run.loss[0] == pytest.approx(5.05)
    assert run.loss[100] == pytest.approx(9.5e8, rel=0.01)


@pytest.mark.parametrize(("eta", "floor"), [(0.2, 0.0556), (0.1, 0.0263), (0.05, 0.0128)])
def test_sgd_settles_at_its_floor(eta, floor):
    run = descentlab.run(method="sgd", eta=eta, steps=100_000, stop="budget")
    assert run.loss[500:].mean() == pytest.approx(floor, rel=0.05)


@pytest.mark.parametrize("formula", ["(x^2 + 10y^2)/2", "(abs(x)^2 + 10y^2)/2"], ids=["closed form", "searched"])
def test_exact_search_follows_its_closed_form(formula):
    run = descentlab.run(formula=formula, method="exact", start=(10, 1), steps=30, stop="budget")
    k = np.arange(31)
    np.testing.assert_allclose(run.path, np.column_stack([10 * (9 / 11) ** k, (-9 / 11) ** k]), rtol=1e-8)


@pytest.mark.parametrize("surface", ["rosenbrock", "himmelblau", "rastrigin", "beale"])
def test_exact_search_stops_at_the_first_minimum_on_its_line(surface):
    for start in np.random.default_rng(1).uniform(-2, 2, (12, 2)):
        run = descentlab.run(surface=surface, method="exact", start=start, steps=1)
        grad = run.objective.function.grad
        unit = -grad(start) / np.linalg.norm(grad(start))
        distances = np.linspace(0, 12, 24_001)
        first_rise = np.argmax(unit @ grad(start[:, None] + unit[:, None] * distances) > 0)
        line = (lambda s, x, d, g: d @ g(x + s * d), *distances[first_rise - 1 : first_rise + 1], (start, unit, grad))
        np.testing.assert_allclose(run.path[1], start + brentq(*line) * unit, atol=1e-7)


@pytest.mark.parametrize(("method", "theirs"), [("bfgs", "BFGS"), ("cg", "CG")])
@pytest.mark.parametrize(
    ("where", "f", "jac"),
    [
        ({"surface": "rosenbrock"}, rosen, rosen_der),
        (
            {"surface": "himmelblau", "start": (2, 1)},
            lambda p: (p[0] ** 2 + p[1] - 11) ** 2 + (p[0] + p[1] ** 2 - 7) ** 2,
            None,
        ),
        ({"formula": "e^(x+y) + (x-1)^2 + 3y^2"}, lambda p: np.exp(p.sum()) + (p[0] - 1) ** 2 + 3 * p[1] ** 2, None),
    ],
)
def test_agrees_with_scipy(method, theirs, where, f, jac):
    run = descentlab.run(**where, method=method, tol=1e-7)
    answer = minimize(f, run.path[0], jac=jac or "3-point", method=theirs, options={"gtol": 1e-8})
    np.testing.assert_allclose(run.path[-1], answer.x, atol=1e-6)
    assert run.steps <= 2 * answer.nit + 5


def test_cg_ends_a_quadratic_in_two_steps_and_newton_in_one():
    runs = descentlab.compare("cg", "newton", surface="ellipse", kappa=1000, angle=20)
    assert [run.steps for run in runs] == [2, 1]


def test_newton_uses_the_pseudo_inverse():
    run = descentlab.run(surface="trough", method="newton", start=(2, 2))
    np.testing.assert_allclose(run.path[1], [2, 2] - np.linalg.pinv([[1, 2], [2, 4]]) @ [5, 10], atol=1e-14)


def test_nesterov_schedule_by_hand():
    x = previous = np.array([-2, 1.8])
    run = descentlab.run(method="nesterov-schedule", eta=0.3, steps=6)
    for k, beta in enumerate([0, 0, 1 / 4, 2 / 5, 3 / 6, 4 / 7]):
        previous, x = x, 0.7 * (x + beta * (x - previous))
        np.testing.assert_allclose(run.path[k + 1], x)


def test_the_ellipse_turns_anticlockwise():
    along = descentlab.run(surface="ellipse", angle=30, start=(np.sqrt(3), 1), steps=1)
    assert along.loss[0] == pytest.approx(0.36 * 4 / 2)
