"""Losses that fit w·u + b to rows of data with one feature. A point is (w, b)."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.mathematics.losses.standardization import centred

_BLOCK = 32_768  # points × rows worked on at once: few enough to stay in the processor's cache


class LineFit:
    """Least squares. It is kept as f* plus two squares, so only mini-batches ever visit the rows again."""

    tex = r"\frac{1}{2n}\sum_{i=1}^{n}(w\,u_i + b - v_i)^2"
    cost = 8
    is_quadratic = True

    def __init__(self, u: ArrayLike, v: ArrayLike) -> None:
        self.u, self.v = np.array(u, float), np.array(v, float)
        self.rows = len(self.u)
        self._mean, self._du, self._variance = centred(self.u)
        v_mean, dv, _ = centred(self.v)
        self.L = _largest_eigenvalue(self._mean, self._variance)
        self.mu = self._variance / self.L  # the determinant over L; the usual formula cancels when κ is large
        self.pl: float | None = self.mu or self.L
        if self._variance:
            w = float(np.mean(self._du * dv)) / self._variance
            self.minimum = np.array([w, v_mean - w * self._mean])
        else:
            self.minimum = _nearest_with_prediction(self._mean, v_mean)
        self._residuals = self.minimum[0] * self._du - dv
        self.f_star = float(np.mean(self._residuals * self._residuals)) / 2

    def outputs(self, x: Array, u: Array) -> Array:
        return _line(x, u[0])

    def gap(self, x: Array) -> PerPoint:
        """f − f*, accurate even where it is too small to change f."""
        tilt, lift = self._errors(x[0], x[1])
        return (self._variance * tilt * tilt + lift * lift) / 2

    def value(self, x: Array) -> PerPoint:
        return self.f_star + self.gap(x)

    def grad(self, x: Array) -> Array:
        tilt, lift = self._errors(x[0], x[1])
        return np.array([self._variance * tilt + self._mean * lift, lift])

    def hess(self, x: Array) -> Array:
        matrix = np.array([[self._variance + self._mean * self._mean, self._mean], [self._mean, 1.0]])
        return np.multiply.outer(matrix, np.ones(np.shape(x)[1:]))

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        def sums(w: PerPoint, b: PerPoint, drawn: Integers) -> list[PerPoint]:
            tilt, lift = self._errors(w, b)
            residuals = tilt * self._du[drawn] + lift + self._residuals[drawn]
            return [(residuals * self.u[drawn]).sum(-1), residuals.sum(-1)]

        return _in_blocks(sums, x, len(rows), rows) / len(rows)

    def _errors(self, w: PerPoint, b: PerPoint) -> tuple[PerPoint, PerPoint]:
        """How far a line is from the best one: in slope, and in height at the mean feature."""
        tilt = w - self.minimum[0]
        return tilt, self._mean * tilt + (b - self.minimum[1])


class Logistic:
    """Logistic regression on signs ±1, with the penalty (l2/2)(w² + b²). Equal rows are summed as one."""

    is_quadratic = False

    def __init__(self, u: ArrayLike, signs: ArrayLike, l2: float) -> None:
        self.u, self.signs, self.l2 = np.array(u, float), np.array(signs, float), float(l2)
        self.tex = r"\frac{1}{n}\sum_i\ln(1 + e^{-s_i(w u_i + b)})" + r" + \frac{\lambda}{2}(w^2 + b^2)" * bool(l2)
        self.rows = len(self.u)
        self._low, low_counts = np.unique(self.u[self.signs < 0], return_counts=True)
        self._high, high_counts = np.unique(self.u[self.signs > 0], return_counts=True)
        self._u = np.concatenate([self._low, self._high])
        self._s = np.repeat([-1.0, 1.0], [len(self._low), len(self._high)])
        self._share = np.concatenate([low_counts, high_counts]) / self.rows
        self._pull = -self._s * self._share
        self._mean, _, self._variance = centred(self.u)
        self.cost = 8 * len(self._u)
        self.L = _largest_eigenvalue(self._mean, self._variance) / 4 + self.l2
        self.mu = self.l2
        self.pl: float | None = self.l2 or None  # unpenalized, f grows without limit while its gradient is bounded

    @cached_property
    def minimum(self) -> Array | None:
        """None when nothing is penalized and a threshold separates the classes: a steeper curve is always better."""
        low, high = self._low, self._high
        if self.l2:
            return self._newton()
        if not (len(low) and len(high)):
            return None
        if not self._variance:
            return _nearest_with_prediction(self._mean, math.log(self._share[1] / self._share[0]))
        return None if low[-1] <= high[0] or high[-1] <= low[0] else self._newton()

    @cached_property
    def f_star(self) -> float:
        """The infimum of f. Without a minimum, only rows of both classes on the threshold itself keep any loss."""
        if self.minimum is not None:
            return float(self.value(self.minimum))
        tied = self._share[np.isin(self._u, np.intersect1d(self._low, self._high))]
        return float(np.sum(tied * np.log(tied.sum() / tied)))

    def outputs(self, x: Array, u: Array) -> Array:
        return _line(x, u[0])

    def value(self, x: Array) -> PerPoint:
        def sums(w: PerPoint, b: PerPoint) -> list[PerPoint]:
            t = _margins(-w, -b, self._u, self._s)
            loss = np.minimum(t, 40.0)  # from here on ln(1 + eᵗ) rounds to t
            np.log1p(np.exp(loss, out=loss), out=loss)
            np.maximum(loss, t, out=loss)
            loss *= self._share
            return [loss.sum(-1)]

        return _in_blocks(sums, x, len(self._u))[0] + (self.l2 * x[0] * x[0] + self.l2 * x[1] * x[1]) / 2

    def grad(self, x: Array) -> Array:
        def sums(w: PerPoint, b: PerPoint) -> list[PerPoint]:
            slopes = _slopes(w, b, self._u, self._s, self._pull)
            return [(slopes * self._u).sum(-1), slopes.sum(-1)]

        return _in_blocks(sums, x, len(self._u)) + self.l2 * x

    def hess(self, x: Array) -> Array:
        def sums(w: PerPoint, b: PerPoint) -> list[PerPoint]:
            h = self._curvatures(w, b)
            hu = h * self._u
            return [(hu * self._u).sum(-1), hu.sum(-1), h.sum(-1)]

        ww, wb, bb = _in_blocks(sums, x, len(self._u))
        return np.array([[ww + self.l2, wb], [wb, bb + self.l2]])

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        def sums(w: PerPoint, b: PerPoint, drawn: Integers) -> list[PerPoint]:
            u, s = self.u[drawn], self.signs[drawn]
            slopes = _slopes(w, b, u, s, -s)
            return [(slopes * u).sum(-1), slopes.sum(-1)]

        return _in_blocks(sums, x, len(rows), rows) / len(rows) + self.l2 * x

    def _curvatures(self, w: PerPoint, b: PerPoint) -> Array:
        e = np.exp(-np.abs(w * self._u + b))
        curvatures: Array = self._share * e / ((1 + e) * (1 + e))
        return curvatures

    def _newton(self) -> Array:
        """Damped Newton. Eliminating b centres the feature, so awkward units cost the solve no accuracy."""
        u, l2, x = self._u, self.l2, np.zeros(2)
        for _ in range(1000):  # on separable rows each step gains a factor e, and l2 may be as small as e⁻⁷⁰⁰
            w, b = x
            g, h = _slopes(w, b, u, self._s, self._pull), self._curvatures(w, b)
            centre = np.sum(h * u) / (h.sum() + l2)
            du = u - centre
            dw = (np.sum(g * du) + l2 * (w - centre * b)) / (np.sum(h * du * du) + l2 * (1 + centre * centre))
            step = np.array([dw, (g.sum() + l2 * b) / (h.sum() + l2) - centre * dw])
            reach = np.abs(_line(step, u)).max()
            if reach <= 1e-9 + 1e-14 * np.abs(w * u).max():
                return x - step
            # A step that moves no margin by more than 1 is sure to descend, even where rounding hides it in f.
            f = self.value(x)
            while reach > 1 and self.value(x - step) > f:
                step, reach = step / 2, reach / 2
            x = x - step
        return x


def probability(log_odds: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def _largest_eigenvalue(mean: float, variance: float) -> float:
    """Of XᵀX/n, where X has the rows (u, 1)."""
    square = variance + mean * mean
    return (square + 1 + math.hypot(square - 1, 2 * mean)) / 2


def _nearest_with_prediction(u: float, prediction: float) -> Array:
    """The point of least norm on the line w·u + b = prediction."""
    return np.array([u, 1.0]) * (prediction / (u * u + 1))


def _line(x: Array, u: ArrayLike) -> Array:
    u = np.asarray(u, float)
    w, b = np.reshape(x, np.shape(x) + (1,) * u.ndim)
    return np.asarray(w * u + b)


def _margins(w: PerPoint, b: PerPoint, u: Array, s: Array) -> Array:
    margins: Array = w * u
    margins += b
    margins *= s
    return margins


def _slopes(w: PerPoint, b: PerPoint, u: Array, s: Array, pull: Array) -> Array:
    """pull/(1 + e^margin): each row's derivative of the loss with respect to w·u + b."""
    e = _margins(w, b, u, s)
    with np.errstate(over="ignore"):  # dividing by infinity gives the right answer, 0
        np.exp(e, out=e)
    e += 1
    return np.divide(pull, e, out=e)


def _in_blocks(sums: Callable[..., Sequence[PerPoint]], x: Array, terms: int, *draws: Integers) -> Array:
    """`sums(w, b, *draws)` at every point, a few points at a time.

    The terms always lie along a contiguous last axis, so NumPy adds them in one order for a point and for a batch.
    """
    batch = np.shape(x)[1:]
    if not batch:
        return np.array(sums(x[0], x[1], *draws))
    w, b = np.reshape(x, (2, -1, 1))
    by_point = [rows if rows.ndim == 1 else rows.reshape(terms, -1).T for rows in draws]
    size = max(1, _BLOCK // terms)
    blocks = []
    for first in range(0, max(1, len(w)), size):
        block = slice(first, first + size)
        drawn = [rows if rows.ndim == 1 else np.ascontiguousarray(rows[block]) for rows in by_point]
        blocks.append(sums(w[block], b[block], *drawn))
    return np.concatenate(blocks, axis=1).reshape(len(blocks[0]), *batch)
