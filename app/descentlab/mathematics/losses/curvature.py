"""The Hessian's eigenvalues, and solving with it: in closed form for two variables, and by products for many."""

from collections.abc import Callable

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, apply, norm
from descentlab.mathematics.losses.function import Function

MOST_DENSE = 200  # variables: with more, the Hessian is not formed just to look at the curvature
_LANCZOS_STEPS = 60
_EPSILON = float(np.finfo(float).eps)


def hessian_times(function: Function, x: Array, v: Array) -> Array:
    """By the function's own product, if it has one."""
    own: Callable[[Array, Array], Array] | None = getattr(function, "hessian_times", None)
    return own(x, v) if own else apply(function.hess(x), v)


def extreme_curvatures(function: Function, x: Array) -> Array:
    """The lowest, then the highest, at each point. With many variables they are estimates from within."""
    if len(x) <= MOST_DENSE:
        return eigenvalues(function.hess(x))[[0, -1]]
    seed = np.random.RandomState(0).standard_normal(len(x))
    return np.apply_along_axis(lambda point: principal_curvatures(function, point, seed)[0][[0, -1]], 0, x)


def principal_curvatures(
    function: Function, x: Array, towards: Array, units: Array | None = None
) -> tuple[Array, Array]:
    """At one point: rising curvatures, and their directions as columns, with each variable measured in its `units`.

    With many variables these are the few that Lanczos's method finds, whose directions span `towards`.
    """
    units = np.ones(len(x)) if units is None else units
    if len(x) <= MOST_DENSE:
        return _eigenpairs(function.hess(x) * np.outer(units, units))
    basis, products = [towards / norm(towards)], list[Array]()
    while True:
        products.append(product := units * hessian_times(function, x, units * basis[-1]))
        fresh = product
        for _ in range(2):  # once leaves too much of the old directions in floating point
            fresh = fresh - np.matmul(basis, fresh) @ basis
        if len(basis) == _LANCZOS_STEPS or not norm(fresh) > 1e-12 * norm(product):
            curvatures, mixtures = _eigenpairs(np.matmul(basis, np.transpose(products)))
            return curvatures, np.transpose(basis) @ mixtures
        basis.append(fresh / norm(fresh))


def newton_step(function: Function, x: Array, g: Array) -> Array:
    """H⁺g; with many variables, an estimate."""
    if len(x) <= MOST_DENSE:
        return pseudo_solve(function.hess(x), g)
    if x.ndim > 1:
        return np.stack([newton_step(function, *each) for each in zip(x.T, g.T, strict=True)], axis=1)
    return _solve(*principal_curvatures(function, x, g), g) if g.any() else g


def eigenvalues(hessian: Array) -> Array:
    """Rising, and exactly 0 where they are 0 but for rounding."""
    if len(hessian) != 2:
        return _without_rounding(_eigenpairs(hessian)[0])
    # The smaller in size comes from the determinant, so it keeps its digits.
    a, b, c = hessian[0, 0], hessian[0, 1], hessian[1, 1]
    larger = (a + c) / 2 + np.copysign(np.hypot((a - c) / 2, b), a + c)
    smaller = _determinant(hessian / np.where(larger == 0, 1.0, larger)) * larger
    first, second = np.where(b == 0, a, larger), np.where(b == 0, c, smaller)
    return np.array([np.minimum(first, second), np.maximum(first, second)])


def pseudo_solve(hessian: Array, g: Array) -> Array:
    """H⁺g for symmetric matrices."""
    if len(hessian) != 2:
        return _solve(*_eigenpairs(hessian), g)
    a, b, c = hessian[0, 0], hessian[0, 1], hessian[1, 1]
    det = _determinant(hessian)
    singular = det == 0
    if not singular.any():
        solved: Array = np.array([c * g[0] - b * g[1], a * g[1] - b * g[0]]) / det
        return solved
    # A symmetric matrix of rank one has the pseudo-inverse H / trace².
    numerator = np.where(singular, apply(hessian, g), [c * g[0] - b * g[1], a * g[1] - b * g[0]])
    denominator = np.where(singular, (a + c) * (a + c), det)
    return np.asarray(numerator / np.where(denominator == 0, 1.0, denominator))


def _determinant(hessian: Array) -> PerPoint:
    """Exactly 0 where it is 0 but for rounding. The test does not depend on the units of x and y."""
    diagonal, cross = hessian[0, 0] * hessian[1, 1], hessian[0, 1] * hessian[0, 1]
    return np.where(abs(diagonal - cross) <= 8 * _EPSILON * (abs(diagonal) + cross), 0.0, diagonal - cross)


def _eigenpairs(hessian: Array) -> tuple[Array, Array]:
    """NaN for a matrix that is not finite, on which NumPy would raise."""
    finite = np.isfinite(hessian).all(axis=(0, 1))
    values, vectors = np.linalg.eigh(np.moveaxis(np.where(finite, hessian, 0.0), (0, 1), (-2, -1)))
    return np.where(finite, np.moveaxis(values, -1, 0), np.nan), np.moveaxis(vectors, (-2, -1), (0, 1))


def _without_rounding(values: Array) -> Array:
    return np.where(abs(values) <= len(values) * _EPSILON * abs(values).max(axis=0), 0.0, values)


def _solve(values: Array, directions: Array, g: Array) -> Array:
    values = _without_rounding(values)
    return apply(directions, apply(directions.swapaxes(0, 1), g) / np.where(values == 0, np.inf, values))
