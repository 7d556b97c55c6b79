"""One quantity along every run: with theory, under the guarantees that hold for the selected run."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, cast

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.theory.guarantees.bounds import Bound, Quantity, Unmet, examine, measured
from descentlab.mathematics.theory.guarantees.hypotheses import Remedy
from descentlab.mathematics.theory.guarantees.promises import Promise, promises
from descentlab.mathematics.theory.guarantees.rounding import rounding_level
from descentlab.mathematics.theory.properties.properties import Properties, obstacle, properties
from descentlab.numerals import at_most, numeral
from descentlab.pictures import quantities
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Area, Chart, Dots, Line, Mark
from descentlab.pictures.directions import has_directions
from descentlab.pictures.landscape import found_minima
from descentlab.pictures.lower_bound import Coverage, coverage
from descentlab.pictures.progress import counted_across, decay_axis, effort, effort_axis, tracks
from descentlab.pictures.quantities import Plotted
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.stop_marks import Stops, stop_marks, stops_of
from descentlab.tasks.pausable import Task

_LABELS = {"gap": "f − f*", "distance": "|x − x*|²", "gradient": "smallest |∇f|² so far"}
_NOUNS = {"gap": "f − f*", "distance": "the squared distance", "gradient": "the squared gradient"}
_CURVE_NAMES = {"convex rate": "1/k", "tight convex rate": "tight 1/k"}  # the others go by their theorems' names
_LETTERS = {"Δ": "Δ is f − f* at the start", "R": "R is the start’s distance from the minimum"}
_SHARES = np.linspace(0, 1, 48)
_DOTTED = (2, 4)
_LEVELS_OFF = "With f* unknown, small changes in the loss do not show here. To judge convergence, chart the gradient."
_NO_DIRECTIONS = (
    "Only a quadratic with a level spot has fixed directions to measure the error along, so this is the loss."
)


@dataclass(frozen=True, eq=False)
class Findings:
    quantity: str  # what is charted: the gap, if what was asked for is not to be had
    _: KW_ONLY
    offered: dict[str, str]
    remarks: Sequence[str] = ()
    stops: Stops | None = None
    scale: str = ""  # as drawn, for the menu: left to choose, a chart has a log axis only where that helps

    @property
    def caption(self) -> list[str]:
        return [*self.remarks, *([self.stops.sentence] if self.stops else [])]


@dataclass(frozen=True, eq=False)
class Guarantees(Findings):
    promises: list[Promise]  # the bounds on what is charted, the strongest first
    undrawn: list[Bound]  # they hold, but for another quantity or only on the mean
    unmet: list[Unmet]
    properties: Properties
    rounding: float | None  # the level where rounding takes over, if the run gets there
    exact: bool = False  # the run lies on its strongest bound
    lower: Coverage | None = None  # on the loss that Nesterov's lower bound is about
    nouns = _NOUNS

    @property
    def letters(self) -> str:
        """What the strongest statement's letters stand for."""
        return ", and ".join(words for letter, words in _LETTERS.items() if letter in self.promises[0].bound.statement)

    @property
    def tally(self) -> tuple[str, str] | None:
        """The steps promised and measured for the strongest bound. The second is empty if the run fell short."""
        best = self.promises[0]
        if best.promised is None:
            return None
        return self.count(best.promised), "" if best.measured is None else self.count(best.measured)

    @staticmethod
    def count(steps: int) -> str:
        return f"{steps:,}" if steps < 10**9 else at_most(float(steps))

    @property
    def caption(self) -> list[str]:
        below = self.lower.sentences if self.lower else []
        below += [f"Lower bound: {self.lower.bound.statement}."] if self.lower and self.lower.bound else []
        if not self.promises:
            return below + super().caption
        best = self.promises[0]
        lines = [f"Guarantee ({best.bound.name}): {best.bound.statement}, where {self.letters}."]
        if self.tally:
            promised, taken = self.tally
            result = f"{taken} measured" if taken else "not reached in this run"
            task = f"Steps to cut {_NOUNS[self.quantity]} by {numeral(best.fall)}"
            lines.append(f"{task}: at most {promised} promised, {result}.")
        return lines + below + super().caption

    @property
    def obstacles(self) -> list[str]:
        """Why the theorems about this quantity do not apply, each reason once."""
        return list(dict.fromkeys(self.reason(each) for each in self.unmet if each.theorem.quantity == self.quantity))

    @property
    def remedy(self) -> Remedy | None:
        """The settings for the first theorem about this quantity that settings alone stand in the way of."""
        return next(
            (each.remedy for each in self.unmet if each.remedy and each.theorem.quantity == self.quantity), None
        )

    def reason(self, unmet: Unmet) -> str:
        return obstacle(self.properties, unmet.hypothesis, unmet.reason)


def on_offer(scene: Scene) -> dict[str, str]:
    """The quantities that can be charted, by what their menu calls them."""
    objective, asked = scene.objective, scene.viewing.quantity
    variables = ", ".join(objective.variables) if objective.dimension <= 3 else "variables"
    offered = {"gap": "loss", "step-size": "step size", "coordinates": variables, "best": "best loss so far"}
    if scene.viewing.theory:
        offered |= {"distance": "distance", "gradient": "gradient"}
        offered |= {"certificate": "certificate"} if quantities.has_certificate(scene) else {}
    if scene.viewing.theory or objective.dimension > 2 or asked in ("directions", "sharpness"):
        offered |= {"directions": "each direction"} if has_directions(objective) else {}
        offered |= {"sharpness": "sharpness"}
    return offered


def draw(scene: Scene) -> DrawingTask:
    offered = on_offer(scene)
    quantity = scene.viewing.quantity if scene.viewing.quantity in offered else "gap"
    if scene.viewing.theory and quantity in _LABELS:
        plotted, findings = yield from _under_guarantees(scene, cast(Quantity, quantity))
    else:
        plotted, remarks = yield from quantities.plot(scene, quantity)
        findings = Findings(quantity, offered=offered, remarks=remarks)
    if scene.viewing.quantity == "directions" != quantity:
        findings = replace(findings, remarks=[_NO_DIRECTIONS])
    is_plain = scene.viewing.scale == "auto" and not any(each.chart.y.scale == "log" for each in plotted)
    findings = replace(findings, scale="linear" if is_plain else scene.viewing.chart_scale)
    if not scene.viewing.stop_marks:
        return DrawnView([each.chart for each in plotted], findings)
    stops = stops_of(scene)
    charts = [
        chart if own is None else replace(chart, marks=[*stop_marks(scene, stops, chart, own), *chart.marks])
        for chart, own in plotted
    ]
    return DrawnView(charts, replace(findings, stops=stops))


def _under_guarantees(scene: Scene, asked: Quantity) -> Task[tuple[list[Plotted], Findings]]:
    run, offered = scene.run, on_offer(scene)
    holds = yield from properties(scene.objective)
    quantity, label, series = yield from _charted(scene, asked)
    bounds, unmet = examine(run)
    drawn = [bound for bound in bounds if bound.quantity == quantity and not bound.on_the_mean]
    across = effort_axis(scene)
    if series is None:
        plain = quantities.loss(scene, "loss f")
        remarks = [_LEVELS_OFF] if _levels_off(scene, plain.chart.y) else []
        return [plain], Guarantees(quantity, [], bounds, unmet, holds, None, offered=offered, remarks=remarks)

    yield 0.5
    own, level = series[scene.selected], rounding_level(run, quantity)
    kept = promises(run, drawn, own, level)
    steps, places = _steps_for_bounds(scene, across)
    with np.errstate(over="ignore"):
        curves = [each.bound.rate.at(steps) for each in (kept if scene.viewing.bounds == "all" else kept[:1])]
    # The strongest bound shows from its start; the others must at least enter the picture.
    tops = [curve[-1] for curve in curves] + [top for curve in curves[:1] for top in curve[:2]]
    lower, spanned = coverage(scene) if quantity == "gap" else None, list(series)
    if lower and lower.bound:
        spanned[scene.selected] = np.append(own, lower.bound.at(min(run.steps, lower.bound.dimension - 1)))
    axis = decay_axis(scene, label, spanned, up_to=max((top for top in tops if top < 1e300), default=0.0))

    rounded = axis.scale == "log" and level >= max(np.min(own, where=own > 0, initial=np.inf), axis.value_at(axis.low))
    marks = _rounding_band(across, axis, level) if rounded else []
    marks += lower.marks(across, axis) if lower else []
    exact = bool(kept) and run.steps > 1 and _lies_on(own, kept[0].bound.values, level)
    for rank, curve in enumerate(curves):
        heights = np.maximum(curve, level) if rounded else curve
        if axis.zero is not None:  # nothing may seem to pass under the row for zero
            heights = np.where(axis.place(heights) < axis.zero, 0.0, heights)
        name = _CURVE_NAMES.get(kept[rank].bound.name, kept[rank].bound.name)
        if rank:
            marks.append(Line(places, heights, "muted", name, 0.45, dash=_DOTTED))
            continue
        name = f"guarantee: {name}" if len(scene.runs) == 1 else f"{name} for {scene.names[scene.selected]}"
        # Dots would hide a run that lies on them, so there the bound is a pale band behind it.
        look: dict[str, Any] = {"alpha": 0.16, "width": 8} if exact else {"dash": _DOTTED}
        marks.append(Line(places, heights, "muted", name, **look))
    has_room = axis.scale == "log" and len(scene.runs) == 1 and not scene.viewing.stop_marks
    if kept and has_room and (k := kept[0].measured) and k < run.steps:
        said = f"cut by {numeral(kept[0].fall)}"
        marks.append(Dots([effort(scene, run)[k]], [own[k]], "ink", said, radius=3.5, shape="ring"))
    words = f"{label} along each run{', the selected one under its guarantee' if kept else ''}."
    undrawn = [bound for bound in bounds if bound not in drawn]
    rounding = level if rounded else None
    findings = Guarantees(quantity, kept, undrawn, unmet, holds, rounding, exact, lower, offered=offered)
    plotted = [Plotted(Chart(across, axis, [*marks, *tracks(scene, series)], words), own)]
    if scene.objective.held_out and quantity == "gap":  # which has no f*; the gap stays for a guarantee's sake
        plotted = [quantities.loss(scene, "loss f"), *(plotted if kept else [])]
    return plotted, findings


def _levels_off(scene: Scene, axis: Axis) -> bool:
    """The run's later half is a level line. A fit is left out, since it is judged by its loss."""
    later = axis.place(scene.run.loss[scene.run.steps // 2 :])
    if scene.objective.rows or len(later) < 3 or not np.isfinite(later).all():
        return False
    return bool(later.max() - 0.01 * (axis.high - axis.low) < later.min())


def _lies_on(series: Array, bound: Array, rounding: float) -> bool:
    """Judged against the fall as well, since a run that has hardly moved is near any bound with its start."""
    fall = series[0] - series
    is_close = abs(series - bound) <= 1e-6 * np.minimum(series, abs(fall)) + rounding + 1e-15 * series
    return bool(is_close.all() and fall.max() > 1000 * (rounding + 1e-15 * series[0]))


def _charted(scene: Scene, asked: Quantity) -> Task[tuple[Quantity, str, list[Array] | None]]:
    """The quantity, its label, and its series for each run; None if f has no known level to fall to."""
    wanted: tuple[Quantity, ...] = asked, "gap"
    for quantity in wanted:
        if series := [each for run in scene.runs if (each := measured(run, quantity)) is not None]:
            return quantity, _LABELS[quantity], series
    is_searched = scene.objective.dimension <= 2 and not scene.objective.held_out
    if is_searched and (minima := (yield from found_minima(scene.objective, scene.objective.scale))):
        with np.errstate(all="ignore"):
            lowest = float(scene.objective.function.value(np.array(minima[0])))
        gaps = [run.loss - lowest for run in scene.runs]
        if all(gap.min() >= -1e-12 * (abs(lowest) + gap[0]) for gap in gaps):
            return "gap", "f − lowest minimum found", gaps
    return "gap", "", None


def _steps_for_bounds(scene: Scene, across: Axis) -> tuple[Integers, Array]:
    """The steps at which to draw a bound, and their places along the foot.

    A bound goes on past the run's end, unless the foot counts evaluations or epochs, which only the run can tell.
    """
    by_steps = counted_across(scene) == "steps"
    last = round(across.value_at(across.high)) if by_steps else scene.run.steps
    steps = np.unique(np.rint([last * _SHARES, max(last, 1) ** _SHARES]).astype(np.int64).clip(max=last))
    places = (steps if by_steps else effort(scene, scene.run)[steps]).astype(float)
    if across.scale == "log":
        places[places == 0] = np.nan
    return steps, places


def _rounding_band(across: Axis, axis: Axis, level: float) -> list[Mark]:
    left, right = across.value_at(across.low), across.value_at(across.high)
    level, bottom = min(level, axis.value_at(axis.high)), axis.value_at(axis.low)
    return [
        Area([left, right, right, left], [level, level, bottom, bottom], "muted", alpha=0.12),
        Line([right, left], [level, level], "muted", "rounding takes over", alpha=0.3, width=1),
    ]
