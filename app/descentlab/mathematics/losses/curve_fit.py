"""Least squares for a typed model of one feature, x. Its other letters are the parameters."""

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.losses.over_rows import ModelLoss, loss_tex

FEATURE = "x"


class CurveFit(ModelLoss):
    def __init__(self, u: Array, v: Array, model: Formula) -> None:
        super().__init__(u, v, False, 0.0, len(model.variables))
        self.model, self._feature = model, model.variables.index(FEATURE)
        self._own = np.delete(np.arange(len(model.variables)), self._feature)
        self.variables = tuple(name for name in model.variables if name != FEATURE)
        self.has_kinks = model.has_kinks
        self.tex = loss_tex(r"\text{model}(x_i)", False, 0.0)
        self.cost = self.rows * (2 * model.cost + 4 * len(model.variables))

    def jacobian(self, p: Array) -> Array:
        """Of the predictions at one point: shape `(parameters, rows)`."""
        return self.model.grad(self._inputs(p, self.u))[self._own]

    def passes_limit(self, x: Array, limit: FloatLimit) -> Mask:
        """In the model at some row or, if the model has every value, in the sum of squares."""

        def at(p: Array) -> bool:
            inputs = self._inputs(p, self.u)
            is_whole = limit == "over" and np.isfinite([self.model.value(inputs), *self.jacobian(p)]).all()
            return bool(is_whole or self.model.passes_limit(inputs, limit).any())

        return np.array([at(p) for p in x.T], dtype=bool)

    def _inputs(self, p: Array, u: Array) -> Array:
        """The formula's variables, of shape `(variables, *stack, rows)`."""
        inputs = np.empty((len(self._own) + 1, *p.shape[:-1], u.shape[-1]))
        inputs[self._own], inputs[self._feature] = p.T[..., None], u[..., 0, :]
        return inputs

    def _outputs(self, p: Array, u: Array) -> Array:
        return np.asarray(self.model.value(self._inputs(p, u)))

    def _grad(self, p: Array, u: Array, v: Array) -> Array:
        inputs = self._inputs(p, u)
        slopes = self._slopes(self.model.value(inputs), v)
        return np.asarray((self.model.grad(inputs)[self._own] * slopes).sum(-1).T)

    def _hessian(self, p: Array) -> Array:
        """Of a stack too."""
        inputs = self._inputs(p, self.u)
        slopes, first = self._slopes(self.model.value(inputs), self.v), self.model.grad(inputs)[self._own]
        second = (self.model.hess(inputs) * slopes).sum(-1)[np.ix_(self._own, self._own)]
        return np.asarray(np.einsum("i...r,j...r->...ij", first, first) / self.rows + second.T)

    def _hessian_times(self, p: Array, direction: Array) -> Array:
        return np.asarray((self._hessian(p) @ direction[..., None])[..., 0])

    def hess(self, x: Array) -> Array:
        n = len(x)
        flat = self._in_blocks(lambda p: self._hessian(p).reshape(*p.shape[:-1], n * n), n * self.rows, x)
        return flat.reshape(n, *x.shape)
