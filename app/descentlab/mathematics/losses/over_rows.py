"""What the losses of models with any number of parameters share: the rows, their errors, and the penalty."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint

_BLOCK = 65_536  # numbers worked on at once: few enough to stay in the processor's cache


class ModelLoss(ABC):
    """The mean over the rows of half the squared error, or of the logistic loss if the targets are signs ±1.

    `u` has shape `(features, rows)`. A model works on `p`, which is one point or a stack of them with the parameters
    along the last axis, as `np.matmul` wants it.
    """

    is_quadratic = False

    def __init__(self, u: Array, v: Array, has_signs: bool, l2: float, width: int) -> None:
        """`width` is about how many numbers the model holds for each row while it works."""
        self.u, self.v = np.array(u, float, order="C", ndmin=2), np.array(v, float)
        self.has_signs, self.l2, self.rows, self._width = has_signs, float(l2), len(self.v), width

    @abstractmethod
    def _outputs(self, p: Array, u: Array) -> Array:
        """Shape `(*stack, rows)`."""

    @abstractmethod
    def _grad(self, p: Array, u: Array, v: Array) -> Array:
        """Without the penalty. `u` and `v` may have the stack's axis too."""

    @abstractmethod
    def _hessian_times(self, p: Array, direction: Array) -> Array:
        """Without the penalty. One point may come with a stack of directions."""

    def outputs(self, x: Array, u: Array) -> Array:
        """The predictions, or the log-odds of the sign +1, of shape `(*batch, rows of u)`."""
        pieces = np.array_split(u, 4 * u.shape[1] * self._width // _BLOCK + 1, axis=1)
        found = [self._in_blocks(partial(self._outputs, u=piece), piece.shape[1], x) for piece in pieces]
        return np.moveaxis(np.concatenate(found), 0, -1)

    def value(self, x: Array) -> PerPoint:
        mean = self._in_blocks(lambda p: self._mean_loss(self._outputs(p, self.u))[..., None], self.rows, x)[0]
        return mean + self.l2 / 2 * np.square(x).sum(0) if self.l2 else mean

    def grad(self, x: Array) -> Array:
        if x.ndim == 1:  # the commonest call by far
            g = self._grad(x, self.u, self.v)
        else:
            g = self._in_blocks(lambda p: self._grad(p, self.u, self.v), self.rows, x)
        return g + self.l2 * x if self.l2 else g

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        if rows.ndim == 1:
            u, v = self.u[:, rows], self.v[rows]
            g = self._in_blocks(lambda p: self._grad(p, u, v), len(rows), x)
        else:
            g = self._in_blocks(lambda p, r: self._grad(p, self.u[:, r].swapaxes(0, 1), self.v[r]), len(rows), x, rows)
        return g + self.l2 * x if self.l2 else g

    def hessian_times(self, x: Array, v: Array) -> Array:
        return self._in_blocks(self._hessian_times, self.rows, x, v) + self.l2 * v

    def hess(self, x: Array) -> Array:
        n = len(x)
        matrices = np.reshape([self._hessian(point) for point in x.reshape(n, -1).T], (-1, n, n))
        symmetric = (matrices + matrices.swapaxes(1, 2)) / 2 + self.l2 * np.eye(n)
        return np.asarray(np.moveaxis(symmetric, 0, -1).reshape(n, *x.shape))

    def _hessian(self, p: Array) -> Array:
        return self._in_blocks(lambda direction: self._hessian_times(p, direction), self.rows, np.eye(len(p)))

    def _mean_loss(self, outputs: Array) -> Array:
        if not self.has_signs:
            return np.asarray(np.square(outputs - self.v).sum(-1) / (2 * self.rows))
        t = -self.v * outputs
        return np.asarray((np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t)))).sum(-1) / self.rows)

    def _slopes(self, outputs: Array, v: Array) -> Array:
        """The derivative of the mean loss with respect to each row's output."""
        if not self.has_signs:
            return np.asarray((outputs - v) / v.shape[-1])
        return np.asarray(v / (-v.shape[-1] * (1 + np.exp(np.minimum(v * outputs, 690.0)))))  # e⁶⁹⁰ is still finite

    def _curvatures(self, outputs: Array) -> Array:
        """The second derivative."""
        if not self.has_signs:
            return np.full(outputs.shape, 1 / self.rows)
        e = np.exp(-np.abs(outputs))
        return np.asarray(e / ((1 + e) * (1 + e) * self.rows))

    def _in_blocks(self, work: Callable[..., Array], rows: int, *arrays: Array | Integers) -> Array:
        """`work` on stacks of a few points at a time. The arrays and the result have the batch's axes last."""
        if not (batch := arrays[0].shape[1:]):
            return work(*arrays)
        stacks = [each.reshape(len(each), -1).T for each in arrays]
        size = max(1, _BLOCK // (rows * self._width + len(arrays[0])))
        firsts = range(0, max(1, len(stacks[0])), size)
        blocks = [work(*(np.ascontiguousarray(each[first : first + size]) for each in stacks)) for first in firsts]
        return np.concatenate(blocks).T.reshape(blocks[0].shape[1], *batch)


def loss_tex(prediction: str, has_signs: bool, l2: float, parameters: str = r"\theta") -> str:
    mean = (
        rf"\frac{{1}}{{n}}\sum_i\ln(1 + e^{{-s_i{prediction}}})"
        if has_signs
        else rf"\frac{{1}}{{2n}}\sum_{{i=1}}^{{n}}({prediction} - v_i)^2"
    )
    return mean + rf" + \frac{{\lambda}}{{2}}\|{parameters}\|^2" * bool(l2)
