"""A search for the best η and β that tries the same number of settings for every method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, Point, dot, quiet
from descentlab.mathematics.judging.evidence import LEVEL
from descentlab.mathematics.judging.judge import Judge
from descentlab.mathematics.judging.level_spots import MANY
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.losses.function import values_on
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import bfgs
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.mathematics.methods.weight_decay import descended
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.chunks import chunks, evaluation_cost, for_runs, step_cost
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.running.stopping import STOPPING_RULES
from descentlab.numerals import rounded
from descentlab.problems import BadInput
from descentlab.tasks.pausable import Task, share

ROUNDS = 3
TRIALS_PER_ROUND = 400
LONGEST_TRIAL = 20_000  # steps
BUDGET = 2e10  # array operations; on a costly loss it shortens the trials, alike for every method
_FEWER_TRIALS = {10_000: 25, 2_000: 100}  # in a round, for a model of more than two variables that costs more than this
_FIRST_HORIZON = 64
_HORIZON_GROWTH = 4
_LONGER, _LONG = 3, 1_000  # a trial is checked by running it so many times longer, and for at least so many steps
_SCOUT_STEPS = 200
_ACCEPTABLE = Outcome.MINIMUM, Outcome.LEVEL_SPOT, Outcome.NOISE_FLOOR, Outcome.HELD_BY_DECAY, Outcome.UNFINISHED


def _affordable_steps(objective: Objective, recipe: Recipe) -> int:
    cost = evaluation_cost(objective) if objective.dimension <= 2 else step_cost(objective, recipe)
    return int(BUDGET / (ROUNDS * TRIALS_PER_ROUND * cost))


def is_tunable(objective: Objective, recipes: Sequence[Recipe]) -> bool:
    """A large model's trials could be too short to say anything about the whole run."""
    return objective.dimension <= 2 or all(
        _affordable_steps(objective, each) >= min(each.steps, max(_FIRST_HORIZON, min(each.steps // 4, _LONG)))
        for each in recipes
        if each.method.has_eta
    )


def tune(objective: Objective, recipe: Recipe, start: Point) -> Task[dict[str, float]]:
    """The settings that meet the stopping rule soonest or, if none does, end lowest. Empty if none can be chosen.

    Each round lays a grid over log η and log(1 − β), and the next round zooms in on its best cell.
    """
    if not recipe.method.has_eta:
        return {}
    if not is_tunable(objective, [recipe]):
        raise BadInput(
            "tune", "These runs are too costly to try hundreds of times. Take fewer steps, or a smaller model."
        )
    recipe, usual = replace(recipe, eta_of_k=None), np.log10(suggested(objective, recipe.method)["eta"])
    if STOPPING_RULES[recipe.stop].looks_back:  # these reward standing still, or overfitting soonest
        recipe = replace(recipe, stop="gradient")
    if not recipe.penalty:
        return (yield from _search(objective, recipe, start, usual))
    if recipe.stop not in ("gradient", "budget"):
        best = yield from share(_search(objective, recipe, start, usual, must_arrive=True), 0, 2)
        if best:
            return best
    # Weight decay holds the run off the minimum, and a lower loss would only be luck, so it is to settle soonest.
    settling = replace(
        recipe, weight_decay=0.0, stop="gradient", tol=recipe.tol if recipe.stop == "gradient" else LEVEL
    )
    return (yield from share(_search(descended(objective, recipe), settling, start, usual), 1, 2))


def _search(
    objective: Objective, recipe: Recipe, start: Point, usual: float, must_arrive: bool = False
) -> Task[dict[str, float]]:
    """`usual` is the logarithm of the suggested η."""
    method = recipe.method
    ranges = {"eta": (usual - 2.5, usual + 2)} | ({"beta": (-3.0, 0.0)} if "beta" in method.settings else {})
    cost = evaluation_cost(objective) if objective.dimension > 2 else 0
    trials = next((count for least, count in _FEWER_TRIALS.items() if cost > least), TRIALS_PER_ROUND)
    side = round(trials ** (1 / len(ranges)))
    judge, longest = (
        Judge(objective),
        min(recipe.steps, LONGEST_TRIAL, max(_affordable_steps(objective, recipe), _FIRST_HORIZON)),
    )

    best: dict[str, float] = {}
    best_score = (np.inf, np.inf)
    # Only the winner's count matters, so the first round looks no further ahead than it has to.
    horizon = longest if recipe.stop == "budget" else min(_FIRST_HORIZON, longest)
    for round_ in range(ROUNDS):
        axes = np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges.values()))
        logs = {name: axis.ravel() for name, axis in zip(ranges, axes, strict=True)}
        candidates = {name: _settings_at(name, values) for name, values in logs.items()}
        trial = replace(recipe, eta=candidates["eta"], beta=candidates.get("beta", recipe.beta))
        while True:
            ends = yield from share(_tried(judge, trial, start, horizon), round_, ROUNDS)
            steps, loss = ends.arrival, ends.loss
            if round_ or horizon == longest or np.isfinite(steps).any():
                break
            horizon = min(_HORIZON_GROWTH * horizon, longest)
        ranking = [cell for cell in np.lexsort((loss, steps)).tolist() if (steps[cell], loss[cell]) < best_score]
        cell = yield from share(
            _first_to_settle(objective, trial, start, ends, ranking), 100 * round_ + 99, 100 * ROUNDS
        )
        if cell is not None:
            best_score, centre = (steps[cell], loss[cell]), {name: values[cell] for name, values in logs.items()}
            best = {name: float(values[cell]) for name, values in candidates.items()}
        if not best or best_score[0] == 0 or (must_arrive and best_score[0] == np.inf):
            return {}
        horizon = int(min(horizon, best_score[0]))
        for name, (low, high) in ranges.items():
            reach = (2.5 if side >= 10 else 0.75) * (high - low) / (side - 1)  # a coarse grid must still narrow
            ranges[name] = centre[name] - reach, centre[name] + reach
    return best


class _Trials(NamedTuple):
    """What is kept of each. The last axis counts them."""

    arrival: Array  # its steps; infinite unless it arrived
    loss: Array  # its last; infinite if it must not be chosen
    points: Array
    steps: Integers
    fired: Mask
    late_low: Array  # the lowest loss glimpsed in its second half


def _tried(judge: Judge, trial: Recipe, start: Point, horizon: int) -> Task[_Trials]:
    """A chunk at a time, since the endings of them all would not fit in memory with many variables."""
    parts, count = [], len(trial.eta)
    for cells, part in chunks(judge.objective, trial, count):
        size = cells.stop - cells.start
        parts.append((yield from share(_scores(judge, part, start, horizon), cells.start // size, -(-count // size))))
    return _Trials(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))


@quiet
def _scores(judge: Judge, trial: Recipe, start: Point, horizon: int) -> Task[_Trials]:
    objective = judge.objective
    ends = yield from endings(objective, trial, np.array(start), horizon)
    judged = yield from share(judge(trial, ends), 99, 100)
    downhill = judged.among(*_ACCEPTABLE) & (judged.loss <= objective.function.value(np.array(start))) & ~ends.broke
    # A small gradient also stops a run on a plateau or beside a saddle. The rules that know f* or μ cannot.
    trusted = judged.among(Outcome.MINIMUM, Outcome.LEVEL_SPOT) | (STOPPING_RULES[trial.stop].needs is not None)
    doubted = downhill & ends.fired & ~trusted
    if doubted.any() and not objective.facts.convex and objective.dimension <= MANY:
        lower, upper = extreme_curvatures(objective.function, ends.points[:, doubted])
        downhill[doubted] = lower >= -1e-3 * abs(upper)
    arrived = downhill & ends.fired & (trusted | (trial.tol > LEVEL))  # a loose tolerance is meant to stop short
    scores = np.where(arrived, ends.steps, np.inf), np.where(downhill, judged.loss, np.inf)
    late = yield from share(values_on(objective.function, ends.glimpses), 99, 100)
    return _Trials(*scores, ends.points, ends.steps, ends.fired, late.min(axis=0))


def _first_to_settle(
    objective: Objective, trial: Recipe, start: Point, ends: _Trials, ranking: list[int]
) -> Task[int | None]:
    """The first of these trials that is not bound to bounce for ever. A long step can lead for a long while."""
    cells = np.array(ranking, dtype=np.int64)
    # A large model seldom has a minimum in reach, and may well train best at the edge of stability.
    if trial.decays or not cells.size or (objective.dimension > MANY and not _is_convex(objective)):
        return ranking[0] if ranking else None
    limit = trial.method.stability_limit(trial.beta)
    while limit is not None and cells.size:
        steepest = yield from _curvature_ahead(objective, ends.points[:, cells[0]])
        stable = (trial.eta * (steepest + trial.penalty) < limit)[cells]
        cells = cells[stable]
        if stable[0]:
            break
    steps = int(ends.steps.max())
    if cells.size and not (ends.fired[cells[0]] or trial.is_noisy(objective.rows)) and (limit is None or steps < _LONG):
        longer = replace(for_runs(trial, cells), steps=max(_LONGER * steps, _LONG))
        for some, part in chunks(objective, longer, len(cells)):
            if (falls := (yield from _go_on_falling(objective, part, start, ends.late_low[cells[some]]))).any():
                return int(cells[some][falls][0])
        return None
    return int(cells[0]) if cells.size else None


def _is_convex(objective: Objective) -> bool:
    return objective.facts.convex or bool(objective.quadratic and objective.quadratic.bounded_below)


def _curvature_ahead(objective: Objective, x: Array) -> Task[float]:
    """The largest at the minimum that lies downhill from `x`: infinite at a kink, and 0 if none is found."""
    if objective.quadratic and objective.dimension > 2:
        return float(objective.quadratic.eigenvalues[-1])
    scout = Recipe(bfgs, _SCOUT_STEPS, "gradient", LEVEL, c=1e-4)
    run = yield from descend(objective, scout, tuple(x.tolist()))
    if run.outcome is not Outcome.MINIMUM:
        return 0.0
    if run.steps and run.stopped_by != "gradient" and run.gradient_norm[-1] > run.gradient_norm.max() / 100:
        return np.inf
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(extreme_curvatures(objective.function, run.path[-1])[1]))


@quiet
def _go_on_falling(objective: Objective, longer: Recipe, start: Point, lows: Array) -> Task[Mask]:
    later = yield from endings(objective, longer, np.array(start))
    after = yield from values_on(objective.function, later.glimpses)
    bottomed = (dot(*[objective.function.grad(later.tail)] * 2) <= LEVEL * LEVEL).all(axis=0)
    falls: Mask = ~later.broke & (later.fired | bottomed | (after.max(axis=0) < lows))
    if longer.weight_decay:
        falls |= (yield from Judge(objective)(longer, later)).among(Outcome.HELD_BY_DECAY)
    return falls


def _settings_at(name: str, logs: Array) -> Array:
    """Rounded, so that the value shown is the value that was tried."""
    if name == "eta":
        return np.array([rounded(value, 4) for value in np.clip(10**logs, 1e-120, 1e120)])
    return np.round(np.clip(1 - 10**logs, 0, 0.9999), 4)
