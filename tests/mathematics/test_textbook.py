"""`spectrum` and `worst-case`: their closed forms against dense linear algebra and differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.mathematics.losses.textbook import spectrum, worst_case

surfaces = st.one_of(
    st.builds(spectrum, st.integers(2, 30), st.floats(1, 1e4), st.floats(0.1, 100)),
    st.builds(worst_case, st.integers(2, 30), st.floats(0.1, 100)),
)


@given(surfaces, st.integers(0, 1000))
def test_derivatives_match_differences_for_one_point_and_for_a_batch(objective, seed):
    function, (x, v) = objective.function, np.random.default_rng(seed).standard_normal((2, objective.dimension, 3))
    slopes = (function.value(x + v) - function.value(x - v)) / 2  # exact on a quadratic
    np.testing.assert_allclose((function.grad(x) * v).sum(axis=0), slopes, atol=1e-9)
    np.testing.assert_allclose(function.hessian_times(x, v), function.grad(x + v) - function.grad(x), atol=1e-9)
    np.testing.assert_allclose(function.hess(x)[..., 1] @ v, function.hessian_times(x, v), atol=1e-9)
    assert function.value(x[:, 1]) == pytest.approx(function.value(x)[1])


@given(surfaces)
def test_the_facts_are_those_of_the_hessian(objective):
    exact, facts, minimum = objective.quadratic, objective.facts, np.array(objective.minima[0])
    hessian = objective.function.hess(minimum)
    curvatures = np.linalg.eigvalsh(hessian)
    np.testing.assert_allclose(exact.eigenvalues, curvatures, rtol=1e-9)
    np.testing.assert_allclose(exact.directions @ hessian @ exact.directions.T, np.diag(curvatures), atol=1e-9)
    assert (facts.mu, facts.f_star) == pytest.approx((curvatures[0], objective.function.value(minimum)))
    assert curvatures[-1] <= facts.L * (1 + 1e-12)
    np.testing.assert_allclose(objective.function.grad(minimum), 0, atol=1e-12)


def test_each_coordinate_of_the_spectrum_shrinks_at_its_own_rate():
    run = descentlab.run(surface="spectrum", dim=5, kappa=16, L=2, eta=0.3, steps=7)
    np.testing.assert_allclose(run.path, (1 - 0.3 * np.array([2, 1, 0.5, 0.25, 0.125])) ** np.arange(8)[:, None])


def test_the_worst_case_gains_one_coordinate_a_step():
    run = descentlab.run(surface="worst-case", dim=101, L=4, eta="1/L", steps=50)
    assert np.count_nonzero(run.path, axis=1).tolist() == list(range(51))
    assert run.gap[-1] == pytest.approx(0.0511676, rel=1e-6)
