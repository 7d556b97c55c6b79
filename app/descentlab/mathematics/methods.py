"""The update rules, each written once.

A rule takes the loss as the method sees it, the start, and the step sizes, and yields each new point.
Points have shape `(2, *batch)`, so the same text runs one path, an ensemble or a map. The drivers stop it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, apply, dot
from descentlab.mathematics.line_search import backtrack, first_minimum
from descentlab.mathematics.method import Edge, Method, Rule
from descentlab.mathematics.oracle import Oracle
from descentlab.mathematics.quadratic import pseudo_solve

Etas = Iterable[PerPoint]
Points = Iterator[Array]

METHODS: dict[str, Method] = {}


def method(name: str, label: str, *equations: str, **traits: Any) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        METHODS[name] = Method(name, label, rule, equations, **traits)
        return rule

    return register


_GD_EDGE = Edge("2/L", lambda beta: 2.0, lambda h, beta: (1 - h, 0.0))
_LOOK_AHEAD = r"x_{k+1} = y_k - \eta\, \nabla f(y_k)"
_ALONG_GRADIENT = r"x_{k+1} = x_k - t\, \nabla f(x_k)"
_SCALED_STEP = r"x_{k+1} = x_k - \eta\, g_k / (\sqrt{s_{k+1}} + \epsilon)"


@method("gd", "GD", r"x_{k+1} = x_k - \eta\, \nabla f(x_k)", edge=_GD_EDGE)
def gd(f: Oracle, x: Array, etas: Etas) -> Points:
    """Gradient descent: step against the gradient."""
    for eta in etas:
        x = x - eta * f.grad(x)
        yield x


@method(
    "momentum",
    "Momentum",
    r"v_{k+1} = \beta\, v_k - \eta\, \nabla f(x_k)",
    r"x_{k+1} = x_k + v_{k+1}",
    defaults={"beta": 0.9},
    edge=Edge("2(1+β)/L", lambda beta: 2 * (1 + beta), lambda h, beta: (1 + beta - h, -beta)),
)
def momentum(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint) -> Points:
    """Polyak's heavy ball: keep a share of the last step."""
    v = np.zeros_like(x)
    for eta in etas:
        v = beta * v - eta * f.grad(x)
        x = x + v
        yield x


@method(
    "sgd",
    "SGD",
    r"x_{k+1} = x_k - \eta\, g_k",
    r"g_k \approx \nabla f(x_k)",
    edge=_GD_EDGE,
    stochastic=True,
)
def sgd(f: Oracle, x: Array, etas: Etas) -> Points:
    """Stochastic gradient descent: gradient descent with noise on."""
    return gd(f, x, etas)


def _look_ahead(f: Oracle, x: Array, etas: Etas, beta_at: Callable[[int], PerPoint]) -> Points:
    previous = x
    for k, eta in enumerate(etas):
        y = x + beta_at(k) * (x - previous)
        previous, x = x, y - eta * f.grad(y)
        yield x


@method(
    "nesterov",
    "Nesterov",
    r"y_k = x_k + \beta\, (x_k - x_{k-1})",
    _LOOK_AHEAD,
    defaults={"beta": 0.9},
    edge=Edge(
        "2(1+β)/((1+2β)L)",
        lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
        lambda h, beta: ((1 + beta) * (1 - h), -beta * (1 - h)),
    ),
)
def nesterov(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint) -> Points:
    """Nesterov's method: coast first, then take the gradient there."""
    return _look_ahead(f, x, etas, lambda k: beta)


@method(
    "nesterov-schedule",
    "Nesterov schedule",
    r"y_k = x_k + \tfrac{k-1}{k+2}\, (x_k - x_{k-1})",
    _LOOK_AHEAD,
    ages=True,
    late_limit=4 / 3,
)
def nesterov_schedule(f: Oracle, x: Array, etas: Etas) -> Points:
    """Nesterov's method with β rising towards 1, for convex losses."""
    return _look_ahead(f, x, etas, lambda k: max(k - 1, 0) / (k + 2))


@method(
    "armijo",
    "Armijo",
    _ALONG_GRADIENT,
    r"\text{shrink } t \text{ from } \eta \text{ until } f \text{ falls by } c\, t\, \|\nabla f\|^2",
    defaults={"eta": 1.0, "c": 0.5, "shrink": 0.5},
    searches=True,
)
def armijo(f: Oracle, x: Array, etas: Etas, *, c: PerPoint, shrink: PerPoint) -> Points:
    """Backtracking: shorten the step until the loss falls enough."""
    loss = f.value(x)
    for eta in etas:
        g = f.grad(x)
        x, loss = backtrack(f, x, loss, g, -g, eta, c, shrink)
        yield x


@method(
    "exact",
    "Exact search",
    _ALONG_GRADIENT,
    r"t \text{ at the first minimum on that line}",
    has_eta=False,
    searches=True,
)
def exact(f: Oracle, x: Array, etas: Etas) -> Points:
    """Steepest descent: follow the gradient's line to its first minimum."""
    for _ in etas:
        g = f.grad(x)
        x = first_minimum(f, x, g, -g)
        yield x


@method("adagrad", "AdaGrad", r"s_{k+1} = s_k + g_k^2, \quad g_k = \nabla f(x_k)", _SCALED_STEP, ages=True, stride=0.1)
def adagrad(f: Oracle, x: Array, etas: Etas) -> Points:
    """Divide each coordinate's step by the root of its summed squared gradients."""
    s = np.zeros_like(x)
    for eta in etas:
        g = f.grad(x)
        s = s + g * g
        x = x - eta * g / (np.sqrt(s) + 1e-10)
        yield x


@method(
    "rmsprop",
    "RMSProp",
    r"s_{k+1} = \beta_2 s_k + (1 - \beta_2)\, g_k^2",
    _SCALED_STEP,
    defaults={"beta2": 0.99},
    stride=0.003,
)
def rmsprop(f: Oracle, x: Array, etas: Etas, *, beta2: PerPoint) -> Points:
    """AdaGrad with a running average, so that old gradients are forgotten."""
    s = np.zeros_like(x)
    for eta in etas:
        g = f.grad(x)
        s = beta2 * s + (1 - beta2) * g * g
        x = x - eta * g / (np.sqrt(s) + 1e-8)
        yield x


@method(
    "adam",
    "Adam",
    r"m \leftarrow \beta m + (1 - \beta) g, \;\; s \leftarrow \beta_2 s + (1 - \beta_2) g^2",
    r"x_{k+1} = x_k - \eta\, \hat{m} / (\sqrt{\hat{s}} + \epsilon)",
    defaults={"beta": 0.9, "beta2": 0.999},
    stride=0.02,
)
def adam(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint, beta2: PerPoint) -> Points:
    """RMSProp with momentum, both averages corrected for starting at zero."""
    m = s = np.zeros_like(x)
    beta_k = beta2_k = 1.0
    for eta in etas:
        g = f.grad(x)
        m = beta * m + (1 - beta) * g
        s = beta2 * s + (1 - beta2) * g * g
        beta_k, beta2_k = beta_k * beta, beta2_k * beta2
        x = x - eta / (1 - beta_k) * m / (np.sqrt(s / (1 - beta2_k)) + 1e-8)
        yield x


@method(
    "newton",
    "Newton",
    r"x_{k+1} = x_k - \eta\, \nabla^2 f(x_k)^{+}\, \nabla f(x_k)",
    defaults={"eta": 1.0},
    seeks_level_spots=True,
)
def newton(f: Oracle, x: Array, etas: Etas) -> Points:
    """Jump to where the local quadratic model is level, be that a minimum or a saddle."""
    for eta in etas:
        x = x - eta * pseudo_solve(f.hess(x), f.grad(x))
        yield x


@method(
    "bfgs",
    "BFGS",
    r"x_{k+1} = x_k - t\, H_k \nabla f(x_k)",
    r"H_{k+1} (g_{k+1} - g_k) = x_{k+1} - x_k",
    defaults={"eta": 1.0, "c": 1e-4, "shrink": 0.5},
    searches=True,
)
def bfgs(f: Oracle, x: Array, etas: Etas, *, c: PerPoint, shrink: PerPoint) -> Points:
    """Learn the inverse Hessian from how the gradient changes, and backtrack along its direction."""
    H = np.multiply.outer(np.eye(2), np.ones(x.shape[1:]))
    loss, g = f.value(x), f.grad(x)
    for eta in etas:
        previous, previous_g = x, g
        x, loss = backtrack(f, x, loss, g, -apply(H, g), eta, c, shrink)
        yield x
        g = f.grad(x)
        s, y = x - previous, g - previous_g
        Hy, sy = apply(H, y), dot(s, y)
        change = ((1 + dot(y, Hy) / sy) * (s[:, None] * s) - (Hy[:, None] * s + s[:, None] * Hy)) / sy
        H = np.where((sy > 0) & np.isfinite(change).all(axis=(0, 1)), H + change, H)


@method(
    "cg",
    "Conjugate gradient",
    r"d_k = -g_k + \beta_k d_{k-1}, \;\; x_{k+1} = x_k + t\, d_k",
    r"\beta_k = \max(0,\, g_k \cdot (g_k - g_{k-1}) / \|g_{k-1}\|^2)",
    has_eta=False,
    searches=True,
)
def cg(f: Oracle, x: Array, etas: Etas) -> Points:
    """Polak–Ribière+: exact searches along directions that do not undo one another."""
    g = f.grad(x)
    d = -g
    for _ in etas:
        x = first_minimum(f, x, g, d)
        yield x
        previous_g, g = g, f.grad(x)
        d = np.fmax(dot(g, g - previous_g) / dot(previous_g, previous_g), 0) * d - g
        d = np.where(dot(g, d) < 0, d, -g)  # rounding or a kink can turn d uphill
