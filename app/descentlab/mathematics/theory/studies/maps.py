"""Maps: one run for every cell of a grid of settings or of starts, computed from coarse to fine."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, Point
from descentlab.mathematics.judging.arrivals import Spot
from descentlab.mathematics.judging.judge import CODES, OUTCOMES, Judge
from descentlab.mathematics.judging.level_spots import reach_in
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import eigenvalues
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.chunks import chunk_size, evaluation_cost, matrix_cost, step_cost
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.theory.guarantees.stability import Stability, stability
from descentlab.numerals import rounded
from descentlab.tasks.pausable import Task, share

SIDE = 256
BUDGET = 6e9  # array operations for a whole map
_QUICK = 1 / 3  # of the budget: the coarser maps on the way to one that costs no more are skipped
_FIRST_CELLS, _FEWEST_CELLS = 1024, 16
_MOST_NUMBERS = 3 * SIDE * SIDE  # cells times variables: judging a run costs the same however short it is
_SEARCH_COST = 20_000  # for one level spot, in evaluations on a batch
# A coarse cell runs the fine cell at this offset in its block: near the middle, and again at every finer stride.
_OFFSETS = 0b1010101
_COORDINATES = "x", "y"  # the spans of a map of starts, whatever the variables are called


@dataclass(frozen=True)
class Span:
    """One side of a map: `SIDE` cells from `low` to `high`, which are logarithms if `logarithmic`."""

    name: str
    low: float
    high: float
    logarithmic: bool = False

    @classmethod
    def through_zero(cls, name: str, low: float, high: float) -> "Span":
        """Shifted by at most half a cell, so that 0 is a cell's centre: a saddle's stable axis often lies there."""
        pitch = (high - low) / SIDE
        first = round(low / pitch + 0.5) - 0.5
        return cls(name, first * pitch, (first + SIDE) * pitch)

    @cached_property
    def values(self) -> Array:
        """The cells' centres, rounded to the few figures that tell them apart."""
        pitch = (self.high - self.low) / SIDE
        centres = (self.low + pitch * (np.arange(SIDE) + 0.5)).tolist()
        if self.logarithmic:
            return np.array([rounded(10**centre) for centre in centres])
        decimals = math.ceil(-math.log10(pitch / 2))
        return np.array([round(centre, decimals) + 0.0 for centre in centres])

    def cell_of(self, value: float) -> int | None:
        along = ((math.log10(value) if self.logarithmic else value) - self.low) / (self.high - self.low)
        return min(int(along * SIDE), SIDE - 1) if 0 <= along <= 1 else None


def settings_spans(objective: Objective, recipe: Recipe) -> tuple[Span, ...]:
    """η, and β if the method has one. Neither depends on the recipe's own η and β, so a map holds still."""
    beta = [Span.through_zero("beta", -0.5 / SIDE, 1 - 0.5 / SIDE)] * ("beta" in recipe.method.settings)
    if isinstance(exact := stability(objective, recipe), Stability):
        top = 1.15 * max(exact.largest_eta(0.0), exact.largest_eta(1.0))
        return Span("eta", 0, top), *beta
    usual = math.log10(suggested(objective, recipe.method)["eta"])
    return Span("eta", usual - 1.7, usual + 1.3, logarithmic=True), *beta


def is_affordable(objective: Objective, recipe: Recipe) -> bool:
    """Even the coarsest map of a large model could take minutes."""
    return objective.dimension <= 2 or _FEWEST_CELLS * recipe.steps * step_cost(objective, recipe) <= BUDGET


def start_spans(box: Box) -> tuple[Span, ...]:
    return tuple(map(Span.through_zero, _COORDINATES, box.low, box.high))


@dataclass(frozen=True, eq=False)
class Map:
    """Arrays have shape `(rows, columns)`, the bottom row first. A map of one quantity has one row."""

    spans: tuple[Span, ...]  # across, then up
    stride: int  # how many of the finest cells each cell spans, each way
    steps: Integers
    fired: Mask  # the stopping rule ended the run
    codes: Integers  # positions in OUTCOMES
    loss: Array  # at the run's end
    basins: Integers  # positions in `minima`; −1 where none is reached
    minima: tuple[tuple[Point, ...], ...]  # one point each, or many along a curve of minima
    final: bool

    @property
    def axes(self) -> dict[str, Array]:
        """The values across, then the values up."""
        return {span.name: span.values[_lattice(self.stride)] for span in self.spans}

    def ended(self, outcome: Outcome) -> Mask:
        return np.equal(self.codes, CODES[outcome])

    def outcome(self, row: int, column: int) -> Outcome:
        return OUTCOMES[int(self.codes[row, column])]

    def settings(self, row: int, column: int) -> dict[str, Any]:
        """What to change in the experiment to get exactly this cell's run."""
        values = {name: float(axis[at]) for (name, axis), at in zip(self.axes.items(), (column, row), strict=False)}
        return {"start": tuple(values.values())} if "x" in values else values

    def settings_at(self, across: float, up: float) -> Mapping[str, Any]:
        """Those of the cell that holds this point; none outside the map."""
        column, row = self.spans[0].cell_of(across), self.spans[1].cell_of(up) if self.spans[1:] else 0
        return {} if row is None or column is None else self.settings(row // self.stride, column // self.stride)

    @cached_property
    def fastest(self) -> tuple[int, int] | None:
        """The row and column of the run that is stopped at a minimum soonest."""
        arrived = self.fired & self.ended(Outcome.MINIMUM)
        if not arrived.any():
            return None
        tied = np.flatnonzero(arrived & (self.steps == self.steps[arrived].min()))
        return divmod(int(tied[self.loss.ravel()[tied].argmin()]), int(self.steps.shape[1]))


def _lattice(stride: int) -> slice:
    return slice(_OFFSETS % stride, None, stride)


def survey(objective: Objective, recipe: Recipe, start: Point, spans: tuple[Span, ...]) -> Iterator[float | Map]:
    """Progress, and ever finer maps, up to the finest that the budget allows."""
    cells = _Cells(objective, recipe, start, spans)

    def count_at(stride: int) -> int:
        return int((SIDE // stride) ** len(spans))

    def finest_within(count: float) -> int:
        count = min(count, max(SIDE, _MOST_NUMBERS / objective.dimension))
        return next(1 << n for n in range(9) if count_at(1 << n) <= max(count, _FEWEST_CELLS))

    stride = goal = finest_within(min(_FIRST_CELLS, BUDGET / 4 / (recipe.steps * step_cost(objective, recipe))))
    while True:
        yield from cells.run(stride, count_at(goal))
        affordable = cells.finished * BUDGET / max(cells.operations, 1)
        goal = finest_within(affordable)
        finding = _basins(objective, cells.judge.arrivals.spots)
        basin_of, minima = yield from share(finding, cells.finished - 1, count_at(min(goal, stride)))
        shown = cells.lattice(stride)
        arrays = cells.steps[shown], cells.fired[shown], cells.codes[shown], cells.loss[shown]
        yield Map(spans, stride, *arrays, basin_of[cells.spots[shown]], minima, final=goal >= stride)
        if goal >= stride:
            return
        stride = min(stride // 2, finest_within(_QUICK * affordable))


class _Cells:
    """The finest grid. A coarser map is a lattice in it, so its cells need not be run again."""

    def __init__(self, objective: Objective, recipe: Recipe, start: Point, spans: tuple[Span, ...]) -> None:
        self._objective, self._recipe, self._start, self._spans = objective, recipe, start, spans
        shape = (SIDE if spans[1:] else 1, SIDE)
        self.steps, self.codes, self.spots = np.zeros((3, *shape), dtype=np.int64)
        self.fired, self.loss = np.zeros(shape, dtype=bool), np.zeros(shape)
        self.judge = Judge(objective)
        self.finished = self._evaluations = 0
        self._stride = 0  # of the cells that have been run

    @property
    def operations(self) -> int:
        """Spent so far."""
        searches = _SEARCH_COST * len(self.judge.arrivals.searched)
        matrices = self._evaluations * matrix_cost(self._objective, self._recipe)
        return (self._evaluations + searches) * evaluation_cost(self._objective) + matrices

    def lattice(self, stride: int) -> tuple[slice, slice]:
        return _lattice(stride) if self._spans[1:] else slice(None), _lattice(stride)

    def run(self, stride: int, total: int) -> Task[None]:
        """The new cells of that lattice. Progress is counted towards `total` cells.

        A chunk takes as long as its slowest run. So cells go together whose neighbours took as long, and the few that
        outlast their chunk are run again with the last one.
        """
        is_new = np.zeros(self.steps.shape, dtype=bool)
        is_new[self.lattice(stride)] = True
        if self._stride:
            is_new[self.lattice(self._stride)] = False
        todo, expected = np.flatnonzero(is_new), self._expected_steps()[is_new]
        todo, expected = todo[expected.argsort(kind="stable")], np.sort(expected)
        size, budget = chunk_size(self._objective, self._recipe), self._recipe.steps
        while len(todo):
            horizon = int(expected[size - 1]) + 1 if size < len(todo) and size <= len(expected) else budget
            late = yield from self._run_chunk(todo[:size], horizon, total)
            todo, expected = np.append(todo[size:], late), expected[size:]
        self._stride = stride

    def _expected_steps(self) -> Integers:
        """For each cell, the most that any run around it has taken."""
        if not (stride := self._stride):
            return np.full(self.steps.shape, self._recipe.steps)
        coarse = self.steps[self.lattice(stride)]
        padded, (height, width) = np.pad(coarse, 1, mode="edge"), coarse.shape
        slowest = np.max([padded[i : i + height, j : j + width] for i in range(3) for j in range(3)], axis=0)
        return np.asarray(slowest.repeat(len(self.steps) // height, axis=0).repeat(stride, axis=1))

    def _run_chunk(self, at: Integers, horizon: int, total: int) -> Task[Integers]:
        """Returns the cells that the horizon cut short."""
        places = zip(self._spans, divmod(at, SIDE)[::-1], strict=False)
        varied: dict[str, Any] = {span.name: span.values[index] for span, index in places}
        starts = np.array([varied.pop(name) for name in _COORDINATES if name in varied] or self._start)
        batch = replace(self._recipe, **varied)
        running = endings(self._objective, batch, starts, horizon)
        ends = yield from share(running, self.finished // len(at), total // len(at))
        judged = yield from share(self.judge(batch, ends), self.finished + len(at) - 1, total)
        self.steps.ravel()[at], self.fired.ravel()[at] = ends.steps, ends.fired
        self.codes.ravel()[at], self.spots.ravel()[at], self.loss.ravel()[at] = judged
        late = at[~(ends.fired | ends.broke) & (horizon < batch.steps)]
        self.finished += len(at) - len(late)
        self._evaluations += int(ends.evaluations.sum())
        return late


def _basins(objective: Objective, spots: list[Spot]) -> Task[tuple[Integers, tuple[tuple[Point, ...], ...]]]:
    """Which minimum each spot is, and the minima from left to right. A curve of minima counts as one.

    The last entry, which index −1 finds, is for no spot at all.
    """
    found = [index for index, spot in enumerate(spots) if spot.kind is Outcome.MINIMUM]
    points = np.array([spots[index].point for index in found]).reshape(-1, objective.dimension)
    groups, reach = np.zeros(len(found), dtype=np.int64), reach_in(objective.scale)
    if not (objective.facts.convex or objective.minima_curve) and objective.dimension <= 2:  # as starts are mapped
        groups = np.arange(len(found))
        for index, point in enumerate(points):
            with np.errstate(all="ignore"):
                lower, upper = eigenvalues(objective.function.hess(point))[[0, -1]]
            linked = (abs(points - point) <= reach * (2 if lower <= 1e-6 * upper else 1e-3)).all(axis=1)
            groups[np.isin(groups, groups[linked])] = groups[index]
            yield 0.0
    members: dict[int, list[Point]] = {}
    for group, at in sorted(zip(groups.tolist(), points.tolist(), strict=True), key=lambda pair: pair[1]):
        members.setdefault(group, []).append(tuple(at))
    ranks = {group: rank for rank, group in enumerate(members)}
    basin_of = np.full(len(spots) + 1, -1)
    basin_of[found] = [ranks[group] for group in groups.tolist()]
    return basin_of, tuple(
        tuple(each if (np.ptp(each, axis=0) > reach).any() else each[:1]) for each in members.values()
    )
