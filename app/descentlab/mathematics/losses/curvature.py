"""The Hessian's eigenvalues, and solving with it: in closed form for two variables, and by products for many."""

from collections.abc import Callable, Iterator

import numpy as np

from descentlab.mathematics.arrays import EPSILON, Array, PerPoint, apply, norm
from descentlab.mathematics.losses.function import Function

MOST_DENSE = 200  # variables: with more, the Hessian is not formed just to look at the curvature
LANCZOS_STEPS = 60
_FIRST_CHECK, _MOST_PRODUCTS, _PRODUCT_OPERATIONS = 20, 500, 30_000_000
_CHANCE, _FLAT = 1e-9, 1e-6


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
    *_, (basis, projected, _) = lanczos(lambda v: units * hessian_times(function, x, units * v), towards)
    curvatures, mixtures = _eigenpairs(projected)
    return curvatures, basis.T @ mixtures


def lanczos(times: Callable[[Array], Array], start: Array) -> Iterator[tuple[Array, Array, float]]:
    """After each product with a symmetric matrix: orthonormal rows, the matrix within their span, and the length of
    what the product leaves outside it. That length is 0 at the end, and only the matrix's lower triangle is filled in.
    """
    most = min(LANCZOS_STEPS, len(start))
    basis, projected = np.empty((most, len(start))), np.zeros((most, most))
    fresh, length = start, norm(start)
    for count in range(1, most + 1):
        basis[count - 1] = fresh / length
        known, product = basis[:count], times(basis[count - 1])
        projected[count - 1, :count] = shares = known @ product
        fresh = product - shares @ known
        fresh -= (known @ fresh) @ known  # once leaves too much of the old directions in floating point
        size = abs(product).max()
        length = np.sqrt(fresh @ fresh) if 1e-100 < size < 1e100 else norm(fresh)  # squares are quicker, where they fit
        is_last = count == most or not length > 1e-12 * size
        yield known, projected[:count, :count], 0.0 if is_last else length
        if is_last:
            return


def curvatures_of_one_sign(function: Function, x: Array, units: Array) -> Array | None:
    """The lowest and the highest, if Lanczos's method leaves no real chance that any has the other sign or is 0.

    After k steps from a random start, it misses an end of the spectrum by ε of its width with a chance below
    1.648 √n exp(−(2k − 1)√ε): Kuczyński and Woźniakowski, 1992. So the steps needed grow as √κ.
    """
    most = min(_MOST_PRODUCTS, max(_FIRST_CHECK, _PRODUCT_OPERATIONS // function.cost))
    exponent, check_at = np.log(1.648 * np.sqrt(len(x)) / _CHANCE), _FIRST_CHECK
    fresh, last = np.random.RandomState(0).standard_normal(len(x)), np.zeros(len(x))
    length, projected = norm(fresh), np.zeros((most + 1, most + 1))
    for count in range(1, most + 1):
        direction = fresh / length
        fresh = units * hessian_times(function, x, units * direction) - length * last
        projected[count - 1, count - 1] = along = fresh @ direction
        fresh, last = fresh - along * direction, direction
        projected[count, count - 1] = length = norm(fresh)
        if count == check_at or not length > 0:
            ends = _eigenpairs(projected[:count, :count])[0][[0, -1]]
            if not (ends[0] > _FLAT * ends[1] > 0 or ends[1] < _FLAT * ends[0] < 0):
                return None
            needed = int(exponent * np.sqrt(1.1 * abs(ends).max() / abs(ends).min()) / 2) + 2
            if count >= needed or not length:
                return ends
            if needed > most:
                return None
            check_at = min(needed, 2 * count)
    return None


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
    return np.where(abs(diagonal - cross) <= 8 * EPSILON * (abs(diagonal) + cross), 0.0, diagonal - cross)


def _eigenpairs(hessian: Array) -> tuple[Array, Array]:
    """NaN for a matrix that is not finite, on which NumPy would raise."""
    finite = np.isfinite(hessian).all(axis=(0, 1))
    values, vectors = np.linalg.eigh(np.moveaxis(np.where(finite, hessian, 0.0), (0, 1), (-2, -1)))
    return np.where(finite, np.moveaxis(values, -1, 0), np.nan), np.moveaxis(vectors, (-2, -1), (0, 1))


def _without_rounding(values: Array) -> Array:
    return np.where(abs(values) <= len(values) * EPSILON * abs(values).max(axis=0), 0.0, values)


def _solve(values: Array, directions: Array, g: Array) -> Array:
    values = _without_rounding(values)
    return apply(directions, apply(directions.swapaxes(0, 1), g) / np.where(values == 0, np.inf, values))
