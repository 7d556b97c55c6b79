"""A loss that its user wrote in Python, with the usual mistakes caught before any step is taken."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask, PerPoint, Point, norm
from descentlab.mathematics.formula.variables import numbered_variables
from descentlab.mathematics.formula.vocabulary import VARIABLES
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.losses.objective import Objective
from descentlab.numerals import coordinates, counted, numeral, rounded
from descentlab.problems import BadInput, quoted

OWN = "function"  # the surface's name
_LEAST_COST = 20_000  # a call from Python for each point
_MOST_AXES_CHECKED = 50
_MANY = 20  # variables: more than a formula may have
_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class OwnFunction:
    """Both are called with one point at a time. Curvature comes from differences of the gradient."""

    function: Callable[[Array], Any]
    gradient: Callable[[Array], Any]
    cost: int = field(default=_LEAST_COST, repr=False)
    tex = r"\text{a Python function}"
    is_quadratic = False

    def value(self, x: Array) -> PerPoint:
        return _each(lambda point: _called("function", self.function, point, ()), x, ())[()]

    def grad(self, x: Array) -> Array:
        return _each(lambda point: _called("gradient", self.gradient, point, point.shape), x, x.shape[:1])

    def hessian_times(self, x: Array, v: Array) -> Array:
        length = norm(v)
        h = 1e-5 * np.maximum(abs(x).max(axis=0), 1e-2)
        step = h * v / np.where(length > 0, length, 1.0)
        return np.asarray((self.grad(x + step) - self.grad(x - step)) / (2 * h) * length)

    def passes_limit(self, x: Array, limit: FloatLimit) -> Mask:
        """By NumPy's flags, since the function cannot be looked into. It never runs in a browser."""

        def at(point: Array) -> bool:
            raised: list[object] = []
            with np.errstate(call=lambda *_: raised.append(limit), **{limit: "call"}):  # type: ignore[arg-type]
                self.value(point), self.grad(point)
            return bool(raised)

        return np.array([at(point) for point in x.T], dtype=bool)

    def hess(self, x: Array) -> Array:
        axes = (np.multiply.outer(axis, np.ones(x.shape[1:])) for axis in np.eye(len(x)))
        columns = np.array([self.hessian_times(x, axis) for axis in axes])
        return np.asarray((columns + columns.swapaxes(0, 1)) / 2)


def own_surface(function: Any, gradient: Any, start: Point | None) -> Objective:
    """The start says how many variables there are."""
    for name, given, meaning in ("function", function, "the loss at x"), ("gradient", gradient, "∇f at x, as an array"):
        if not callable(given):
            found = "It is missing." if given is None else f"{quoted(given)} cannot be called."
            raise BadInput(name, f"{found} Give a Python function of x that returns {meaning}. For text, use formula.")
    if start is None:
        raise BadInput("start", "A function of your own needs one, which also says how many variables it has.")
    own, x = OwnFunction(function, gradient), np.array(start)
    with np.errstate(all="ignore"):
        if not (np.isfinite(own.value(x)) and np.isfinite(own.grad(x)).all()):
            raise BadInput("start", "The function or its gradient has no finite value there. Pick another point.")
        variables = VARIABLES[: len(x)] if len(x) <= len(VARIABLES) else numbered_variables(len(x))
        _check_gradient(own, x, variables)
        own = OwnFunction(function, gradient, _cost(own, x))
    name = getattr(function, "__name__", "")
    title = f"Your function {name}" if name.isidentifier() else "Your function"
    scale = Box.around(np.zeros(len(x)), 2 * max(3.0, 1.5 * float(abs(x).max())))
    suggestions = {"all": {"eta": _opening_eta(own, x, scale)}} if len(x) > _MANY else {}
    return Objective(OWN, title, own, own.tex, scale, start, variables, suggestions=suggestions)


def _opening_eta(own: OwnFunction, start: Array, scale: Box) -> float:
    """From the start alone: among many variables, other points of the box are far higher, and |∇f| grows as √n."""
    with np.errstate(all="ignore"):
        guesses = [*abs(extreme_curvatures(own, start)), 12 * abs(own.grad(start)).max() / scale.sides[0]]
    return rounded(0.8 / float(np.clip(np.nanmax(guesses) or 1.0, 1e-5, 1e14)), 2)


def _each(at: Callable[[Array], Array], x: Array, shape: tuple[int, ...]) -> Array:
    if x.ndim == 1:
        return at(x)
    results = np.reshape([at(point) for point in x.reshape(len(x), -1).T], (x[0].size, *shape))
    return results.T.reshape(shape + x.shape[1:])


def _called(name: str, function: Callable[[Array], Any], x: Array, shape: tuple[int, ...]) -> Array:
    """It gets a copy, which it may change. Where the `math` module would raise, NumPy's answer is given."""
    if not np.isfinite(x).all():
        return np.full(shape, np.nan)
    try:
        given = function(np.array(x, dtype=float))
    except OverflowError:
        return np.full(shape, np.inf)
    except Exception as error:
        is_domain = type(error) is ValueError and str(error).startswith(("math domain", "expected a"))
        if is_domain or isinstance(error, ZeroDivisionError | FloatingPointError):
            return np.full(shape, np.nan)
        takes = f"It is given one NumPy array of {counted(len(x), 'number')}."
        raise BadInput(name, f"It failed at {coordinates(x)}: {type(error).__name__}: {error}. {takes}") from error
    wanted = f"{counted(len(x), 'number')}, one for each variable" if shape else "one number"
    try:
        result = None if given is None or np.iscomplexobj(given) else np.array(given, dtype=float)
    except (TypeError, ValueError, RuntimeError):
        result = None
    if result is None:
        raise BadInput(name, f"It returns {quoted(given)}. It should return {wanted}.")
    if result.squeeze().shape != tuple(size for size in shape if size > 1):
        found = f"an array of shape {result.shape}" if result.ndim else "one number"
        raise BadInput(name, f"It returns {found}. It should return {wanted}.")
    return result.reshape(shape)


def _check_gradient(own: OwnFunction, start: Array, variables: tuple[str, ...]) -> None:
    """Beside the start, which may be level or on a kink. Two points must disagree, since one may be near a kink."""
    random, sizes = np.random.RandomState(0), np.where(start == 0, 1.0, abs(start))
    found = []
    for x in start + 0.01 * sizes * random.uniform(-1, 1, (2, len(start))):
        if len(x) <= _MOST_AXES_CHECKED:
            directions = dict(zip(variables, np.eye(len(x)), strict=True))
        else:
            directions = {f"random direction {index}": random.standard_normal(len(x)) for index in (1, 2, 3, 4)}
        g = own.grad(x)
        found.append(next(filter(None, (_mismatch(own, x, g, sizes, *each) for each in directions.items())), None))
    if all(found):
        mend = "Check its signs and factors, and that neither draws random numbers."
        raise BadInput("gradient", f"It disagrees with the function near the start: {found[0]}. {mend}")


def _mismatch(own: OwnFunction, x: Array, g: Array, sizes: Array, name: str, direction: Array) -> str | None:
    """Steps of several lengths are tried, since no one suits both a sharp bend and single precision."""
    direction = direction / norm(direction)
    claimed, loss, measured = float(g @ direction), abs(own.value(x)), list[float]()
    for h in norm(sizes * direction) * np.array([1e-5, 1e-3, 1e-2, 1e-7, 1e-9]):
        slope = float(own.value(x + h * direction) - own.value(x - h * direction)) / (2 * h)
        rounding = 1e-14 * loss / h if not measured else 0.0
        if abs(slope - claimed) <= _TOLERANCE * (abs(claimed) + 0.01 * norm(g)) + rounding:
            return None
        measured += [slope] if np.isfinite(slope) else []
    if not measured:
        return None
    return f"along {name} it gives the slope {numeral(claimed, 4)}, but the function's is {numeral(measured[0], 4)}"


def _cost(own: OwnFunction, x: Array) -> int:
    """An operation takes about a nanosecond. Only a slow function counts for more than the least."""
    seconds = []
    for _ in range(3):
        began = perf_counter()
        own.grad(x)
        seconds.append(perf_counter() - began)
    return int(1e9 * min(seconds)) if min(seconds) > 2e-4 else _LEAST_COST + 10 * len(x)
