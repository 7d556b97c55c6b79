"""A quick search for points that contradict what someone states about a surface. Finding none proves nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Array, dot, norm
from descentlab.mathematics.judging.level_spots import kind_of, level_spot_near, reach_in
from descentlab.mathematics.judging.minima_search import find_minima
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.losses.objective import Facts, Objective, with_exact_facts
from descentlab.mathematics.theory.properties.properties import properties
from descentlab.numerals import coordinates, numeral, told_apart
from descentlab.problems import BadInput
from descentlab.tasks.pausable import finish

_CLAIMS = {
    "L": "smooth",
    "convex": "convex",
    "strongly_convex": "strongly convex",
    "mu": "PL",
    "f_star": "bounded below",
}
_ZOOMS = (1e-3, 1, 3, 30, 1000)  # facts are about the whole plane, so look well beyond the window
_SLACK = 1e-6  # relative


def contradictions(objective: Objective) -> list[BadInput]:
    """Each is named by the key that states it, such as `facts, L`."""
    with np.errstate(all="ignore"):
        found = finish(find_minima(objective.function, objective.scale))
        x = _sample(objective, np.reshape([*objective.minima, *found], (-1, objective.dimension)).T)
        pairs = [*_refuted(objective), *_against_constants(objective, x)]
        pairs = [(f"facts, {key}", reason) for key, reason in pairs] + [*_against_minima(objective, x, bool(found))]
    first = dict(reversed(pairs))
    return [BadInput(key, f"{first[key]} Correct it, or leave it out.") for key in sorted(first)]


def _sample(objective: Objective, minima: Array) -> Array:
    box, f = objective.scale, objective.function
    offsets = np.random.default_rng(0).uniform(-0.5, 0.5, (objective.dimension, 400)) * box.sides[:, None]
    centres = [box.centre, *minima.T[:4]]
    x = np.hstack([minima, *(centre[:, None] + zoom * offsets for centre in centres for zoom in _ZOOMS)])
    return x[:, np.isfinite(np.vstack([f.value(x), f.grad(x), *f.hess(x)])).all(axis=0)]


def _at(x: Array) -> str:
    return coordinates(np.where(abs(x) > 1e-9, x, 0))


def _refuted(objective: Objective) -> Iterator[tuple[str, str]]:
    judged = finish(properties(with_exact_facts(replace(objective, facts=Facts(), minima=(), minima_curve=None))))
    for key, name in _CLAIMS.items():
        stated, each = getattr(objective.facts, key), judged[name]
        while each.because:
            each = judged[each.because]
        if each.witness and stated is not None and stated is not False:
            yield key, f"f is not {name}. {each.witness.reason}"


def _against_constants(objective: Objective, x: Array) -> Iterator[tuple[str, str]]:
    f, facts = objective.function, objective.facts
    if not x.size:
        return
    loss, g, (lower, upper) = f.value(x), f.grad(x), extreme_curvatures(f, x)
    size, slope = np.maximum(-lower, upper), norm(g)
    blur = 1e-9 * (size + np.quantile(size, 0.9))  # rounding can outweigh a flat spot's own curvature
    if facts.L and size[i := size.argmax()] > facts.L * (1 + _SLACK):
        yield "L", "At {} the curvature's size is {}, above L = {}.".format(_at(x[:, i]), *told_apart(size[i], facts.L))
    if facts.convex and (lower + blur)[i := (lower + blur).argmin()] < 0:
        yield "convex", f"At {_at(x[:, i])} the curvature is {numeral(lower[i])}: f bends down."
    if facts.strongly_convex and facts.mu and (lower + blur)[i := (lower + blur).argmin()] < facts.mu * (1 - _SLACK):
        yield "mu", "At {} the curvature is {}, below μ = {}.".format(_at(x[:, i]), *told_apart(lower[i], facts.mu))
    if facts.mu and facts.f_star is not None:
        excess = 2 * facts.mu * (loss - facts.f_star - _level_with(objective)) * (1 - _SLACK) - dot(g, g)
        if excess[i := np.argmax(excess > 0)] > 0:
            yield "mu", f"At {_at(x[:, i])} |∇f|² is below 2μ(f − f*), so PL fails with this μ and f*."
    if facts.f_star is not None and loss[i := loss.argmin()] < facts.f_star - _level_with(objective):
        yield "f_star", "At {} f = {}, below f* = {}.".format(_at(x[:, i]), *told_apart(loss[i], facts.f_star))
    is_far = ~Box.around(objective.scale.centre, 60 * objective.scale.sides).contains(x)
    if facts.bounded_gradient and slope[i := slope.argmax()] > 3 * slope[~is_far].max(initial=0):
        yield "bounded_gradient", f"The slope goes on growing: at {_at(x[:, i])} it is {numeral(slope[i])}."


def _level_with(objective: Objective) -> float:
    """How close two losses must be to count as equal."""
    start = float(objective.function.value(np.array(objective.start)))
    lowest = objective.facts.f_star or 0.0
    return 1e-12 * abs(lowest) + 1e-10 * min(abs(start - lowest), 1e4) + 1e-300


def _against_minima(objective: Objective, x: Array, found_any: bool) -> Iterator[tuple[str, str]]:
    f, f_star, reach = objective.function, objective.facts.f_star, reach_in(objective.scale)
    if not x.size:
        return
    loss = f.value(x)
    lowest, best = float(loss.min()), x[:, loss.argmin()]
    level = _level_with(objective) + 1e-12 * abs(lowest)
    claimed = [(f"minima {number}", np.array(point)) for number, point in enumerate(objective.minima, 1)]
    claimed += (
        [("floor", point) for point in _points_on(objective.minima_curve, objective).T]
        if objective.minima_curve
        else []
    )
    for key, point in claimed:
        if not (height := f.value(point)) <= lowest + level:
            spot = level_spot_near(f, point, reach)
            near = spot is not None and kind_of(f, spot, reach) == "minimum" and f.value(spot) <= lowest + level
            if spot is not None and near:
                yield key, f"The minimum beside {_at(point)} is at [{', '.join(f'{each:.15g}' for each in spot)}]."
            else:
                yield key, "f = {1} at {0}, but {2} at {3}.".format(_at(point), *told_apart(height, lowest), _at(best))
    # Otherwise f* may be reached far away, or only in the limit.
    is_lowest = claimed or (objective.facts.convex and found_any)
    if f_star is not None and is_lowest and lowest > f_star + level:
        yield "facts, f_star", f"The lowest value is {lowest:.15g}, at {_at(best)}."


def _points_on(curve: Function, objective: Objective) -> Array:
    """Points of the window where `curve` is zero, by Newton's method from a grid."""
    x = objective.scale.sample(7)
    for _ in range(40):
        g = curve.grad(x)
        x = x - (step := curve.value(x) * g / dot(g, g))
    return x[:, objective.scale.contains(x) & (norm(step) <= 1e-12 * objective.scale.sides[0])]
