"""The loss of a small dense network with one linear output, by backpropagation."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula.variables import numbered
from descentlab.mathematics.losses.over_rows import ModelLoss, loss_tex
from descentlab.mathematics.seeds import NETWORK_START, random_stream

ACTIVATIONS = ("tanh", "relu")


def parameter_count(widths: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))


class Network(ModelLoss):
    """A point lists each layer's weights (outputs × inputs, row by row) and then its biases, as torch does.

    A layer's values have shape `(*stack, units, rows)`.
    """

    def __init__(
        self, u: Array, v: Array, has_signs: bool, hidden: Sequence[int], activation: str, l2: float = 0.0
    ) -> None:
        super().__init__(u, v, has_signs, l2, sum(hidden))
        self.widths = len(self.u), *hidden, 1
        self.has_kinks = activation == "relu"
        self.tex = loss_tex(r"\,\text{net}_\theta(u_i)", has_signs, l2)
        self.cost = self.rows * (parameter_count(self.widths) // 4 + 6 * sum(hidden) + 8)
        self._layers = []
        for depth, (inputs, outputs) in enumerate(pairwise(self.widths)):
            first = parameter_count(self.widths[: depth + 1])
            biases = first + inputs * outputs
            self._layers.append(
                ((..., slice(first, biases)), (outputs, inputs), (..., slice(biases, biases + outputs), None))
            )

    @property
    def variables(self) -> tuple[str, ...]:
        """Weights are w and biases b, each counted through all the layers."""
        names: list[str] = []
        counts = {"w": 0, "b": 0}
        for inputs, outputs in pairwise(self.widths):
            for letter, count in ("w", inputs * outputs), ("b", outputs):
                names += [numbered(letter, counts[letter] + index + 1) for index in range(count)]
                counts[letter] += count
        return tuple(names)

    def drawn_start(self, seed: int) -> Array:
        """Uniform in ±1/√(the layer's inputs), as torch's layers begin."""
        reach = np.concatenate([np.full((i + 1) * o, 1 / np.sqrt(i)) for i, o in pairwise(self.widths)])
        return random_stream(seed, NETWORK_START).uniform(-reach, reach)

    def _unpacked(self, p: Array) -> list[tuple[Array, Array]]:
        stack = p.shape[:-1]
        return [(p[weights].reshape(stack + shape), p[biases]) for weights, shape, biases in self._layers]

    def _forward(self, layers: list[tuple[Array, Array]], u: Array) -> list[Array]:
        """The input of each layer, and then the output."""
        values = [u]
        for weights, biases in layers[:-1]:
            z = _product(weights, values[-1])
            z += biases
            values.append(np.maximum(z, 0.0, out=z) if self.has_kinks else np.tanh(z, z))
        weights, biases = layers[-1]
        return [*values, _product(weights, values[-1]) + biases]

    def _slope_at(self, a: Array) -> Array:
        """The activation's derivative, from its value. At its kink ReLU's is 0, as in torch."""
        return np.sign(a) if self.has_kinks else 1.0 - a * a

    def _outputs(self, p: Array, u: Array) -> Array:
        return self._forward(self._unpacked(p), u)[-1][..., 0, :]

    def _grad(self, p: Array, u: Array, v: Array) -> Array:
        layers = self._unpacked(p)
        values = self._forward(layers, u)
        delta = self._slopes(values.pop(), v[..., None, :])
        parts: list[Array] = []
        for weights, _ in reversed(layers):
            a = values.pop()
            parts[:0] = _flat(_product(delta, a.swapaxes(-1, -2))), np.add.reduce(delta, -1)
            if values:
                delta = _product(weights.swapaxes(-1, -2), delta)
                delta *= self._slope_at(a)
        return np.concatenate(parts, -1)

    def _hessian_times(self, p: Array, direction: Array) -> Array:
        """Pearlmutter's method: each step of backpropagation with its derivative, `d_…`, along the direction."""
        layers, d_layers = self._unpacked(p), self._unpacked(direction)
        values = self._forward(layers, self.u)
        d_values: list[Array] = []  # of all but the features, which do not change
        for (weights, _), (d_weights, d_biases), (a, after) in zip(layers, d_layers, pairwise(values), strict=True):
            d_z = _product(d_weights, a) + d_biases
            if d_values:
                d_z += weights @ d_values[-1]
            d_values.append(d_z if after is values[-1] else d_z * self._slope_at(after))
        output = values.pop()
        delta, d_delta = self._slopes(output, self.v), self._curvatures(output) * d_values.pop()
        parts: list[Array] = []
        for (weights, _), (d_weights, _) in zip(layers[::-1], d_layers[::-1], strict=True):
            a = values.pop()
            d_grad, d_bias = d_delta @ a.swapaxes(-1, -2), d_delta.sum(-1)
            if values:
                d_a, slope, back = d_values.pop(), self._slope_at(a), weights.swapaxes(-1, -2)
                d_grad += delta @ d_a.swapaxes(-1, -2)
                d_delta = (_product(back, d_delta) + _product(d_weights.swapaxes(-1, -2), delta)) * slope
                delta = _product(back, delta)
                if not self.has_kinks:
                    d_delta -= 2 * a * delta * d_a
                delta *= slope
            parts[:0] = _flat(d_grad), d_bias
        return np.concatenate(parts, -1)


def _product(matrix: Array, values: Array) -> Array:
    """At these sizes `np.matmul` is slow to begin, and slower still where there is only one term to sum."""
    if matrix.ndim == values.ndim == 2:
        product: Array = matrix.dot(values)
        return product
    return matrix * values if matrix.shape[-1] == 1 else matrix @ values


def _flat(matrix: Array) -> Array:
    return matrix.ravel() if matrix.ndim == 2 else matrix.reshape(len(matrix), matrix.shape[1] * matrix.shape[2])
