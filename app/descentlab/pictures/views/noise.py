"""Many seeds at once: the cloud on the landscape, and the mean loss against its bound and its floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.bounds import Bound, Geometric, examine
from descentlab.mathematics.theory.guarantees.hypotheses import Remedy
from descentlab.mathematics.theory.guarantees.noise_floor import exact_floor, never_settles, unsettled, why_no_floor
from descentlab.mathematics.theory.properties.properties import obstacle, properties
from descentlab.mathematics.theory.studies.ensemble import BUDGET, Ensemble, ensemble, frames
from descentlab.numerals import at_most, counted, numeral, with_error
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis, signed_axis
from descentlab.pictures.charts.chart import Area, Chart, Dots, Flipbook, Line, Mark
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.progress import DEEPEST, HIGHEST, run_track
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.views.noise_setups import add_noise, setups
from descentlab.tasks.pausable import Task, share
from descentlab.tasks.session_cache import AsJob

_MOST_DOTS, _MOST_CLOUD_POINTS = 1000, 120_000  # at one step and over all steps, for all runs together; 8 bytes each
_BELOW_FLOOR = 1e-4
_FEWEST_STEPS = 8  # with fewer, the last two quarters of a run are too short to compare
_SLOPES = (("1/k", 1.0, "inverse"), ("1/√k", 0.5, "inverse-sqrt"))  # each with the schedule that it belongs beside


@dataclass(frozen=True, eq=False)
class Study:
    """One noisy run over many seeds. Where there is no bound or floor, a clause says why."""

    index: int  # of the run in the comparison
    run: Run
    ensemble: Ensemble
    bound: Bound | None
    why_no_bound: str | None
    remedy: Remedy | None  # the settings that would give it a bound
    floor: float | None
    why_no_floor: str | None
    unsettled: bool  # by exact theory, which sees a drift too slow for the seeds to show
    never_settles: bool  # likewise

    @property
    def is_level(self) -> bool:
        found = self.ensemble
        is_in_doubt = found.lost or self.unsettled or self.never_settles or found.steps[-1] < _FEWEST_STEPS
        return found.trend == "level" and not is_in_doubt

    @property
    def late_mean(self) -> str:
        """Only a mean that nothing shows to be moving is given as a level, with its error."""
        found = self.ensemble
        if found.lost:
            return f"none: {counted(found.lost, 'seed')} broke down"
        if self.is_level:
            return with_error(*found.late)
        if self.never_settles:
            state = "never settles"
        elif found.trend != "level":
            state = f"still {found.trend}"
        else:
            state = "not settled yet" if self.unsettled else "too early to tell"
        return f"{numeral(found.late[0])}, {state}"

    @property
    def bound_level(self) -> str | None:
        """What the bound comes down to."""
        return at_most(self.bound.rate.floor) if self.bound and isinstance(self.bound.rate, Geometric) else None

    def remarks(self, seeds: int) -> list[str]:
        """All that its row in the table needs explained, when so many seeds were asked for."""
        found, floor, bound = self.ensemble, self.why_no_floor, self.why_no_bound
        last, said = int(found.steps[-1]), []
        if found.members < seeds or last < self.run.recipe.steps:
            said.append(f"To stay quick, this uses {counted(found.members, 'seed')} of {counted(last, 'step')} each.")
        if self.unsettled:
            said.append(f"The late mean starts at step {last // 2:,}, before the slowest direction has settled.")
        reasons = {"exact floor and no bound": floor} if floor == bound else {"exact floor": floor, "bound": bound}
        return said + [f"No {what}: {reason}." for what, reason in reasons.items() if reason]

    @property
    def kick(self) -> float | None:
        """The root-mean-square push that noise gives one step of plain SGD."""
        recipe = self.run.recipe
        if self.floor is None or "beta" in recipe.method.settings:
            return None
        return float(recipe.eta * recipe.sigma / math.sqrt(recipe.batch_at(0)))


@dataclass(frozen=True, eq=False)
class Findings:
    studies: Sequence[Study]
    selected: Study | None  # None if the selected run has no noise
    add_noise: dict[str, Any]  # settings
    setups: dict[str, dict[str, Any]]
    seeds: int  # as many as were asked for

    @property
    def remarks(self) -> dict[str, list[int]]:
        """Each sentence once, with the runs that it is about."""
        runs: dict[str, list[int]] = {}
        for study in self.studies:
            for remark in study.remarks(self.seeds):
                runs.setdefault(remark, []).append(study.index)
        return runs


def draw(scene: Scene) -> DrawingTask:
    noisy = [index for index, run in enumerate(scene.runs) if run.recipe.is_noisy(run.objective.rows)]
    studies = []
    for position, index in enumerate(noisy):
        inputs = index, scene.runs[index], scene.viewing.seeds, BUDGET / len(noisy)
        work = scene.cache.result(f"noise {position}", inputs, partial(_study, *inputs, scene.cache.as_job))
        studies.append((yield from share(work, position, len(noisy))))
    selected = next((study for study in studies if study.index == scene.selected), None)
    findings = Findings(
        studies, selected, add_noise(scene.run), setups(scene.experiment, scene.run), scene.viewing.seeds
    )
    if not studies:
        return DrawnView(findings=findings)
    return DrawnView([_chart(scene, studies)], findings, [_cloud(scene, study, len(studies)) for study in studies])


def _study(index: int, run: Run, seeds: int, budget: float, as_job: AsJob) -> Task[Study]:
    bounds, unmet = examine(run)
    bound = next((each for each in bounds if each.on_the_mean), None)
    holds = yield from properties(run.objective)
    reasons = (obstacle(holds, each.hypothesis, each.reason) for each in unmet if each.theorem.on_the_mean)
    why_no_bound = None if bound else next(reasons, "the theorem is about plain SGD")
    found = yield from as_job(partial(ensemble, run, seeds, budget))
    early = unsettled(run, int(found.steps[-1]))
    remedy = next((each.remedy for each in unmet if each.theorem.on_the_mean), None)
    return Study(
        index, run, found, bound, why_no_bound, remedy, exact_floor(run), why_no_floor(run), early, never_settles(run)
    )


def _cloud(scene: Scene, study: Study, clouds: int) -> Flipbook:
    found = study.ensemble
    dots = min(found.points.shape[2], _MOST_DOTS // clouds)
    rows = frames(len(found.point_steps) - 1, _MOST_CLOUD_POINTS // (dots * clouds))
    x, y = scene.plane.places_of(found.points[rows, :, :dots].swapaxes(0, 1))
    # Apart from the run's own path, unless clouds must differ.
    color = scene.color_of(study.index) if clouds > 1 else "ink"
    return Flipbook(x, y, color, alpha=0.8, steps=found.point_steps[rows], radius=2)


def _chart(scene: Scene, studies: Sequence[Study]) -> Chart:
    last = max(*(int(study.ensemble.steps[-1]) for study in studies), *(run.steps for run in scene.runs))
    logarithmic = scene.viewing.chart_scale == "log-log"
    across = (
        log_axis("step k", 1, max(last, 10), snug=True) if logarithmic else linear_axis("step k", 0, last, whole=True)
    )
    up = _loss_axis(scene, studies)

    def along(steps: Integers) -> Array:
        return np.where(steps < logarithmic, np.nan, steps)  # a log axis has no place for the start

    marks: list[Mark] = []
    for study in studies:
        marks += _theory_and_band(scene, study, along(study.ensemble.steps), named=study is studies[0])
    if logarithmic and up.scale == "log":
        marks += _reference_slopes(scene, studies)
    means = {study.index: (study.ensemble.steps, study.ensemble.mean) for study in studies}
    for index in scene.drawing_order:
        steps, values = means.get(index) or _own_loss(scene.runs[index])
        marks.append(run_track(scene, index, along(steps), values, steps))
    return Chart(across, up, marks, f"The {up.label} over many seeds, with a band that holds the middle ones.")


def _own_loss(run: Run) -> tuple[Integers, Array]:
    values = run.loss if run.gap is None else run.gap
    steps = thinned(values)
    return steps, values[steps]


def _loss_axis(scene: Scene, studies: Sequence[Study]) -> Axis:
    """It fits the noisy runs. One without noise soon leaves through the bottom."""
    series: list[Any] = [edge for study in studies for edge in (study.ensemble.low, study.ensemble.mean)]
    series += [study.ensemble.high for study in studies]
    is_linear = scene.viewing.chart_scale == "linear"
    if scene.run.gap is None:
        return (linear_axis if is_linear else signed_axis)("mean loss f", *(finite_range(series) or (0.0, 1.0)))
    series += [[study.floor] for study in studies if study.floor]
    series += [study.bound.rate.at(study.ensemble.steps[[0, -1]]) for study in studies if study.bound]
    low, high = finite_range(series, positive=True) or (0.1, 1.0)
    first = max(*(study.ensemble.mean[:2].max() for study in studies), low)
    if math.isfinite(first):
        # A run that breaks through must not squash the floor that it left behind.
        floors = [study.ensemble.late[0] for study in studies if study.ensemble.trend == "level"]
        deepest = max(DEEPEST * first, _BELOW_FLOOR * min([first, *floors]) if floors else 0)
        low, high = max(low, deepest), min(high, HIGHEST * first)
    return linear_axis("mean of f − f*", 0, high) if is_linear else log_axis("mean of f − f*", low, high)


def _theory_and_band(scene: Scene, study: Study, k: Array, named: bool) -> list[Mark]:
    found, color = study.ensemble, scene.color_of(study.index)
    whole = np.isfinite(k + found.high)
    outline = np.append(k[whole], k[whole][::-1]), np.append(found.low[whole], found.high[whole][::-1])
    marks: list[Mark] = [Area(*outline, color, alpha=0.13)]
    if study.bound:
        marks.append(Line(k, study.bound.rate.at(found.steps), color, "bound" * named, dash=(2, 3)))
    if study.floor:
        marks.append(Line([k[-1], k[1]], [study.floor] * 2, "ink", "exact floor" * named, width=1))
    return marks


def _reference_slopes(scene: Scene, studies: Sequence[Study]) -> list[Mark]:
    """Each ends just under a run with the schedule that it describes. Only its slope matters.

    The two may meet or cross, so each wears its run's colour, and its name stays at its end.
    """
    marks: list[Mark] = []
    for label, power, schedule in _SLOPES:
        runs = (
            each for each in studies if each.run.recipe.schedule == schedule and 0 < each.ensemble.mean[-1] < np.inf
        )
        if beside := next(runs, None):
            last, color = int(beside.ensemble.steps[-1]), scene.color_of(beside.index)
            k = np.array([last, max(1, last / 10)])
            heights = beside.ensemble.mean[-1] / 1.7 * (last / k) ** power
            marks += [Line(k, heights, color, width=1.5), Dots(k[:1], heights[:1], color, label, radius=0)]
    return marks
