"""Losses of any number of variables, for the tests."""

import numpy as np

from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective, with_exact_facts


class LeastSquares:
    tex, cost, is_quadratic = "", 100, True

    def __init__(self, A, b):
        self.A, self.b = A, b

    def _residuals(self, x):
        return (x.T @ self.A.T - self.b).T

    def value(self, x):
        return (self._residuals(x) ** 2).mean(axis=0) / 2

    def grad(self, x):
        return (self._residuals(x).T @ self.A).T / len(self.b)

    def hess(self, x):
        return np.multiply.outer(self.A.T @ self.A / len(self.b), np.ones(x.shape[1:]))

    def hessian_times(self, x, v):
        return (v.T @ self.A.T @ self.A).T / len(self.b)


class Wells:
    """A double well along each variable."""

    tex, cost, is_quadratic = "", 100, False

    def __init__(self, dense=True):
        self.dense = dense

    def value(self, x):
        return ((x * x - 1) ** 2).sum(axis=0) / 4

    def grad(self, x):
        return x * (x * x - 1)

    def hess(self, x):
        assert self.dense, "the whole Hessian was asked for"
        return np.einsum("ij,i...->ij...", np.eye(len(x)), 3 * x * x - 1)

    def hessian_times(self, x, v):
        return (3 * x * x - 1) * v


def objective_of(function, n):
    start, names = tuple(np.linspace(-2, 1.7, n).tolist()), tuple(f"x{i + 1}" for i in range(n))
    return with_exact_facts(Objective("test", "Test", function, "", Box.around((0,) * n, 6.0), start, names))


def least_squares(n, rows=None):
    random, rows = np.random.default_rng(n), rows or 4 * n
    return objective_of(LeastSquares(random.standard_normal((rows, n)), random.standard_normal(rows)), n)
