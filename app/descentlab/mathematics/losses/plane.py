"""The plane that a loss is seen on: a cut through its variables or, for one variable, its graph."""

from dataclasses import dataclass, replace

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, Point, norm
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import hessian_times
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.window import Window
from descentlab.numerals import rounded_at

_AXES = ((1.0, 0.0), (0.0, 1.0))


@dataclass(frozen=True)
class Plane:
    """Its place (u, v) is the point `origin + u·across + v·up`. The two directions are orthonormal."""

    origin: Point
    directions: tuple[Point, Point]
    names: tuple[str, str]
    window: Window  # its own, before anyone's pan or zoom
    equal_scales: bool = True

    @classmethod
    def of(cls, objective: Objective, equal_scales: bool = True) -> "Plane":
        """Along the first two variables, with any others held at their start."""
        if objective.dimension == 1:
            return Graph.through(objective)
        if objective.dimension > 2:
            return Slice.along(objective, (0, 1), objective.start, equal_scales)
        first, second = objective.variables
        return cls((0.0, 0.0), _AXES, (first, second), objective.scale.window, equal_scales)

    @property
    def is_whole_space(self) -> bool:
        """Then places are points as they stand, even those that are not finite."""
        return self.directions == _AXES and not any(self.origin)

    def points_at(self, places: Array) -> Array:
        return places if self.is_whole_space else np.asarray((places.T @ self.directions + self.origin).T)

    def places_of(self, points: Array) -> Array:
        """The nearest on the plane."""
        return (
            points if self.is_whole_space else np.asarray(((points.T - self.origin) @ np.transpose(self.directions)).T)
        )

    def holds(self, point: Point) -> bool:
        """Whether the point lies on it, as far as the eye could tell."""
        return True

    def box_in(self, window: Window) -> Box:
        """The range of the variables that `window` shows."""
        return Box.of(window)

    def window_on(self, box: Box) -> Window:
        return box.window

    def restrict(self, function: Function) -> Function:
        """`function` over the plane's places, which is what contours and the 3D surface draw."""
        return function if self.is_whole_space else _Restricted(function, self)


@dataclass(frozen=True, kw_only=True)
class Graph(Plane):
    """The variable across, and the loss up."""

    function: Function

    @classmethod
    def through(cls, objective: Objective) -> "Graph":
        names = objective.variables[0], f"loss {objective.letter}"
        graph = cls((0.0,), ((1.0,), (0.0,)), names, Window(0, 1, 0, 1), False, function=objective.function)
        return replace(graph, window=graph.window_on(objective.scale))

    def points_at(self, places: Array) -> Array:
        return places[:1]

    def places_of(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.array([points[0], self.function.value(points)])

    def box_in(self, window: Window) -> Box:
        return Box((window.left,), (window.right,))

    def window_on(self, box: Box) -> Window:
        """High enough for the curve, apart from a pole or a wall that would flatten all the rest."""
        loss = self.places_of(box.sample(241))[1]
        loss = loss[abs(loss) < 1e100]
        least, low, high, most = np.quantile(loss, [0, 0.15, 0.85, 1]).tolist() if loss.size else (0, 0, 0, 0)
        least, most = max(least, low - 2 * (high - low)), min(most, high + 2 * (high - low))
        span = most - least or max(abs(most), 1.0)
        bottom, top = rounded_at(least - 0.14 * span, span, 3), rounded_at(most + 0.12 * span, span, 3)
        return Window(box.low[0], box.high[0], bottom, top)


@dataclass(frozen=True, kw_only=True)
class Slice(Plane):
    """A plane among more than two variables. Most points lie off it, and their places do not have their loss."""

    box: Box  # the loss's own: no window says how far the other variables range
    variables: tuple[int, int] | None = None  # those that it lies along, if it does

    @classmethod
    def along(cls, objective: Objective, pair: tuple[int, int], through: Point, equal_scales: bool = True) -> "Slice":
        (i, j), (low, high), indices = pair, objective.scale, range(objective.dimension)
        across, up = (tuple(float(index == each) for index in indices) for each in pair)
        origin = tuple(0.0 if index in pair else through[index] for index in indices)
        names, window = (objective.variables[i], objective.variables[j]), Window(low[i], high[i], low[j], high[j])
        return cls(origin, (across, up), names, window, equal_scales, box=objective.scale, variables=pair)

    def places_of(self, points: Array) -> Array:
        if self.variables:
            return points[list(self.variables)]
        with np.errstate(all="ignore"):
            return np.asarray((points.T @ np.transpose(self.directions) - np.dot(self.directions, self.origin)).T)

    def holds(self, point: Point) -> bool:
        x = np.array(point)
        return bool(norm(self.points_at(self.places_of(x)) - x) <= 1e-3 * min(self.window.width, self.window.height))

    def restrict(self, function: Function) -> Function:
        restricted = _Restricted(function, self)
        return _Paraboloid(restricted) if function.is_quadratic else restricted

    def box_in(self, window: Window) -> Box:
        return self.box

    def window_on(self, box: Box) -> Window:
        return self.window


class _Restricted:
    def __init__(self, function: Function, plane: Plane) -> None:
        self._function, self._plane, self._directions = function, plane, np.array(plane.directions)
        self.tex, self.cost, self.is_quadratic = function.tex, function.cost, function.is_quadratic

    def value(self, x: Array) -> PerPoint:
        return self._function.value(self._plane.points_at(x))

    def grad(self, x: Array) -> Array:
        return np.tensordot(self._directions, self._function.grad(self._plane.points_at(x)), 1)

    def hess(self, x: Array) -> Array:
        points = self._plane.points_at(x)
        columns = (
            hessian_times(self._function, points, np.multiply.outer(d, np.ones(x.shape[1:]))) for d in self._directions
        )
        return np.array([np.tensordot(self._directions, column, 1) for column in columns])


class _Paraboloid:
    """A quadratic of two variables, from its derivatives at 0. It is cheap, whatever it was cut from."""

    is_quadratic, cost = True, 10

    def __init__(self, function: Function) -> None:
        self.tex, zero = function.tex, np.zeros(2)
        with np.errstate(all="ignore"):
            self._value, self._grad, self._hess = function.value(zero), function.grad(zero), function.hess(zero)

    def value(self, x: Array) -> PerPoint:
        return self._value + ((self._grad + x.T @ self._hess / 2) * x.T).sum(axis=-1).T

    def grad(self, x: Array) -> Array:
        return np.asarray((self._grad + x.T @ self._hess).T)

    def hess(self, x: Array) -> Array:
        return np.multiply.outer(self._hess, np.ones(x.shape[1:]))
