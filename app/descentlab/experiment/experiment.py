"""The experiment: a surface, a start and a list of runs. It is the only thing here that changes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from descentlab.experiment.catalogue import LoadedSurface, load_surface, shaping_settings
from descentlab.experiment.run_names import short_names
from descentlab.experiment.settings import per_run
from descentlab.experiment.settings.declarations import (
    IN_VS,
    MOST_RUNS,
    MOST_STEPS,
    OF_SURFACE,
    SETTINGS,
    SHARED,
    RunSettings,
    Shared,
    read_settings,
)
from descentlab.experiment.settings.slices import positions_of
from descentlab.experiment.settings.step_counts import steps_allowed, suggested_steps, why_no_more_steps
from descentlab.experiment.storage.links import read_run
from descentlab.experiment.surface_change import change_surface
from descentlab.mathematics.arrays import Point
from descentlab.mathematics.losses.from_formula import TYPED, with_home
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.running.stopping import STOPPING_RULES
from descentlab.mathematics.running.tuning import tune
from descentlab.numerals import coordinates, counted
from descentlab.problems import BadInput, collecting, quoted
from descentlab.tasks.pausable import Task, share
from descentlab.tasks.session_cache import AsJob, alone

_MOST_ALWAYS_STATED = 8  # numbers of a start
OF_THE_PICTURE = ("window", "slice", "slice_from")
_FACT_NAMES = {"f_star": "the lowest loss f*", "mu": "μ"}


class Snapshot(NamedTuple):
    """An experiment at one moment. It shares the surface and any table, which never change, so it is cheap."""

    loaded: LoadedSurface
    shared: Mapping[str, Any]
    runs: tuple[Mapping[str, Any], ...]
    last_formula: "Snapshot | None"

    @property
    def latest_formula(self) -> "Snapshot | None":
        """The experiment as it last was with a typed formula, which may be now."""
        return self._replace(last_formula=None) if self.shared["surface"] == TYPED else self.last_formula

    @property
    def deciding(self) -> tuple[object, ...]:
        """What decides the runs. The surface stands for the settings that made it."""
        shared = [value for name, value in self.shared.items() if name not in (*OF_SURFACE, *OF_THE_PICTURE)]
        return self.loaded.objective, shared, self.runs


class Experiment(Shared):
    """It is always whole and valid: `update` takes what it can, keeps the rest, and returns what it refused."""

    def __init__(self, most_steps: int = MOST_STEPS) -> None:
        super().__init__()
        self.most_steps = most_steps
        self.loaded: LoadedSurface = load_surface({"surface": self.surface})
        self.start, self.window = self.objective.start, self.loaded.plane.window
        self.runs = [per_run.new_run(self.objective, METHODS["gd"])]
        self.last_formula: Snapshot | None = None  # as the typed formula was when another surface took its place

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Experiment":
        """The experiment with exactly these settings, or the first problem with them."""
        experiment = cls()
        if problems := experiment.update(given):
            raise problems[0]
        return experiment

    @property
    def objective(self) -> Objective:
        return self.loaded.objective

    def snapshot(self) -> Snapshot:
        runs = tuple(map(per_run.values_of, self.runs))
        return Snapshot(self.loaded, {name: getattr(self, name) for name in SHARED}, runs, self.last_formula)

    def restore(self, snapshot: Snapshot) -> None:
        self.loaded, self.last_formula = snapshot.loaded, snapshot.last_formula
        self.param.update(**snapshot.shared)
        self.runs = [RunSettings(**run) for run in snapshot.runs]

    def copy(self) -> "Experiment":
        twin = Experiment(self.most_steps)
        twin.restore(self.snapshot())
        return twin

    def inherit(self, last: Snapshot) -> None:
        """The user's own table and formula outlast the experiment that they were in, to be picked again."""
        if not self.loaded.own:
            self.loaded = replace(self.loaded, own=last.loaded.own)
        if self.surface != TYPED and (then := last.latest_formula):
            self.last_formula, self.formula = then, then.shared["formula"]

    def update(self, given: Mapping[str, Any], run: int = 0, is_typed: bool = False) -> list[BadInput]:
        """Apply settings as a user gives them. Per-run ones go to `run`, and `vs` replaces all runs but the first.

        `start` moves the own start of `run` if it has one, and otherwise the one that the runs share.

        A window or start that comes with a formula, or `is_typed` while one is open, is that formula's own, and
        suggestions follow it. Any other, as from a pan or a click, changes nothing else.
        """
        problems: list[BadInput] = []
        fitted_to = self.snapshot().deciding if self.slice_from else None
        values = read_settings({name: given[name] for name in given if name != "vs"}, SETTINGS, problems)
        changes = {name: values.pop(name) for name in OF_SURFACE if name in values}
        if "seed" in values and (changes or self.loaded.is_seeded):
            changes["seed"] = values["seed"]
        if "start" in values and self.runs[run].own_start and not changes and "vs" not in given:
            with collecting(problems):
                self.set_own_start(run, values.pop("start"))
        placement: dict[str, Any] = {name: values[name] for name in ("window", "start", "home") if name in values}
        is_reshaped = len(placement.get("start", self.start)) != len(self.start)
        if ((is_typed and placement) or is_reshaped) and not changes and self.surface == TYPED:
            changes = {"formula": self.formula}
        change_surface(self, changes, placement, problems)

        with self.following_suggested_steps():
            per_run.update(self.runs[run], values, self.objective, problems)
            if (others := given.get("vs")) is not None:
                self._set_other_runs([others] if isinstance(others, str | Mapping) else list(others), problems)

        if "slice" in values:
            with collecting(problems):
                self._set_slice(values.pop("slice"), keep_window="window" in values)
        for name in (name for name in SHARED if name in values):
            with collecting(problems):
                self.check(name, values[name])
                setattr(self, name, values[name])
        if self.steps > self.steps_allowed:
            reason = why_no_more_steps(self.most_steps, self.objective.dimension, len(self.runs))
            problems.append(BadInput("steps", reason))
            self.steps = self.steps_allowed
        is_placed = "slice_from" in values and values["slice_from"] == self.slice_from
        if fitted_to and not is_placed and fitted_to != self.snapshot().deciding:
            self.slice_from = ()
        return problems

    @property
    def sliced_variables(self) -> tuple[int, int] | None:
        """Those that the picture lies along, if two were chosen among more."""
        return positions_of(self.slice, self.objective.variables) if self.slice else None

    def slice_starts(self) -> list[Point]:
        """The starts of the runs that the slice is fitted to. A click keeps them, or the slice would turn away."""
        return [start or self.objective.start for start in self.slice_from] or self.starts()

    def move_start_on_slice(self, start: Point) -> dict[str, Any]:
        """The settings that move the start and leave the slice as it lies."""
        usual = self.objective.start if self._has_usual_start else None
        return {"start": start, "slice_from": [() if each == usual else each for each in self.slice_starts()]}

    def _set_slice(self, pair: tuple[str, ...], keep_window: bool) -> None:
        positions = tuple(str(index + 1) for index in positions_of(pair, self.objective.variables)) if pair else ()
        if positions != self.slice:
            self.slice, self.slice_from = positions, ()
            self.window = self.window if keep_window else self.loaded.plane.window

    @property
    def _has_usual_start(self) -> bool:
        """The surface's settings decide where it starts. Those of a formula or a function do not."""
        return self.surface not in (TYPED, OWN)

    @property
    def steps_allowed(self) -> int:
        return steps_allowed(self.most_steps, self.objective.dimension, len(self.runs))

    def add_run(self, like: int | None = None) -> None:
        """Another run to compare: with the first method that no run uses yet, or `like` one of them but for its η."""
        if len(self.runs) >= MOST_RUNS:
            raise BadInput("vs", f"At most {MOST_RUNS} runs can be compared. Remove one first.")
        with_one_more = self.most_steps, self.objective.dimension, len(self.runs) + 1
        if self.steps > steps_allowed(*with_one_more):
            raise BadInput("vs", f"{why_no_more_steps(*with_one_more)} Take fewer steps first.")
        in_use = {run.method for run in self.runs}
        with self.following_suggested_steps():
            if like is None:
                self.runs.append(per_run.new_run(self.objective, next(m for m in METHODS.values() if m not in in_use)))
            else:
                self.runs.append(per_run.repeated(self.runs[like], self.runs, self.objective))
        self.steps, self.slice_from = min(self.steps, self.steps_allowed), ()

    def keep_runs(self, indices: Sequence[int]) -> None:
        """The others are removed, and these keep their starts and their colours."""
        looks = per_run.looks_of(self.runs)
        self.runs = [self.runs[index] for index in indices]
        self.slice_from = self.slice_from and [self.slice_from[index] for index in indices]
        per_run.keep_looks(self.runs, [looks[index] for index in indices])
        self.set_own_start(0, self.runs[0].own_start)

    def look_of(self, run: int) -> int:
        """Its place among the colours and dashes."""
        return per_run.looks_of(self.runs)[run]

    def starts(self) -> list[Point]:
        return [run.own_start or self.start for run in self.runs]

    def set_own_start(self, run: int, start: Point | None) -> None:
        """None returns it to the shared start. That is the first run's, so to move it alone the others get theirs."""
        if start:
            self.check("start", start)
        if run or not start:
            self.runs[run].own_start = start
            return
        for other, its_start in zip(self.runs[1:], self.starts()[1:], strict=True):
            other.own_start = None if its_start == start else its_start
        self.start, self.runs[0].own_start = start, None

    def recipe(self, run: int = 0) -> Recipe:
        numbers = per_run.numbers_of(self.runs[run], self.objective)
        numbers["eta_of_k"] = per_run.eta_of_k(self.runs[run], self.objective)
        numbers.pop("color", None)
        if len(set(starts := self.starts())) > 1:
            numbers["origin"] = coordinates(starts[run], 4)
        numbers |= {"patience": self.patience} if self.objective.held_out else {}
        return Recipe(steps=self.steps, stop=self.stop, tol=self.tol, seed=self.seed, **numbers)

    def recipes(self) -> list[Recipe]:
        return [self.recipe(run) for run in range(len(self.runs))]

    def run_names(self) -> list[str]:
        return short_names(self.recipes(), self.objective.rows)

    def descend(self) -> Task[list[Run]]:
        runs = []
        for index, (recipe, start) in enumerate(zip(self.recipes(), self.starts(), strict=True)):
            runs.append((yield from share(descend(self.objective, recipe, start), index, len(self.runs))))
        return runs

    def tune(self, as_job: AsJob = alone) -> Task[None]:
        """Give every run the best η and β that the same search finds. Nothing changes until all are found."""
        if self.objective.quadratic and not self.objective.quadratic.bounded_below:
            raise BadInput("tune", "This surface has no lowest point, so no step size is best. Pick another surface.")
        if self.stop == "loss" and all(self.objective.function.value(np.array(x)) <= self.tol for x in self.starts()):
            raise BadInput("tune", "The loss is already below the value to stop at, so no step is taken. Lower it.")
        found = []
        for index, (recipe, start) in enumerate(zip(self.recipes(), self.starts(), strict=True)):
            objective = with_home(self.objective, self.objective.home or self.objective.scale, start)
            search = as_job(partial(tune, objective, recipe, start))
            found.append((yield from share(search, index, len(self.runs))))
        if not any(run.method.has_eta for run in self.runs) and not any(found):
            raise BadInput("tune", "There is no η here to tune.")
        if not any(found):
            raise BadInput(
                "tune", "No step size that was tried goes downhill and can settle. Move the start, or let η decay."
            )
        for run, best in zip(self.runs, found, strict=True):
            run.param.update(per_run.within_bounds(best))
        self.slice_from = ()

    def stated(self) -> dict[str, Any]:
        """Every setting that decides the runs, as text, so that no default is needed to make them again."""
        is_typed = self.surface == TYPED
        before_runs = {"surface": not is_typed} | dict.fromkeys(shaping_settings(self.surface), True)
        before_runs |= {name: False for name in ("holdout", "positive") if not getattr(self, name)}
        is_usual = self._has_usual_start and self.start == self.objective.start
        before_runs["start"] = not is_usual or self.objective.dimension <= _MOST_ALWAYS_STATED
        before_runs |= {"slice": bool(self.slice), "slice_from": bool(self.slice_from)}
        before_runs["window"] = self.window != self.loaded.plane.window
        is_noisy = any(recipe.is_noisy(self.objective.rows) for recipe in self.recipes())
        has_tol = self.stop != "budget" or self.tol != SHARED["tol"].default  # the chart's stop marks use it too
        after_runs = {"seed": is_noisy or self.loaded.is_seeded, "steps": True, "stop": True, "tol": has_tol}
        after_runs["patience"] = self.stop == "holdout" or self.patience != SHARED["patience"].default
        before, after = (
            {name: "" if name == "data" else SHARED[name].write(getattr(self, name)) for name in names if names[name]}
            for names in (before_runs, after_runs)
        )
        if is_typed and self.loaded.plane.box_in(self.window) != self.objective.home:
            before["home"] = SHARED["home"].write(self.loaded.home)
        first, *others = (per_run.stated(run, self.objective) for run in self.runs)
        return {**before, **first, **after, **self.loaded.stated(), **({"vs": others} if others else {})}

    @contextmanager
    def following_suggested_steps(self, always: bool = False) -> Iterator[None]:
        """If `steps` is the suggested number before the block, it is the newly suggested one after it."""
        follows = always or self.steps == self._suggested_steps()
        yield
        if follows:
            self.steps = self._suggested_steps()

    def _suggested_steps(self) -> int:
        return max(suggested_steps(self.objective, run.method.name) for run in self.runs)

    def check(self, name: str, value: Any) -> None:
        """Refuse a shared setting that is fine in itself, but not on this surface or this page."""
        if name == "steps" and value > self.most_steps:
            elsewhere = f"The command line and Python go up to {MOST_STEPS:,}."
            raise BadInput(name, f"The page takes at most {self.most_steps:,} steps. {elsewhere}")
        if name == "start" and len(value) != self.objective.dimension:
            names = self.objective.variables
            written = ",".join(names if len(names) <= _MOST_ALWAYS_STATED else (names[0], "…", names[-1]))
            wanted = f"{counted(len(names), 'number')}, written {written}"
            raise BadInput(name, f"{quoted(SHARED[name].write(value))} is not {wanted}.")
        if name == "slice_from" and value:
            fits = len(value) == len(self.runs) and all(len(each) in (0, self.objective.dimension) for each in value)
            if not fits or self.objective.dimension <= 2:
                raise BadInput(name, "It does not hold a start for each run on a slice. Leave it out.")
        if name == "tol" and value < 0 and self.stop != "loss":
            raise BadInput(name, f"{quoted(value)} is out of range. Only the loss can be asked to go below 0.")
        if name == "stop" and value != "loss" and self.tol < 0:
            self.tol = SHARED["tol"].default
        if name == "stop" and value == "holdout" and not self.objective.held_out:
            raise BadInput(name, "holdout needs rows that are kept out of training. On a fit, set holdout to 0.2, say.")
        if name == "stop" and (fact := STOPPING_RULES[value].needs) and not STOPPING_RULES[value].suits(self.objective):
            raise BadInput(
                name, f"{value} needs {_FACT_NAMES[fact]}, which is not known for this surface. Use gradient."
            )

    def _set_other_runs(self, others: list[Any], problems: list[BadInput]) -> None:
        if len(others) >= MOST_RUNS:
            problems.append(BadInput("vs", f"At most {MOST_RUNS} runs can be compared, so the rest are left out."))
        del self.runs[1:]
        for other in others[: MOST_RUNS - 1]:
            given = read_run(other) if isinstance(other, str) else other
            values = read_settings(given if isinstance(given, Mapping) else {"method": given}, IN_VS, problems)
            self.runs.append(per_run.new_run(self.objective, values.get("method", self.runs[0].method)))
            per_run.update(self.runs[-1], values, self.objective, problems)
            with collecting(problems):
                self.set_own_start(len(self.runs) - 1, values.get("start"))
