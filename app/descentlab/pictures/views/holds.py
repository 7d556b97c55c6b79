"""What holds on the surface, the points that show what does not, and two estimates of L."""

from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.theory.properties.estimates import ROUNDS, backtracking, power_method
from descentlab.mathematics.theory.properties.properties import Properties, properties
from descentlab.numerals import numeral
from descentlab.pictures.charts.axes import finite_range, linear_axis, log_axis
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.tasks.pausable import Task


@dataclass(frozen=True, eq=False)
class Findings:
    properties: Properties
    power: Array  # the power method's estimate after each round, at the start
    backtracked: Array  # 1/t for each accepted step from the start
    curvatures: Array  # the Hessian's lowest and highest eigenvalues at the start

    @property
    def caption(self) -> list[str]:
        return [f"{each.label}: {each.standing}" for each in self.properties.values()]

    @property
    def finds_a_zero(self) -> bool:
        return any(each.witness and each.witness.is_a_zero for each in self.properties.values())

    @property
    def by_power(self) -> float | None:
        return _largest(self.power)

    @property
    def power_is_a_curvature(self) -> bool:
        """It cannot exceed the larger in size, unless its two gradients lie either side of a crease."""
        return bool((self.by_power or 0) <= 1.01 * abs(self.curvatures).max())

    @property
    def by_backtracking(self) -> float | None:
        return _largest(self.backtracked)


def _largest(estimates: Array) -> float | None:
    span = finite_range([estimates])
    return span[1] if span else None


def draw(scene: Scene) -> DrawingTask:
    objective, start = scene.objective, tuple(scene.run.path[0].tolist())
    holds = yield from properties(objective, scene.plane.box_in(scene.window))

    def estimate() -> Task[tuple[Array, Array]]:
        return (yield from power_method(objective, start)), (yield from backtracking(objective, start))

    power, backtracked = yield from scene.cache.result("estimates of L", (objective, start), estimate)
    findings = Findings(holds, power, backtracked, _curvatures(objective, start))
    marks = _witnesses(holds, scene.plane) if objective.dimension <= 2 else []  # they would lie off a slice
    return DrawnView(_charts(findings, objective.facts.L), findings, marks)


def _curvatures(objective: Objective, start: Point) -> Array:
    with np.errstate(all="ignore"):
        quadratic = objective.quadratic
        ends = quadratic.eigenvalues[[0, -1]] if quadratic else extreme_curvatures(objective.function, np.array(start))
    return ends[: objective.dimension]


def _charts(findings: Findings, L: float | None) -> list[Chart]:
    span = finite_range([findings.power, findings.backtracked, [L or np.nan]], positive=True)
    if span is None:
        return []
    rounds = np.arange(1, ROUNDS + 1)
    marks: list[Mark] = [Line([ROUNDS, 0], [L, L], "muted", f"L = {numeral(L)}", dash=(2, 4))] if L else []
    for values, color, label in ((findings.power, "run6", "power method"), (findings.backtracked, "run2", "1/t")):
        marks += [Line(rounds, values, color, label), Dots(rounds, values, color, radius=2.5)]
    low, high = span
    label = "estimates of L"
    axis = log_axis(label, low, 2 * high) if high > 200 * low else linear_axis(label, 0, 1.25 * high)
    across = linear_axis("round", 0, ROUNDS, whole=True, snug=True)
    return [Chart(across, axis, marks, "Estimates of L by the power method and by backtracking, round by round.")]


def _witnesses(holds: Properties, plane: Plane) -> list[Mark]:
    marks: list[Mark] = []
    names: dict[Point, list[str]] = {}
    for each in holds.values():
        if each.witness:
            names.setdefault(tuple(plane.places_of(np.array(each.witness.point)).tolist()), []).append(
                f"not {each.label}"
            )
            if each.witness.line:
                x, y = plane.places_of(np.transpose(each.witness.line))
                marks.append(Line(x, y, "bad", width=2.5))
    return marks + [Dots([x], [y], "bad", ", ".join(said), radius=5, shape="cross") for (x, y), said in names.items()]
