"""The experiment: a surface, a start and a list of runs. It is the only thing here that changes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from descentlab.experiment.catalogue import LoadedSurface, catalogue, load_surface, shaping_settings
from descentlab.experiment.settings.declarations import (
    MOST_RUNS,
    MOST_STEPS,
    PER_RUN,
    SETTINGS,
    SHARED,
    WHERE,
    RunSettings,
    Shared,
    usual_name,
)
from descentlab.experiment.settings.per_run import (
    carry_over,
    check,
    numbers_of,
    opening_values,
    reopen,
    settings_in_use,
    within_bounds,
)
from descentlab.experiment.storage.links import read_run
from descentlab.mathematics.losses.from_formula import TYPED, with_home
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.running.stopping import STOPPING_RULES
from descentlab.mathematics.running.tuning import tune
from descentlab.problems import BadInput, quoted, suggestion
from descentlab.tasks.pausable import Task, share

Problems = list[BadInput]
_FACT_NAMES = {"f_star": "the lowest loss f*", "mu": "μ"}


class Snapshot(NamedTuple):
    """An experiment at one moment. It shares the surface and any table, which never change, so it is cheap."""

    loaded: LoadedSurface
    shared: Mapping[str, Any]
    runs: tuple[Mapping[str, Any], ...]
    left_formula: "Snapshot | None"

    @property
    def deciding(self) -> tuple[object, ...]:
        """What decides the runs. The surface stands for the settings that made it."""
        shared = [value for name, value in self.shared.items() if name not in WHERE and name != "window"]
        return self.loaded.objective, shared, self.runs


class Experiment(Shared):
    """It is always whole and valid: `update` takes what it can, keeps the rest, and returns what it refused."""

    def __init__(self, most_steps: int = MOST_STEPS) -> None:
        super().__init__()
        self.most_steps = most_steps
        self.loaded: LoadedSurface = load_surface({"surface": self.surface})
        self.start, self.window = self.objective.start, self.loaded.plane.window
        self.runs: list[RunSettings] = [RunSettings(**opening_values(self.objective, METHODS["gd"]))]
        self._left_formula: Snapshot | None = None  # as the typed formula was when another surface took its place

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Experiment":
        """The experiment with exactly these settings, or the first problem with them."""
        experiment = cls()
        for problem in experiment.update(given):
            raise problem
        return experiment

    @property
    def objective(self) -> Objective:
        return self.loaded.objective

    def snapshot(self) -> Snapshot:
        runs = tuple({name: getattr(run, name) for name in PER_RUN} for run in self.runs)
        return Snapshot(self.loaded, {name: getattr(self, name) for name in SHARED}, runs, self._left_formula)

    def restore(self, snapshot: Snapshot) -> None:
        self.loaded, self._left_formula = snapshot.loaded, snapshot.left_formula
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
        if self.surface != TYPED and (left := _formula_left_by(last)):
            self._left_formula, self.formula = left, left.shared["formula"]

    def update(self, given: Mapping[str, Any], run: int = 0, is_typed: bool = False) -> Problems:
        """Apply settings as a user gives them. Per-run ones go to `run`, and `vs` replaces all runs but the first.

        A window or start that comes with a formula, or `is_typed` while one is open, is that formula's own, and
        suggestions follow it. Any other, as from a pan or a click, changes nothing else.
        """
        problems: Problems = []
        given = dict(given)
        rivals = given.pop("vs", None)
        values = _read(given, SETTINGS, problems)
        where = {name: values[name] for name in WHERE if name in values}
        frame: dict[str, Any] = {name: values[name] for name in ("window", "start", "home") if name in values}
        if is_typed and frame and not where and self.surface == TYPED:
            where = {"formula": self.formula}
        self._move(where, frame, problems)

        usual_steps = self.steps == self._suggested_steps()
        self._update_run(self.runs[run], values, problems)
        if rivals is not None:
            self._set_rivals([rivals] if isinstance(rivals, str | Mapping) else list(rivals), problems)
        if usual_steps:
            self.steps = self._suggested_steps()

        for name in (name for name in SHARED if name in values and name not in WHERE):
            with _noting(problems):
                self._check(name, values[name])
                setattr(self, name, values[name])
        return problems

    def add_run(self) -> None:
        """Another run to compare, with the first method that is not yet in the race."""
        if len(self.runs) >= MOST_RUNS:
            raise BadInput("vs", f"At most {MOST_RUNS} runs can be compared. Remove one first.")
        racing = {run.method for run in self.runs}
        method = next(each for each in METHODS.values() if each not in racing)
        usual_steps = self.steps == self._suggested_steps()
        self.runs.append(RunSettings(**opening_values(self.objective, method)))
        if usual_steps:
            self.steps = self._suggested_steps()

    def recipe(self, run: int = 0) -> Recipe:
        numbers = numbers_of(self.runs[run], self.objective)
        return Recipe(steps=self.steps, stop=self.stop, tol=self.tol, seed=self.seed, **numbers)

    def recipes(self) -> list[Recipe]:
        return [self.recipe(run) for run in range(len(self.runs))]

    def descend(self) -> Task[list[Run]]:
        runs = []
        for index, recipe in enumerate(self.recipes()):
            runs.append((yield from share(descend(self.objective, recipe, self.start), index, len(self.runs))))
        return runs

    def tune(self) -> Task[None]:
        """Give every run the best η and β that the same search finds. Nothing changes until all are found."""
        if self.objective.quadratic and not self.objective.quadratic.bounded_below:
            raise BadInput("tune", "This surface has no lowest point, so no step size is best. Pick another surface.")
        found, objective = [], with_home(self.objective, self.loaded.home, self.start)
        for index, recipe in enumerate(self.recipes()):
            found.append((yield from share(tune(objective, recipe, self.start), index, len(self.runs))))
        if not any(found):
            reason = "There is no η here to tune." if not any(run.method.has_eta for run in self.runs) else ""
            raise BadInput(
                "tune",
                reason or "No step size that was tried goes downhill and can settle. Move the start, or let η decay.",
            )
        for run, best in zip(self.runs, found, strict=True):
            run.param.update(within_bounds(best))

    def stated(self) -> dict[str, Any]:
        """Every setting that decides the runs, as text, so that no default is needed to make them again."""
        shared = ["surface"] * (self.surface != TYPED) + [*shaping_settings(self.surface), "start"]
        shared += ["window"] * (self.window != self.loaded.plane.window)
        home = self.loaded.home
        shared += ["home"] * (self.surface == TYPED and self.window != home)
        ending = ["seed"] * any(recipe.is_noisy(self.objective.rows) for recipe in self.recipes())
        ending += ["steps", "stop"] + ["tol"] * (self.stop != "budget")
        first, *rivals = (
            {name: PER_RUN[name].write(getattr(run, name)) for name in settings_in_use(run, self.objective)}
            for run in self.runs
        )
        values = {name: getattr(self, name) for name in shared + ending if name != "data"} | {"home": home}
        text = {name: SHARED[name].write(value) for name, value in values.items()}
        stated: dict[str, Any] = {name: text.get(name) for name in shared} | first | {n: text[n] for n in ending}
        return stated | self.loaded.stated() | ({"vs": rivals} if rivals else {})

    def _suggested_steps(self) -> int:
        tables = self.objective.suggestions
        usual = tables.get("all", {}).get("steps", SHARED["steps"].default)
        return int(max(tables.get(run.method.name, {}).get("steps", usual) for run in self.runs))

    def _check(self, name: str, value: Any) -> None:
        if name == "steps" and value > self.most_steps:
            mend = f"The command line and Python go up to {MOST_STEPS:,}."
            raise BadInput(name, f"The page takes at most {self.most_steps:,} steps. {mend}")
        if name == "stop" and (fact := STOPPING_RULES[value].needs) and getattr(self.objective.facts, fact) is None:
            raise BadInput(
                name, f"{value} needs {_FACT_NAMES[fact]}, which is not known for this surface. Use gradient."
            )

    def _move(self, changes: dict[str, Any], frame: Mapping[str, Any], problems: Problems) -> None:
        """Change the surface, leaving out whichever change it cannot take. `frame` is a window, a start or both."""
        while changes:
            try:
                where = self._where_after(changes)
                loaded = load_surface(where, self.loaded)
                break
            except BadInput as problem:
                problems.append(problem)
                del changes[next(n for n in (problem.setting, "columns", "data", *changes) if n in changes)]
        else:
            return

        if loaded.sample:
            where |= {"data": loaded.data, "columns": loaded.sample.names}
        changed = {name for name, value in where.items() if value != getattr(self, name)}
        if not changed and not frame:
            return
        left, usual_steps = self._left_formula, self.steps == self._suggested_steps()
        if "surface" in changed:
            self._left_formula = _formula_left_by(self.snapshot())
        last, self.loaded = self.objective, loaded
        self.param.update(**where)
        # A formula's edit or a dial reshapes the landscape. These replace it.
        is_new = bool(changed & {"surface", "data", "columns", "standardize"})
        self._frame(frame, last, is_new)
        for run in self.runs:
            if is_new or self.surface == TYPED:  # a dial leaves the runs alone, so that its effect shows
                races_itself = sum(other.method is run.method for other in self.runs) > 1
                carry_over(run, last, self.objective, races_itself)
            self._drop_misfits(run, [] if is_new else problems)
        if usual_steps or "surface" in changed:
            self.steps = self._suggested_steps()
        if left and not frame and changed == {"surface"} and self.surface == TYPED:
            self._return_to(left)
        try:
            self._check("stop", self.stop)
        except BadInput:
            self.stop = SHARED["stop"].default

    def _frame(self, frame: Mapping[str, Any], last: Objective, is_new: bool) -> None:
        """Set the window and the start on a surface that has just been made."""
        objective = self.objective
        if is_new:
            self.start, self.window = objective.start, objective.scale.window
        elif self.surface == TYPED and not objective.is_defined_at(self.start):
            self.start = objective.start
        if "window" in frame and self.start == objective.start:  # nobody chose it, so it may move into view
            self.start = frame["window"].same_spot(self.start, objective.scale.window)
        self.param.update(**frame)
        home = (
            frame.get("home") or frame.get("window") or ((objective if is_new else last).home or objective.scale).window
        )
        if (homed := with_home(objective, home, self.start)) is not objective:
            self.loaded = replace(self.loaded, objective=homed)

    def _return_to(self, left: Snapshot) -> None:
        """The runs are those of now. Each takes back the settings that its method had on the formula."""
        self.loaded = replace(self.loaded, objective=left.loaded.objective)
        self.param.update(**{name: left.shared[name] for name in ("start", "window", "steps")})
        earlier = list(left.runs)
        for run in self.runs:
            if own := next((each for each in earlier if each["method"] is run.method), None):
                earlier.remove(own)
                run.param.update(**own)
            else:
                reopen(run, self.objective)

    def _where_after(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        if "formula" in changes and "surface" in changes:
            raise BadInput("surface", "Give either a surface or a formula, not both.")
        name = TYPED if "formula" in changes else changes.get("surface", self.surface)
        if "data" in changes and "surface" not in changes and not self.loaded.sample:
            name = "line-fit"
        opening = shaping_settings(name)
        for stray in (each for each in changes if each != "surface" and each not in opening):
            owners = " or ".join(owner for owner, entry in catalogue().items() if stray in entry.settings)
            raise BadInput(stray, f"It shapes {owners}, not this surface. Choose that surface, or leave it out.")
        if name == self.surface:
            values = {each: getattr(self, each) for each in opening} | ({"columns": ""} if "data" in changes else {})
        else:
            values = {each: WHERE[each].default if value is None else value for each, value in opening.items()}
        return {**values, **changes, "surface": name}

    def _drop_misfits(self, run: RunSettings, problems: Problems) -> None:
        for name in PER_RUN:
            try:
                check(run, name, self.objective)
            except BadInput as problem:
                problems.append(problem)
                setattr(run, name, opening_values(self.objective, run.method)[name])

    def _update_run(self, run: RunSettings, values: Mapping[str, Any], problems: Problems) -> None:
        if values.get("method", run.method) is not run.method:
            run.method = values["method"]
            reopen(run, self.objective)
            self._drop_misfits(run, [])
        for name in (name for name in PER_RUN if name in values):
            before = getattr(run, name)
            setattr(run, name, values[name])
            try:
                check(run, name, self.objective)
            except BadInput as problem:
                problems.append(problem)
                setattr(run, name, before)
        if values.keys() & {"sigma", "batch"}:
            self._drop_misfits(run, [])  # a growing batch goes when the noise does

    def _set_rivals(self, rivals: list[Any], problems: Problems) -> None:
        if len(rivals) >= MOST_RUNS:
            problems.append(BadInput("vs", f"At most {MOST_RUNS} runs can be compared, so the rest are left out."))
        del self.runs[1:]
        for rival in rivals[: MOST_RUNS - 1]:
            given = read_run(rival) if isinstance(rival, str) else rival
            values = _read(given if isinstance(given, Mapping) else {"method": given}, PER_RUN, problems)
            self.runs.append(RunSettings(**opening_values(self.objective, values.get("method", self.runs[0].method))))
            self._update_run(self.runs[-1], values, problems)


def _formula_left_by(last: Snapshot) -> Snapshot | None:
    return last._replace(left_formula=None) if last.shared["surface"] == TYPED else last.left_formula


def _read(given: Mapping[str, Any], known: Mapping[str, Any], problems: Problems) -> dict[str, Any]:
    values = {}
    spelling = {name.lower(): name for name in SETTINGS}
    for key, value in given.items():
        name = spelling.get(str(key).lower())
        with _noting(problems):
            if name is None:
                raise BadInput(
                    quoted(key), f"There is no such setting. {suggestion(usual_name(str(key)) or str(key), known)}"
                )
            if name not in known:
                raise BadInput(name, "All runs share this setting, so give it once, outside vs.")
            if value is not None:
                values[name] = known[name].read(value)
    return values


@contextmanager
def _noting(problems: Problems) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        problems.append(problem)
