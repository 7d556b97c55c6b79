import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, root
from scipy.special import expit, log_expit

from descentlab.experiment.fitting.framing import frame
from descentlab.mathematics.losses.fits import LineFit, Logistic, probability
from descentlab.mathematics.losses.function import MeanOverRows
from descentlab.mathematics.losses.standardization import Standardization

UNITS = [(0, 1), (2, 1), (2000, 10), (4000, 800), (0, 1e-9), (3e-9, 1e-9), (1.7e9, 1e4), (0, 1e40), (0, 1e-40)]
seeds = st.integers(0, 10_000)


def rows(centre=2.0, spread=1.0, n=50, seed=0):
    rng = np.random.default_rng(seed)
    t = rng.normal(size=n)
    return centre + spread * t, 3 + 2 * t + rng.normal(size=n), np.where(rng.random(n) < expit(t + 0.3), 1.0, -1.0)


def both(*args, **kwargs):
    u, v, signs = rows(*args, **kwargs)
    return LineFit(u, v), Logistic(u, signs, 0.01)


def design(u):
    return np.column_stack([u, np.ones(len(u))])


def by_definition(fit, x, drawn=slice(None)):
    X = design(fit.u[drawn])
    z, n = X @ x, len(X)
    if isinstance(fit, LineFit):
        r = z - fit.v[drawn]
        return r @ r / (2 * n), X.T @ r / n, X.T @ X / n
    s = fit.signs[drawn]
    return (
        -log_expit(s * z).mean() + fit.l2 * (x @ x) / 2,
        X.T @ (-s * expit(-s * z)) / n + fit.l2 * x,
        X.T * (expit(z) * expit(-z)) @ X / n + fit.l2 * np.eye(2),
    )


def exact_line_loss(u, v, x):
    w, b = map(Fraction, x)
    return sum((w * Fraction(p) + b - Fraction(q)) ** 2 for p, q in zip(u, v, strict=True)) / (2 * len(u))


@given(seeds)
def test_values_and_derivatives_follow_the_definition(seed):
    rng = np.random.default_rng(seed)
    u, v, signs = rows(seed=seed)
    x, drawn = rng.normal(size=2) * 3, rng.integers(50, size=7)
    for fit in LineFit(u, v), Logistic(u.round(1), signs, 0.1):
        assert isinstance(fit, MeanOverRows)
        for ours, theirs in zip((fit.value(x), fit.grad(x), fit.hess(x)), by_definition(fit, x), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-11, atol=1e-13)
        np.testing.assert_allclose(fit.batch_grad(x, drawn), by_definition(fit, x, drawn)[1], atol=1e-12)


@given(seeds)
def test_the_constants_bound_the_curvature_and_the_gap(seed):
    x = np.random.default_rng(seed).normal(size=2) * 3
    for fit in both(seed=seed):
        low, high = np.linalg.eigvalsh(fit.hess(x))
        assert fit.mu * (1 - 1e-12) <= low <= high <= fit.L * (1 + 1e-12)
        assert pytest.approx(np.linalg.eigvalsh(fit.hess(np.zeros(2)))[1]) == fit.L
        assert 0 <= fit.value(x) - fit.f_star <= fit.grad(x) @ fit.grad(x) / (2 * fit.pl) * (1 + 1e-12)


@pytest.mark.parametrize("n", [1, 2, 7, 130, 9_000, 40_000])
def test_a_point_and_a_batch_agree_bit_for_bit(n):
    rng = np.random.default_rng(n)
    points = rng.normal(size=(2, 3, 4)) * 5
    shared, own = rng.integers(n, size=n), rng.integers(n, size=(n, 3, 4))
    for fit in both(n=n):
        together = [fit.value(points), fit.grad(points), fit.hess(points)]
        together += [fit.batch_grad(points, shared), fit.batch_grad(points, own)]
        for i, j in np.ndindex(3, 4):
            x = points[:, i, j]
            alone = fit.value(x), fit.grad(x), fit.hess(x), fit.batch_grad(x, shared), fit.batch_grad(x, own[:, i, j])
            for many, one in zip(together, alone, strict=True):
                np.testing.assert_array_equal(many[..., i, j], one)


@pytest.mark.parametrize(("centre", "spread"), UNITS)
def test_the_line_matches_lstsq(centre, spread):
    u, v, _ = rows(centre, spread)
    (slope, height), (squares,), *_ = np.linalg.lstsq(design((u - centre) / spread), v)
    fit = LineFit(u, v)
    np.testing.assert_allclose(fit.minimum, [slope / spread, height - slope * centre / spread], rtol=1e-11)
    assert fit.f_star == pytest.approx(squares / 100, rel=1e-11)
    np.testing.assert_allclose(fit.outputs(fit.minimum, u[None]), slope * (u - centre) / spread + height, atol=1e-8)


def test_mu_is_accurate_when_kappa_is_huge():
    fit = LineFit([1999, 2001], [0, 1])  # the Hessian has determinant 1 and trace 4,000,002
    assert fit.L / fit.mu > 1e13
    assert fit.mu == pytest.approx(1 / (4_000_002 - 1 / 4_000_002), rel=1e-14, abs=0)


def test_a_near_perfect_fit_keeps_its_small_loss():
    u = np.arange(1990.0, 2020)
    v = 2 * u + 1e-6 * np.sin(u)
    fit = LineFit(u, v)
    for x in fit.minimum, fit.minimum + np.array([0, 1e-6]):
        assert fit.value(x) == pytest.approx(float(exact_line_loss(u, v, x)), rel=1e-5, abs=0)


def test_the_gap_outlives_the_rounding_of_f():
    u, v = [-1, -1, 1, 1], [4000, -4000, 4000, -4000]
    fit, x = LineFit(u, v), np.array([1e-9, 2e-9])
    assert fit.value(x) == fit.f_star
    assert fit.gap(x) == pytest.approx(float(exact_line_loss(u, v, x) - 8_000_000), rel=1e-12, abs=0)


@pytest.mark.parametrize("constant", [0.0, 0.1, 2.0, 2007.3])
def test_a_constant_feature_leaves_pl_and_a_line_of_minima(constant):
    u, v = np.full(7, constant), np.arange(7.0)
    fit = LineFit(u, v)
    np.testing.assert_allclose(fit.minimum, np.linalg.lstsq(design(u), v)[0])
    x = np.array([1.0, -2.0])
    assert fit.mu == 0
    assert fit.gap(x) == pytest.approx(fit.grad(x) @ fit.grad(x) / (2 * fit.pl))
    odds = Logistic(u, [1, 1, 1, 1, 1, -1, -1], 0)
    assert (odds.mu, odds.pl) == (0, None)
    np.testing.assert_allclose(odds.minimum, np.linalg.lstsq(design(u), np.full(7, np.log(5 / 2)))[0])
    assert probability(odds.outputs(odds.minimum, [constant])) == pytest.approx(5 / 7)


@pytest.mark.parametrize("l2", [0, 1e-6, 0.01, 10])
@pytest.mark.parametrize(("centre", "spread"), UNITS[:4])
def test_logistic_matches_scipy(centre, spread, l2):
    u, _, signs = rows(centre, spread)
    fit, to_own = Logistic(u, signs, l2), np.array([[1 / spread, 0], [-centre / spread, 1]])

    def loss(theta):
        value, grad, _ = by_definition(fit, to_own @ theta)
        return value, to_own.T @ grad

    theta = root(lambda theta: loss(theta)[1], minimize(loss, [0, 0], jac=True).x, tol=1e-12).x
    np.testing.assert_allclose(fit.minimum, to_own @ theta, rtol=1e-7)
    assert fit.f_star == pytest.approx(loss(theta)[0], rel=1e-12)


@pytest.mark.parametrize(("centre", "spread"), UNITS)
def test_unpenalized_logistic_does_not_depend_on_units(centre, spread):
    u, _, signs = rows(centre, spread)
    units = Standardization.of(u)
    assert (units.apply(u).mean(), units.apply(u).std()) == pytest.approx((0, 1), abs=1e-10)
    standard = Logistic(units.apply(u), signs, 0)
    np.testing.assert_allclose(Logistic(u, signs, 0).minimum, units.coefficients(standard.minimum), rtol=1e-8)


@given(
    st.lists(st.tuples(st.integers(-5, 5) | st.integers(-(10**6), 10**6), st.sampled_from([-1, 1])), min_size=1),
    st.sampled_from([0, 1e-12, 1e-3, 100]),
)
def test_nothing_near_the_logistic_minimum_is_lower(pairs, l2):
    fit = Logistic(*zip(*pairs, strict=True), l2)
    centre = np.array(frame(fit).start) if fit.minimum is None else fit.minimum
    nudges = np.random.default_rng(0).normal(size=(2, 200)) * np.logspace(-9, 2, 200)
    assert fit.value(centre[:, None] + nudges).min() >= fit.f_star * (1 - 1e-9)


@pytest.mark.parametrize(
    ("u", "signs", "infimum"),
    [([1, 2, 3], [-1, 1, 1], 0), ([1, 2], [1, 1], 0), ([1, 2, 2, 3], [1, 1, -1, -1], np.log(2) / 2)],
)
def test_separable_rows_have_a_minimum_only_with_a_penalty(u, signs, infimum):
    assert Logistic(u, signs, 0).minimum is None
    assert Logistic(u, signs, 0).f_star == pytest.approx(infimum)
    penalized = Logistic(u, signs, 1e-9)
    assert np.abs(penalized.grad(penalized.minimum)).max() < 1e-14


def test_logistic_does_not_overflow():
    fit, x = Logistic([-1, 1, 1], [-1, 1, -1], 0), np.array([1e200, 0])
    assert fit.value(x) == pytest.approx(1e200 / 3)
    np.testing.assert_allclose(fit.grad(x), [1 / 3, 1 / 3])
    assert not fit.hess(x).any()
    assert probability(fit.outputs(x, [[-1, 1]])).tolist() == [0, 1]


def test_a_grid_takes_little_memory_and_repeats_cost_nothing():
    fit = both(n=10_000)[1]
    tracemalloc.start()
    fit.value(np.ones((2, 40, 40)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000  # all at once would be 128 MB an array
    assert Logistic(np.tile(fit.u, 3), np.tile(fit.signs, 3), 0).cost == fit.cost


def test_a_constant_feature_standardizes_to_zero():
    assert not Standardization.of([0.1] * 7).apply([0.1] * 7).any()


@pytest.mark.parametrize(("centre", "spread"), [*UNITS, (0, 0), (2007, 0)])
@pytest.mark.parametrize("n", [1, 2, 50])
def test_the_frame_holds_the_minimum_and_a_worse_start(centre, spread, n):
    u, _, signs = rows(centre, spread, n)
    for fit in *both(centre, spread, n), LineFit(u, np.zeros(n)), Logistic(u, signs, 0):
        view = frame(fit)
        xmin, xmax, ymin, ymax = view.window
        for w, b in [view.start] + [fit.minimum] * (fit.minimum is not None):
            assert xmin < w < xmax
            assert ymin < b < ymax
        assert fit.value(np.array(view.start)) > 1.05 * fit.f_star
        assert view.equal_scales == ((xmax - xmin) == pytest.approx(ymax - ymin, rel=1e-9, abs=0))


def test_standardizing_turns_the_valley_into_a_bowl_with_equal_scales():
    u, v, _ = rows(4000, 800)
    bowl = LineFit(Standardization.of(u).apply(u), v)
    assert bowl.L / bowl.mu == pytest.approx(1)
    assert frame(bowl).equal_scales
    assert not frame(LineFit(u, v)).equal_scales
