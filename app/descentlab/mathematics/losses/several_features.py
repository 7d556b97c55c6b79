"""Least squares and logistic regression on several features. A point is (w₁ … w_d, b)."""

from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import EPSILON, Array, PerPoint
from descentlab.mathematics.losses.over_rows import ModelLoss, loss_tex
from descentlab.mathematics.losses.standardization import centred

_TIED = 1e-8  # of the largest change of a margin: a row that changes less lies on the separating plane


class _Design:
    """A matrix `root` with independent rows for which rootᵀ·root = XᵀX/n, where X has the rows (u, 1).

    It comes from the centred features at one size, so their units cost no accuracy and do not decide the rank.
    """

    def __init__(self, u: Array) -> None:
        self.mean, self.deviations, variance = map(np.array, zip(*map(centred, u), strict=True))
        size = np.where(variance > 0, np.sqrt(variance), 1.0)
        self.left, values, right = np.linalg.svd(self.deviations.T / (size * np.sqrt(u.shape[1])), full_matrices=False)
        kept = values > 16 * EPSILON * np.sqrt(len(u)) * np.max(1 + (variance > 0) * abs(self.mean) / size)
        self.left, values, right = self.left[:, kept], values[kept], right[kept]
        rank, self.is_full = len(values), len(values) == len(u)
        self.root = np.block([[values[:, None] * right * size, np.zeros((rank, 1))], [self.mean, 1.0]])
        weights = (right / size).T / values
        self.inverse = np.block([[weights, np.zeros((len(u), 1))], [-self.mean @ weights, 1.0]])
        if not self.is_full:  # of all the right inverses, the one that gives the points nearest the origin
            span = np.linalg.qr(self.root.T)[0]
            self.inverse = span @ (span.T @ self.inverse)
        self.largest = float(np.linalg.norm(self.root, 2)) ** 2
        self.least_positive = float(np.linalg.norm(self.inverse, 2)) ** -2


class _LinearModel(ModelLoss):
    def __init__(self, u: Array, v: Array, has_signs: bool, l2: float) -> None:
        super().__init__(u, v, has_signs, l2, 2)
        self._design = _Design(self.u)
        self.has_independent_features = self._design.is_full

    def _outputs(self, p: Array, u: Array) -> Array:
        products = p[..., :-1] @ u if u.ndim == 2 else (p[:, None, :-1] @ u)[:, 0]
        return np.asarray(products + p[..., -1:])

    def _grad(self, p: Array, u: Array, v: Array) -> Array:
        return _summed(self._slopes(self._outputs(p, u), v), u)

    def _hessian_times(self, p: Array, direction: Array) -> Array:
        return _summed(self._curvatures(self._outputs(p, self.u)) * self._outputs(direction, self.u), self.u)


class MultipleLineFit(_LinearModel):
    """It is kept as f* plus a sum of squares, so only mini-batches ever visit the rows again."""

    tex = loss_tex(r"w\cdot u_i + b", False, 0.0)
    is_quadratic = True

    def __init__(self, u: Array, v: Array) -> None:
        super().__init__(u, v, False, 0.0)
        design = self._design
        self.cost = 8 + design.root.size // 2
        self.L, self.mu = design.largest, design.least_positive * design.is_full
        self.pl: float | None = design.least_positive
        mean, dv, _ = centred(self.v)
        explained = design.left.T @ dv
        self.minimum: Array = design.inverse @ np.append(explained / np.sqrt(self.rows), mean)
        self.f_star = float(np.mean(np.square(dv - design.left @ explained))) / 2

    def gap(self, x: Array) -> PerPoint:
        """f − f*, accurate even where it is too small to change f."""
        return np.square((x.T - self.minimum) @ self._design.root.T).sum(-1).T / 2

    def value(self, x: Array) -> PerPoint:
        return self.f_star + self.gap(x)

    def grad(self, x: Array) -> Array:
        return self.hessian_times(x, (x.T - self.minimum).T)

    def hessian_times(self, x: Array, v: Array) -> Array:
        return np.asarray((v.T @ self._design.root.T @ self._design.root).T)

    def hess(self, x: Array) -> Array:
        return np.asarray(np.multiply.outer(self._design.root.T @ self._design.root, np.ones(x.shape[1:])))


class MultipleLogistic(_LinearModel):
    """On signs ±1, with the penalty (l2/2)(|w|² + b²)."""

    def __init__(self, u: Array, signs: Array, l2: float) -> None:
        super().__init__(u, signs, True, l2)
        self.tex = loss_tex(r"(w\cdot u_i + b)", True, l2, "(w, b)")
        self.cost = self.rows * (8 + len(self.u) // 2)
        self.L, self.mu = self._design.largest / 4 + self.l2, self.l2
        self.pl: float | None = self.l2 or None

    @property
    def minimum(self) -> Array | None:
        """None when nothing is penalized and a plane separates the classes: a steeper curve is always better."""
        return self._solution[0]

    @property
    def f_star(self) -> float:
        """The infimum of f. Without a minimum, only rows on the separating plane itself keep any loss."""
        return self._solution[1]

    @cached_property
    def _solution(self) -> tuple[Array | None, float]:
        """Damped Newton, in a basis in which the features' units and correlations are gone."""
        basis, x = self._design.inverse, np.zeros(len(self.u) + 1)
        if self.l2:
            basis = np.linalg.inv(np.linalg.qr(np.vstack([self._design.root, np.eye(len(x)) * self.l2**0.5]), "r"))
        along, penalty = self._outputs(basis.T, self.u), self.l2 * basis.T @ basis
        for _ in range(1000):  # on separable rows each step gains a factor e, and l2 may be as small as e⁻⁷⁰⁰
            outputs = self._outputs(x, self.u)
            if not self.l2 and (self.v * outputs > 0).all():
                return None, 0.0
            hessian = (along * self._curvatures(outputs)) @ along.T + penalty
            slope = along @ self._slopes(outputs, self.v) + self.l2 * x @ basis
            move = -np.linalg.lstsq(hessian, slope, rcond=EPSILON)[0]
            step, gains = basis @ move, self.v * (move @ along)
            reach = abs(gains).max()
            if reach <= 1e-9 + 1e-14 * abs(x[:-1] @ self.u).max():
                return x + step, float(self.value(x + step))
            if not self.l2 and gains.min() >= -_TIED * reach:  # no row ever loses by going on this way
                tied = gains <= 1e3 * _TIED * reach
                rest = MultipleLogistic(self.u[:, tied], self.v[tied], 0.0).f_star if tied.any() else 0.0
                return None, rest * float(tied.mean())
            # A step that moves no margin by more than 1 is sure to descend, even where rounding hides it in f.
            f = self.value(x)
            while reach > 1 and self.value(x + step) > f:
                step, reach = step / 2, reach / 2
            x = x + step
        return x, float(self.value(x))


def _summed(slopes: Array, u: Array) -> Array:
    """Σ slopeᵢ·(uᵢ, 1)."""
    weights = slopes @ u.T if u.ndim == 2 else (u @ slopes[..., None])[..., 0]
    return np.concatenate([weights, slopes.sum(-1, keepdims=True)], -1)
