"""The update rules, each written once, with what One step shows of it.

A rule takes the loss as the method sees it, the start, and the step sizes. It yields each new point with the named
parts that made it, among them the gradient `g` that it used. Points have shape `(n, *batch)`, so the same text runs
one path, an ensemble or a map, in any number of variables.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, apply, dot, shifted
from descentlab.mathematics.losses.curvature import eigenvalues, pseudo_solve
from descentlab.mathematics.methods.explanation import Explanation, Parts, as_tex
from descentlab.mathematics.methods.line_search import backtrack, first_minimum
from descentlab.mathematics.methods.method import Linear, Method, Optimum, Rule, Steps
from descentlab.mathematics.methods.oracle import Oracle

Etas = Iterable[PerPoint]

METHODS: dict[str, Method] = {}  # in the menu's order


def method(name: str, label: str, *equations: str, **traits: Any) -> Callable[[Rule], Method]:
    return lambda rule: METHODS.setdefault(name, Method.of(rule, name, label, equations, **traits))


@method(
    "gd",
    "GD",
    r"x_{k+1} = x_k - \eta\, \nabla f(x_k)",
    explain=lambda p: Explanation("<x> - <eta> <g>", rate=p.eta),
    memoryless=True,
    linear=Linear(
        edge="2/L",
        limit=lambda beta: 2.0,
        recurrence=lambda h, beta: (1 - h, 0.0),
        optimum=lambda L, mu: Optimum({"eta": 2 / (L + mu)}, (L - mu) / (L + mu), "η = 2/(L+μ)"),
    ),
    stays_in_span=True,
)
def gd(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Gradient descent: step against the gradient."""
    for eta in etas:
        g = f.grad(x)
        x = x - eta * g
        yield x, {"g": g}


def _fastest_momentum(L: float, mu: float) -> Optimum:
    high, low = math.sqrt(L), math.sqrt(mu)
    rate = (high - low) / (high + low)
    return Optimum({"eta": 4 / (high + low) ** 2, "beta": rate * rate}, rate, "η = 4/(√L+√μ)², β = ((√κ−1)/(√κ+1))²")


@method(
    "momentum",
    "Momentum",
    r"v_{k+1} = \beta\, v_k - \eta\, \nabla f(x_k)",
    r"x_{k+1} = x_k + v_{k+1}",
    explain=lambda p: Explanation(
        "v_{k+1} = <beta:6> <old.v> - <eta> <g> = <v>", "<x> + <v>", rate=p.eta, carried=("velocity", p.beta * p.old.v)
    ),
    defaults={"beta": 0.9},
    linear=Linear(
        edge="2(1+β)/L",
        limit=lambda beta: 2 * (1 + beta),
        recurrence=lambda h, beta: (1 + beta - h, -beta),
        optimum=_fastest_momentum,
    ),
    stays_in_span=True,
)
def momentum(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint) -> Steps:
    """Polyak's heavy ball: keep a share of the last step."""
    v = np.zeros_like(x)
    for eta in etas:
        g = f.grad(x)
        v = beta * v - eta * g
        x = x + v
        yield x, {"g": g, "v": v}


sgd = METHODS["sgd"] = replace(
    gd,
    name="sgd",
    label="SGD",
    summary="Stochastic gradient descent: gradient descent with noise on.",
    equations=(r"x_{k+1} = x_k - \eta\, g_k", r"g_k \approx \nabla f(x_k)"),
    noiseless=gd,
)


def _look_ahead(f: Oracle, x: Array, etas: Etas, beta_at: Callable[[int], PerPoint]) -> Steps:
    previous = x
    for k, eta in enumerate(etas):
        beta, last = beta_at(k), x - previous
        y = x + beta * last
        g = f.grad(y)
        previous, x = x, y - eta * g
        yield x, {"g": g, "at": y, "beta": beta, "last": last}


def _explain_look_ahead(p: Parts) -> Explanation:
    lines = "y_{k} = <x> + <beta:4> <last> = <at:4>", "<at:4> - <eta> <g>"
    return Explanation(*lines, rate=p.eta, carried=("look-ahead", p.at - p.x))


def _fastest_nesterov(L: float, mu: float) -> Optimum:
    """On quadratics this beats the settings of its guarantee, which have to serve every strongly convex loss."""
    root = math.sqrt(3 * L / mu + 1)
    settings = {"eta": 4 / (3 * L + mu), "beta": (root - 2) / (root + 2)}
    return Optimum(settings, 1 - 2 / root, "η = 4/(3L+μ), β = (√(3κ+1)−2)/(√(3κ+1)+2)")


def _guaranteed_nesterov(L: float, mu: float) -> Optimum:
    root = math.sqrt(L / mu)
    settings = {"eta": 1 / L, "beta": (root - 1) / (root + 1)}
    return Optimum(settings, 1 - 1 / root, "η = 1/L, β = (√κ−1)/(√κ+1), as in its guarantee")


_LOOK_AHEAD = r"x_{k+1} = y_k - \eta\, \nabla f(y_k)"


@method(
    "nesterov",
    "Nesterov",
    r"y_k = x_k + \beta\, (x_k - x_{k-1})",
    _LOOK_AHEAD,
    explain=_explain_look_ahead,
    defaults={"beta": 0.9},
    linear=Linear(
        edge="2(1+β)/((1+2β)L)",
        limit=lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
        recurrence=lambda h, beta: ((1 + beta) * (1 - h), -beta * (1 - h)),
        optimum=_fastest_nesterov,
        textbook=_guaranteed_nesterov,
    ),
    stays_in_span=True,
)
def nesterov(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint) -> Steps:
    """Nesterov's method: coast first, then take the gradient there."""
    return _look_ahead(f, x, etas, lambda k: beta)


@method(
    "nesterov-schedule",
    "Nesterov schedule",
    r"y_k = x_k + \tfrac{k-1}{k+2}\, (x_k - x_{k-1})",
    _LOOK_AHEAD,
    explain=_explain_look_ahead,
    ages=True,
    late_limit=4 / 3,
    stays_in_span=True,
)
def nesterov_schedule(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Nesterov's method with β rising towards 1, for convex losses."""
    return _look_ahead(f, x, etas, lambda k: max(k - 1, 0) / (k + 2))


_ALONG_GRADIENT = r"x_{k+1} = x_k - t\, \nabla f(x_k)"


@method(
    "armijo",
    "Armijo",
    _ALONG_GRADIENT,
    r"\text{shrink } t \text{ from } \eta \text{ until } f \text{ falls by } c\, t\, \|\nabla f\|^2",
    explain=lambda p: Explanation("<x> - <t> <g>", rate=p.t, trials=p.x - np.outer(p.tried, p.g)),
    defaults={"eta": 1.0, "c": 0.5, "shrink": 0.5},
    searches=True,
    memoryless=True,
    stays_in_span=True,
)
def armijo(f: Oracle, x: Array, etas: Etas, *, c: PerPoint, shrink: PerPoint) -> Steps:
    """Backtracking: shorten the step until the loss falls enough."""
    loss = f.value(x)
    for eta in etas:
        g = f.grad(x)
        x, loss, tried = backtrack(f, x, loss, g, -g, eta, c, shrink)
        yield x, {"g": g, "t": tried[-1], "tried": tried}


@method(
    "exact",
    "Exact search",
    _ALONG_GRADIENT,
    r"t \text{ at the first minimum on that line}",
    explain=lambda p: Explanation("<x> - <t> <g>", rate=p.t),
    has_eta=False,
    searches=True,
    memoryless=True,
    stays_in_span=True,
)
def exact(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Steepest descent: follow the gradient's line to its first minimum."""
    for _ in etas:
        g = f.grad(x)
        x, t = first_minimum(f, x, g, -g)
        yield x, {"g": g, "t": t}


def _rescaled(p: Parts, *lines: str, pulled: Array, origin: str = "<x>", **more: Any) -> Explanation:
    """For a rule that steps by −η·`pulled`/`p.root`."""
    traits = {"rate": p.eta / p.root, "pull": "rescaled pull", "values": {"scaled": pulled / p.root}} | more
    return Explanation(*lines, f"{origin} - <eta> <scaled>", **traits)


_SCALED_STEP = r"x_{k+1} = x_k - \eta\, g_k / (\sqrt{s_{k+1}} + \epsilon)"
_AVERAGE_SQUARE = "s_{k+1} = <beta2:6> <old.s> + <1-beta2> {<g>}^2 = <s>"


@method(
    "adagrad",
    "AdaGrad",
    r"s_{k+1} = s_k + g_k^2, \quad g_k = \nabla f(x_k)",
    _SCALED_STEP,
    explain=lambda p: _rescaled(p, "s_{k+1} = <old.s> + {<g>}^2 = <s>", pulled=p.g),
    ages=True,
    stride=0.1,
    is_adaptive=True,
)
def adagrad(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Divide each coordinate's step by the root of its summed squared gradients."""
    s = np.zeros_like(x)
    for eta in etas:
        g = f.grad(x)
        s = s + g * g
        root = np.sqrt(s) + 1e-10
        x = x - eta * g / root
        yield x, {"g": g, "s": s, "root": root}


@method(
    "rmsprop",
    "RMSProp",
    r"s_{k+1} = \beta_2 s_k + (1 - \beta_2)\, g_k^2",
    _SCALED_STEP,
    explain=lambda p: _rescaled(p, _AVERAGE_SQUARE, pulled=p.g),
    defaults={"beta2": 0.99},
    stride=0.003,
    is_adaptive=True,
)
def rmsprop(f: Oracle, x: Array, etas: Etas, *, beta2: PerPoint) -> Steps:
    """AdaGrad with a running average, so that old gradients are forgotten."""
    s = np.zeros_like(x)
    for eta in etas:
        g = f.grad(x)
        s = beta2 * s + (1 - beta2) * g * g
        root = np.sqrt(s) + 1e-8
        x = x - eta * g / root
        yield x, {"g": g, "s": s, "root": root}


def _explain_adam(p: Parts, **more: Any) -> Explanation:
    rate, lines = p.eta / p.correction / p.root, ("m_{k+1} = <beta:6> <old.m> + <1-beta> <g> = <m>", _AVERAGE_SQUARE)
    carried = "velocity", -rate * p.beta * p.old.m
    return _rescaled(p, *lines, pulled=p.m / p.correction, rate=rate * (1 - p.beta), carried=carried, **more)


def _adam(f: Oracle, x: Array, etas: Etas, beta: PerPoint, beta2: PerPoint, weight_decay: float) -> Steps:
    m = s = np.zeros_like(x)
    beta_k = beta2_k = 1.0
    for eta in etas:
        g = f.grad(x)
        m = beta * m + (1 - beta) * g
        s = beta2 * s + (1 - beta2) * g * g
        beta_k, beta2_k = beta_k * beta, beta2_k * beta2
        correction, root = 1 - beta_k, np.sqrt(s / (1 - beta2_k)) + 1e-8
        x = ((1 - eta * weight_decay) * x if weight_decay else x) - eta / correction * m / root
        yield x, {"g": g, "m": m, "s": s, "correction": correction, "root": root}


_AVERAGES = r"m \leftarrow \beta m + (1 - \beta) g, \;\; s \leftarrow \beta_2 s + (1 - \beta_2) g^2"


@method(
    "adam",
    "Adam",
    _AVERAGES,
    r"x_{k+1} = x_k - \eta\, \hat{m} / (\sqrt{\hat{s}} + \epsilon)",
    explain=_explain_adam,
    defaults={"beta": 0.9, "beta2": 0.999},
    stride=0.02,
    is_adaptive=True,
)
def adam(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint, beta2: PerPoint) -> Steps:
    """RMSProp with momentum, both averages corrected for starting at zero."""
    return _adam(f, x, etas, beta, beta2, 0.0)


@method(
    "adamw",
    "AdamW",
    _AVERAGES,
    r"x_{k+1} = (1 - \eta\lambda)\, x_k - \eta\, \hat{m} / (\sqrt{\hat{s}} + \epsilon)",
    explain=lambda p: _explain_adam(
        p, origin=as_tex(1 - p.eta * p.weight_decay, 6) + " <x>", decay=-p.eta * p.weight_decay * p.x
    ),
    defaults={"beta": 0.9, "beta2": 0.999, "weight_decay": 0.01},
    stride=0.02,
    is_adaptive=True,
    decouples_decay=True,
)
def adamw(f: Oracle, x: Array, etas: Etas, *, beta: PerPoint, beta2: PerPoint, weight_decay: float) -> Steps:
    """Adam with weight decay that shrinks the point directly, instead of being rescaled with the gradient."""
    return _adam(f, x, etas, beta, beta2, weight_decay)


@method(
    "newton",
    "Newton",
    r"x_{k+1} = x_k - \eta\, \nabla^2 f(x_k)^{+}\, \nabla f(x_k)",
    explain=lambda p: Explanation("<x> - <eta> {<H>}^{+} <g>", turn="turn by curvature", model=p.H),
    defaults={"eta": 1.0},
    memoryless=True,
    seeks_level_spots=True,
    matrix_power=3,
)
def newton(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Jump to where the local quadratic model is level, be that a minimum or a saddle."""
    for eta in etas:
        H, g = f.hess(x), f.grad(x)
        x = x - eta * pseudo_solve(H, g)
        yield x, {"g": g, "H": H}


def _positive_shift(H: Array) -> PerPoint:
    """0 if H is positive definite. Otherwise it reverses the lowest curvature, and lifts it a little further."""
    lowest, highest = eigenvalues(H)[[0, -1]]
    size = np.maximum(-lowest, highest)
    return np.where(lowest > 0, 0.0, np.where(size == 0, 1.0, 1e-3 * size - 2 * lowest))[()]


@method(
    "damped-newton",
    "Damped Newton",
    r"d_k = -(\nabla^2 f(x_k) + \rho I)^{-1}\, \nabla f(x_k)",
    r"x_{k+1} = x_k + t\, d_k, \;\; t \text{ by backtracking}",
    explain=lambda p: Explanation(
        "d_{k} = -{<H>}^{-1} <g> = <d>",
        "<x> + <t> <d>",
        turn="turn by curvature",
        trials=p.x + np.outer(p.tried, p.d),
        model=p.H,
    ),
    defaults={"eta": 1.0, "c": 1e-4, "shrink": 0.5},
    searches=True,
    memoryless=True,
    matrix_power=3,
)
def damped_newton(f: Oracle, x: Array, etas: Etas, *, c: PerPoint, shrink: PerPoint) -> Steps:
    """Newton's direction, made to point downhill, with a step that is shortened until the loss falls enough."""
    loss = f.value(x)
    for eta in etas:
        H, g = f.hess(x), f.grad(x)
        H = shifted(H, shift := _positive_shift(H))
        d = -pseudo_solve(H, g)
        x, loss, tried = backtrack(f, x, loss, g, d, eta, c, shrink)
        yield x, {"g": g, "H": H, "shift": shift, "d": d, "t": tried[-1], "tried": tried}


@method(
    "bfgs",
    "BFGS",
    r"x_{k+1} = x_k - t\, H_k \nabla f(x_k)",
    r"H_{k+1} (g_{k+1} - g_k) = x_{k+1} - x_k",
    explain=lambda p: Explanation("<x> - <t> <Hg>", turn="turn by curvature", trials=p.x - np.outer(p.tried, p.Hg)),
    defaults={"eta": 1.0, "c": 1e-4, "shrink": 0.5},
    searches=True,
    stays_in_span=True,
    matrix_power=2,
)
def bfgs(f: Oracle, x: Array, etas: Etas, *, c: PerPoint, shrink: PerPoint) -> Steps:
    """Learn the inverse Hessian from how the gradient changes, and backtrack along its direction."""
    H = np.multiply.outer(np.eye(len(x)), np.ones(x.shape[1:]))
    loss, g = f.value(x), f.grad(x)
    for eta in etas:
        previous, previous_g, Hg = x, g, apply(H, g)
        x, loss, tried = backtrack(f, x, loss, g, -Hg, eta, c, shrink)
        yield x, {"g": g, "Hg": Hg, "t": tried[-1], "tried": tried}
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
    explain=lambda p: Explanation(
        "d_{k} = -<g> + <beta> <old.d> = <d>", "<x> + <t> <d>", rate=p.t, carried=("old direction", p.t * (p.d + p.g))
    ),
    has_eta=False,
    searches=True,
    stays_in_span=True,
)
def cg(f: Oracle, x: Array, etas: Etas) -> Steps:
    """Polak–Ribière+: exact searches along directions that do not undo one another."""
    g = f.grad(x)
    d, beta = -g, 0.0
    for _ in etas:
        x, t = first_minimum(f, x, g, d)
        yield x, {"g": g, "d": d, "t": t, "beta": beta}
        previous_g, g = g, f.grad(x)
        beta = np.fmax(dot(g, g - previous_g) / dot(previous_g, previous_g), 0)
        d = beta * d - g
        downhill = dot(g, d) < 0  # rounding or a kink can turn d uphill
        d, beta = np.where(downhill, d, -g), beta * downhill
