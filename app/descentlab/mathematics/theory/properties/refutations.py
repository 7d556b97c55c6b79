"""Proofs that a surface lacks a property. Each is a fact about a few points, or about a polynomial's degree.

A large curvature or a small slope proves nothing, since some constant may still cover it.
"""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask, Point, dot, norm
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.judging.level_spots import level_spot_near, reach_in
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import principal_curvatures
from descentlab.mathematics.losses.float_limits import passes_limit
from descentlab.mathematics.losses.function import Function, has_kinks
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.quadratic import Quadratic
from descentlab.mathematics.theory.guarantees.rounding import value_error
from descentlab.mathematics.theory.properties.polynomials import along_line
from descentlab.mathematics.theory.properties.survey import Survey
from descentlab.numerals import coordinates, numeral, told_apart
from descentlab.tasks.pausable import Task

_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1), (3, 2))
_SAFETY = 100  # times the rounding error, for a difference in f to count


class Witness(NamedTuple):
    reason: str
    point: Point
    line: tuple[Point, Point] | None = None  # the chord or the direction that the reason speaks of
    is_a_zero: bool = False  # it rests on a computed 0, which a tiny number would give too


def _witness(reason: str, x: Array, reach: Array | None = None) -> Witness:
    """`reason` has {} where the point goes. The line runs from x − reach to x + reach."""
    point, *ends = (tuple(each.tolist()) for each in ([x] if reach is None else [x, x - reach, x + reach]))
    shown = coordinates(np.where(abs(x) > 1e-9 * abs(x).max() + 1e-14, x, 0))
    return Witness(reason.format(shown), point, (ends[0], ends[1]) if ends else None)


def _reach(box: Box, direction: Array) -> Array:
    direction = direction / abs(direction).max()
    return np.asarray(direction / (6 * abs(direction / box.sides).max()))


def from_hessian(quadratic: Quadratic, function: Function, box: Box) -> dict[str, Witness]:
    """A quadratic's eigenvalues settle everything."""
    lowest, reach = quadratic.eigenvalues[0], _reach(box, quadratic.directions[0])
    x = np.array(box.centre) if quadratic.centre is None else quadratic.centre
    if lowest < 0:
        bends = f"Along the line through {{}} the curvature is {numeral(lowest)}"
        return {
            "convex": _witness(f"{bends}: f bends down.", x, reach),
            "bounded below": _witness(f"{bends} all the way, so f falls without limit.", x, reach),
        }
    if lowest > 0:
        return {}
    found = {"strongly convex": _witness("Along the line through {} the curvature is 0.", x, reach)}
    if quadratic.centre is None:
        reach = reach if quadratic.eigenvalues[-1] else _reach(box, function.grad(x))
        found["bounded below"] = _witness("Along the line through {} f is a straight slope with no bottom.", x, reach)
    return found


def _directions(n: int) -> Sequence[tuple[int, ...]]:
    if n <= 2:
        return _DIRECTIONS if n == 2 else [(1,)]
    axes = [tuple(int(index == axis) for index in range(n)) for axis in range(min(n, 4))]
    return [*axes, (1,) * n, (-1,) + (1,) * (n - 1), tuple(index % 5 + 1 for index in range(n))]


def from_degree(function: Function, box: Box) -> Task[dict[str, Witness]]:
    found: dict[str, Witness] = {}
    if not isinstance(function, Formula):
        return found
    for direction in _directions(len(box.low)):
        polynomial = yield from along_line(function, direction)
        if not polynomial or not (degree := len(polynomial) - 1):
            continue
        reach = _reach(box, np.array(direction, float))
        words = f"On the line from 0 through {{}} f is a polynomial of degree {degree}"
        if degree > 2 and "smooth" not in found:
            found["smooth"] = _witness(f"{words}, so its curvature outgrows any L.", reach, reach)
        if (degree % 2 or polynomial[-1] < 0) and "bounded below" not in found:
            reach = reach if polynomial[-1] < 0 else -reach
            found["bounded below"] = _witness(f"{words} that falls without limit.", reach, reach)
    return found


def from_bounded_gradient(objective: Objective) -> dict[str, Witness]:
    """A convex f that is not level grows without limit, and PL would make its slope grow too."""
    facts, x = objective.facts, np.array(objective.start)
    if not (facts.bounded_gradient and facts.convex and facts.f_star is not None):
        return {}
    if not (slope := objective.function.grad(x)).any():
        return {}
    reach = _reach(objective.scale, slope) / 2
    return {"PL": _witness("Uphill from {} f grows without limit but its slope does not, so no μ fits.", x, reach)}


# The searches below yield None for each candidate that proves nothing, so that the caller can pause.
Search = Iterator[Witness | None]


def undefined_points(grid: Survey) -> Search:
    for x in grid.points[:, np.isnan(grid.values)].T[:: grid.side]:
        if any(passes_limit(grid.function, x[:, None], limit)[0] for limit in get_args(FloatLimit)):
            yield None  # ∞ − ∞ is the floats' failure, not the formula's
        else:
            yield _witness("f is undefined at {}, so no L covers every point.", x)


def creases(grid: Survey) -> Search:
    """Along the steps across which the gradient changes by more than the Hessian explains."""
    if not grid.has_kinks:
        return
    for axis, stride in enumerate(grid.strides[:2]):
        step = np.roll(grid.points, -stride, axis=1) - grid.points
        change = np.roll(grid.gradients, -stride, axis=1) - grid.gradients - grid.hessians[:, axis] * step[axis]
        for index in grid.best(np.where(step[axis] > 0, -dot(change, change), np.inf), 3):
            a, steepest = grid.points[:, index], abs(grid.gradients[:, grid.sound]).max()
            yield (yield from _crease_along(grid.function, a, step[:, index], steepest))


def creases_on_a_few_lines(objective: Objective) -> Search:
    """For more variables than a grid can cover: from the start to the point opposite, and to two others."""
    function, start = objective.function, np.array(objective.start)
    if has_kinks(function):
        for end in (2 * objective.scale.centre - start, *objective.scale.sample(2).T[:2]):
            steepest = np.nanmax(abs(function.grad(np.column_stack([start, end]))), initial=0)
            yield (yield from _crease_along(function, start, end - start, steepest))


def _crease_along(function: Function, a: Array, step: Array, steepest: float) -> Generator[None, None, Witness | None]:
    """Close in on where the gradient changes most. Only a jump keeps its size."""
    b, jumps = a + step, []
    for _ in range(10):
        x = np.linspace(a, b, 17, axis=1)
        sizes = norm(np.diff(function.grad(x)))
        widest = int(sizes.argmax())
        a, b = x[:, widest], x[:, widest + 1]
        jumps.append(sizes[widest])
        yield None
    if not (jumps[-1] > 1e-6 * steepest and jumps[-1] > 0.999 * jumps[4]):
        return None
    place = np.where(abs(a) < 1e-9 * abs(step).max(), 0.0, a)
    return _witness("f has a crease at {}: the gradient jumps there, which no L allows.", place)


def chords_below(grid: Survey) -> Search:
    """f above one of its chords. The Hessian only suggests where to look, since it can mislead at a kink."""
    box, function, lower = grid.box, grid.function, grid.curvatures[0]
    candidates = [
        (index, _reach(box, np.linalg.eigh(grid.hessians[..., index])[1][:, 0]) / 2**halvings)
        for margin in (grid.side // 4, 0)  # a chord near the centre shows best
        for index in grid.best(np.where(_inside(grid, margin) & (lower < 0), lower, np.inf), 2)
        for halvings in (1, 3, 6)
    ]
    for stride in grid.strides:
        bend = np.roll(grid.values, stride) + np.roll(grid.values, -stride) - 2 * grid.values
        for index in grid.best(np.where((bend < 0) & _inside(grid, 1), bend, np.inf), 1):
            candidates.append((index, grid.points[:, index + stride] - grid.points[:, index]))
    for index, reach in candidates:
        yield _above_chord(function, grid.points[:, index], reach)


def chords_at_a_few_points(objective: Objective) -> Search:
    """For more variables than a grid can cover: along the lowest curvature, at the start and at two other points."""
    function, box = objective.function, objective.scale
    others = box.sample(2).T
    for x in (np.array(objective.start), *others[:2]):
        curvatures, directions = principal_curvatures(function, x, others[-1] - box.centre)
        yield None
        for halvings in (1, 3, 6) if curvatures[0] < 0 else ():
            yield _above_chord(function, x, _reach(box, directions[:, 0]) / 2**halvings)


def _above_chord(function: Function, x: Array, reach: Array) -> Witness | None:
    height, chord = function.value(x), (function.value(x - reach) + function.value(x + reach)) / 2
    if height > chord and height - chord > _SAFETY * sum(value_error(function, x + s * reach) for s in (-1, 0, 1)):
        above, below = told_apart(height, chord)
        return _witness(f"At {{}} f = {above} is above the chord, at {below}.", x, reach)
    return None


def _inside(grid: Survey, margin: int) -> Mask:
    return np.pad(np.ones((grid.side - 2 * margin,) * len(grid.points), bool), margin).ravel()


def straight_spots(grid: Survey, names: tuple[str, ...]) -> Search:
    """Zero curvature along an axis. It must also tend to zero nearby: |x|² has a computed Hessian of 0 at x = 0."""
    nudge = reach_in(grid.box) * [1, 0.7][: len(grid.points)]
    words = (
        "Just beside {{}} the curvature along {} tends to 0."
        if grid.has_kinks
        else "At {{}} the curvature along {} is 0."
    )
    for axis, name in enumerate(names):
        for index in grid.best(np.where(grid.hessians[axis, axis] == 0, 0.0, np.inf), 8):
            x = grid.points[:, index]
            near, far = (abs(grid.function.hess(x + share * nudge)[axis, axis]) for share in (1e-9, 1e-2))
            yield _witness(words.format(name), x)._replace(is_a_zero=True) if near <= 1e-3 * far else None


def high_level_spots(grid: Survey, f_star: float | None) -> Search:
    """Under PL, a zero gradient means a global minimum."""
    function, box = grid.function, grid.box
    lowest = grid.lowest if f_star is None else f_star
    for index in grid.best(grid.pl_ratios(f_star), 12):
        spot = level_spot_near(function, grid.points[:, index], 12 * reach_in(box))
        if spot is not None and norm(function.grad(spot)) <= 1e-9 * norm(function.grad(spot + reach_in(box))):
            height = function.value(spot)
            if height - lowest > _SAFETY * value_error(function, spot) + 1e-9 * np.ptp(grid.values[grid.sound]):
                here, lower = told_apart(height, lowest)
                reason = f"At {{}} the gradient is 0, yet f = {here} there and {lower} elsewhere."
                yield _witness(reason, spot)._replace(is_a_zero=True)
        yield None


def first_proof(*searches: Search) -> Task[Witness | None]:
    for search in searches:
        while True:
            with np.errstate(all="ignore"):
                witness = next(search, False)
            if isinstance(witness, Witness):
                return witness
            if witness is False:
                break
            yield 1.0
    return None
