"""The losses of models with many parameters, against torch, finite differences and SciPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

import descentlab
from descentlab.experiment.catalogue import surface_names
from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.losses.curvature import extreme_curvatures, hessian_times
from descentlab.mathematics.losses.network import Network
from descentlab.mathematics.losses.several_features import MultipleLineFit, MultipleLogistic

TORCH = json.loads((Path(__file__).parents[1] / "data" / "torch_many_variables.json").read_text(encoding="utf-8"))
PENGUINS = {"data": "penguins", "standardize": True, "columns": "bill_length_mm,bill_depth_mm,body_mass_g,sex"}
MODELS = [
    {"surface": "line-fit", "data": "houses", "standardize": True},
    {"surface": "logistic", "l2": 0.1, **PENGUINS},
    {"surface": "curve-fit", "model": "a sin(w x + z) + c/(1 + b x^2)"},
    {"surface": "curve-fit", "model": "exp(-k x)"},
    {"surface": "neural-net", "data": "chebyshev", "hidden": "5", "l2": 0.1},
    {"surface": "neural-net", "data": "chebyshev", "hidden": "1,3"},
    {"surface": "neural-net", "hidden": "4,3", "activation": "relu"},
    {"surface": "neural-net", "hidden": "4,3", "l2": 0.01, **PENGUINS},
]


def named(given):
    return "-".join(str(value)[:12] for value in given.values())


@pytest.mark.parametrize("case", TORCH["cases"], ids=lambda case: named(case["settings"])[:40])
def test_paths_are_torchs(case):
    run = descentlab.run(**case["settings"], stop="budget")
    assert run.path == pytest.approx(np.array(case["path"]), rel=1e-9, abs=1e-9)
    assert run.loss == pytest.approx(case["loss"], rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("given", [*({"surface": name} for name in surface_names()), *MODELS], ids=named)
def test_derivatives_are_those_of_finite_differences(given):
    objective, draws = Experiment.of(given).objective, np.random.RandomState(1)
    f, n, h = objective.function, objective.dimension, 1e-6
    for _ in range(3):
        x, v = objective.start + 0.1 * draws.standard_normal(n), draws.standard_normal(n)
        slopes = [(f.value(x + h * e) - f.value(x - h * e)) / (2 * h) for e in np.eye(n)]
        assert f.grad(x) == pytest.approx(slopes, abs=1e-7 * (1 + abs(f.value(x))))
        bends = (f.grad(x + h * v) - f.grad(x - h * v)) / (2 * h)
        for product in hessian_times(f, x, v), f.hess(x) @ v:
            assert product == pytest.approx(bends, abs=1e-6 * (1 + abs(bends).max()))


@pytest.mark.parametrize("given", MODELS, ids=named)
def test_a_batch_of_points_gets_what_each_would_alone(given):
    objective, draws = Experiment.of(given).objective, np.random.RandomState(2)
    f, n = objective.function, objective.dimension
    x, v, rows = (
        draws.uniform(0.1, 1, (n, 2, 3)),
        draws.standard_normal((n, 2, 3)),
        draws.randint(f.rows, size=(4, 2, 3)),
    )
    works = [
        lambda at: f.value(x[at]),
        lambda at: f.grad(x[at]),
        lambda at: f.hess(x[at]),
        lambda at: f.hessian_times(x[at], v[at]),
        lambda at: f.batch_grad(x[at], rows[at]),
        lambda at: f.batch_grad(x[at], rows[:, 0, 0]),
    ]
    for work in works:
        assert work(...)[..., 1, 2] == pytest.approx(work((..., 1, 2)), rel=1e-11, abs=1e-12)
    singles = [f.batch_grad(x[:, 0, 0], np.array([row])) for row in range(f.rows)]
    assert np.mean(singles, axis=0) == pytest.approx(f.grad(x[:, 0, 0]), rel=1e-9, abs=1e-12)
    assert f.value(np.empty((n, 0))).shape == (0,)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(0, 6))
def test_least_squares_is_numpys_in_any_units(seed, features, decades):
    draws = np.random.RandomState(seed)
    plain, v = draws.standard_normal((features, 20)) + 3, draws.standard_normal(20)
    units = 10.0 ** draws.uniform(-decades, decades, features)
    best, (squares,), *_ = np.linalg.lstsq(np.column_stack([*plain, np.ones(20)]), v, rcond=None)
    fit = MultipleLineFit(plain * units[:, None], v)
    assert fit.minimum * np.append(units, 1) == pytest.approx(best, rel=1e-9)
    assert fit.f_star == pytest.approx(squares / 40, rel=1e-12)
    design = np.column_stack([*fit.u, np.ones(20)])
    inverse = np.linalg.pinv(np.column_stack([*plain, np.ones(20)])) / np.append(units, 1)[:, None]
    assert pytest.approx(np.linalg.norm(design, 2) ** 2 / 20, rel=1e-10) == fit.L
    assert fit.mu == pytest.approx(np.linalg.norm(inverse, 2) ** -2 / 20, rel=1e-9, abs=0)


@pytest.mark.parametrize("rows", [2, 12])
def test_features_that_repeat_each_other_leave_many_minima(rows):
    celsius, v = np.random.RandomState(0).uniform(15, 25, (2, rows))
    fit = MultipleLineFit(np.array([celsius, 1.8 * celsius + 32, np.full(rows, 7.0)]), v)
    design = np.column_stack([*fit.u, np.ones(rows)])
    assert fit.mu == 0
    assert fit.pl == pytest.approx(np.linalg.svd(design)[1][1] ** 2 / rows)
    assert fit.minimum == pytest.approx(np.linalg.lstsq(design, v, rcond=1e-10)[0])


@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize("units", [1, 1e4])
def test_logistic_is_scipys(l2, units):
    draws = np.random.RandomState(3)
    u = draws.standard_normal((3, 60))
    signs = np.sign(u[0] - u[1] + draws.standard_normal(60))
    design, back = np.column_stack([*u, np.ones(60)]), np.array([1 / units, 1, 1, 1])

    def loss(z):
        return np.logaddexp(0, -signs * (design @ z)).mean() + l2 / 2 * np.sum((z * back) ** 2)

    found = optimize.minimize(loss, np.zeros(4), tol=1e-10)
    fit = MultipleLogistic(u / back[:3, None], signs, l2)
    assert fit.minimum / back == pytest.approx(found.x, abs=1e-5)
    assert fit.f_star == pytest.approx(found.fun, abs=1e-11)
    assert pytest.approx(extreme_curvatures(fit, np.zeros(4))[1]) == fit.L


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(4, 14))
def test_logistic_has_a_minimum_unless_a_linear_program_finds_a_separating_plane(seed, rows):
    draws = np.random.RandomState(seed)
    u, signs = draws.randint(3, size=(2, rows)).astype(float), draws.choice([-1.0, 1.0], rows)
    margins = signs[:, None] * np.column_stack([*u, np.ones(rows)])
    is_separable = optimize.linprog(-margins.sum(0), -margins, np.zeros(rows), bounds=(-1, 1)).fun < -1e-9
    fit = MultipleLogistic(u, signs, 0)
    assert (fit.minimum is None) == is_separable
    lowest = optimize.minimize(lambda z: np.logaddexp(0, -margins @ z).mean(), np.zeros(3), tol=1e-12).fun
    assert fit.f_star == pytest.approx(lowest, abs=1e-6)


def test_a_typed_model_ends_at_scipys_fit():
    run = descentlab.run(surface="curve-fit", model="y = a*exp(-b*x) + c", method="bfgs", tol=1e-9)
    sample = run.experiment.loaded.sample
    best, _ = optimize.curve_fit(lambda x, a, b, c: a * np.exp(-b * x) + c, sample.u, sample.v)
    assert run.fit.parameters == pytest.approx(dict(zip("abc", best, strict=True)), abs=1e-5)
    assert run.objective.scale.contains(best)


def test_a_networks_start_is_uniform_within_each_layers_reach():
    network = Network(np.zeros((4, 1)), np.zeros(1), False, [100, 25], "tanh")
    start = network.drawn_start(0)
    for layer, inputs in zip(np.split(start, [500, 3025]), [4, 100, 25], strict=True):
        assert 0.85 < abs(layer).max() * inputs**0.5 <= 1
    assert len({*network.variables}) == len(start)
    assert not np.isin(start, network.drawn_start(1)).any()
