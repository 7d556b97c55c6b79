"""What a change of surface does to an experiment: to its start and window, its runs and its stopping rule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from descentlab.experiment.catalogue import LoadedSurface, catalogue, load_surface, shaping_settings
from descentlab.experiment.settings.declarations import MOST_STEPS, SHARED
from descentlab.experiment.settings.per_run import IDENTITY, carry_over, new_run, reset_to_suggestions, reset_unsuitable
from descentlab.mathematics.arrays import Point
from descentlab.mathematics.losses.from_formula import TYPED, with_home
from descentlab.mathematics.losses.objective import Objective
from descentlab.problems import BadInput, collecting

if TYPE_CHECKING:  # which imports this module
    from descentlab.experiment.experiment import Experiment, Snapshot

# Any other change reshapes the surface that is there.
REPLACING = {"surface", "data", "columns", "positive", "standardize", "model", "hidden"}


def change_surface(
    experiment: "Experiment", changes: dict[str, Any], placement: Mapping[str, Any], problems: list[BadInput]
) -> None:
    """`placement` holds any of `start`, `window` and `home` that came with the changes."""
    if not (found := _load_what_can_be(experiment, changes, placement, problems)):
        return
    settings, loaded = found
    changed = {name for name, value in settings.items() if value != getattr(experiment, name)}
    if not changed and not placement:
        return
    before, last_formula, is_new = experiment.loaded, experiment.last_formula, bool(changed & REPLACING)
    last = before.objective
    # A slip that adds a letter to a formula must not cost the starts, so they keep the coordinates that remain.
    is_edit = not is_new and experiment.surface == TYPED and loaded.objective.dimension != last.dimension
    if is_edit and (start := _resized(experiment.start, loaded.objective)):
        placement = {"start": start, **placement}
    is_new |= loaded.objective.dimension != last.dimension
    if "seed" in changed and not is_new and experiment.start == last.start and "hidden" in settings:
        placement = {"start": loaded.objective.start, **placement}  # nobody chose it, so it is drawn again
    if "surface" in changed:
        experiment.last_formula = experiment.snapshot().latest_formula
    with experiment.following_suggested_steps(always="surface" in changed):
        experiment.loaded = loaded
        experiment.param.update(settings)
        _set_start_and_window(experiment, placement, before, is_new)
        for run in experiment.runs:
            if is_new or experiment.surface == TYPED:  # a change of κ, say, keeps η, so that its effect shows
                shares_method = sum(other.method is run.method for other in experiment.runs) > 1
                carry_over(run, last, experiment.objective, shares_method)
            if is_new and run.own_start:  # like the shared one, it means nothing on another surface
                run.own_start = _resized(run.own_start, experiment.objective) if is_edit else None
            reset_unsuitable(run, experiment.objective, dropped := list[BadInput]())
            problems += [each for each in dropped if not is_new or each.setting == "method"]
    if last_formula and not placement and changed == {"surface"} and experiment.surface == TYPED:
        _return_to_formula(experiment, last_formula)
    try:
        experiment.check("stop", experiment.stop)
    except BadInput:
        experiment.stop = SHARED["stop"].default


def use_own_function(experiment: "Experiment", objective: Objective) -> None:
    """No setting names it, so it comes from Python alone."""
    with experiment.following_suggested_steps(always=True):
        experiment.loaded, experiment.surface = LoadedSurface(objective), objective.name
        experiment.start, experiment.window = objective.start, experiment.loaded.plane.window
        experiment.runs = [new_run(objective, experiment.runs[0].method)]


def _resized(start: Point, objective: Objective) -> Point | None:
    point = (*start, *objective.start[len(start) :])[: objective.dimension]
    return point if objective.is_defined_at(point) else None


def _load_what_can_be(
    experiment: "Experiment", changes: dict[str, Any], placement: Mapping[str, Any], problems: list[BadInput]
) -> tuple[dict[str, Any], LoadedSurface] | None:
    """The surface and its settings, leaving out each change that it cannot take. None if that is all of them."""
    while changes:
        with collecting(problems):
            settings = _settings_after(experiment, changes)
            start, is_on_page = _start_for(experiment, settings, placement), experiment.most_steps < MOST_STEPS
            loaded = load_surface(settings | {"start": start, "is_on_page": is_on_page}, experiment.loaded)
            return settings | ({"data": loaded.data, "columns": loaded.sample.names} if loaded.sample else {}), loaded
        del changes[next(name for name in (problems[-1].setting, "columns", "data", *changes) if name in changes)]
    return None


def _start_for(experiment: "Experiment", settings: Mapping[str, Any], placement: Mapping[str, Any]) -> Any:
    """A start of two numbers makes a surface of a formula in one letter, for as long as that formula stays."""
    then = experiment.snapshot().latest_formula
    is_same = then is not None and settings.get("formula") == then.shared["formula"]
    return placement.get("start", then.shared["start"] if then and is_same else ())


def _settings_after(experiment: "Experiment", changes: Mapping[str, Any]) -> dict[str, Any]:
    if "formula" in changes and "surface" in changes:
        raise BadInput("surface", "Give either a surface or a formula, not both.")
    surface = TYPED if "formula" in changes else changes.get("surface", experiment.surface)
    if "data" in changes and "surface" not in changes and not experiment.loaded.sample:
        surface = "line-fit"
    opening = shaping_settings(surface)
    for name in (name for name in changes if name not in ("surface", "seed", *opening)):
        owners = " or ".join(owner for owner, entry in catalogue().items() if name in entry.settings)
        raise BadInput(name, f"It is a setting of {owners}, not of this surface. Choose that surface, or leave it out.")
    if surface == experiment.surface:
        values = {name: getattr(experiment, name) for name in opening} | ({"columns": ""} if "data" in changes else {})
        columns = SHARED["columns"].write(changes.get("columns", experiment.columns))
        if "positive" in values and (sample := experiment.loaded.sample):
            is_same_target = "data" not in changes and columns.rstrip('"').endswith(sample.target)
            values["positive"] = experiment.positive if is_same_target else ""
    else:
        values = {name: SHARED[name].default if value is None else value for name, value in opening.items()}
    return {**values, "seed": experiment.seed, **changes, "surface": surface}


def _set_start_and_window(
    experiment: "Experiment", given: Mapping[str, Any], before: LoadedSurface, is_new: bool
) -> None:
    objective, plane, last = experiment.objective, experiment.loaded.plane, before.objective
    given = {name: value for name, value in given.items() if name != "start" or len(value) == objective.dimension}
    if is_new:
        experiment.window, experiment.slice = plane.window, ()
    elif objective.dimension == 1 and objective.function != last.function:  # another curve has other heights
        experiment.window = plane.window_on(plane.box_in(experiment.window))
    if is_new or (experiment.surface == TYPED and not objective.is_defined_at(experiment.start)):
        experiment.start = objective.start
    # Nobody chose it, so it may move into view.
    if "window" in given and experiment.start == objective.start and objective.dimension <= 2:
        experiment.start = plane.box_in(given["window"]).same_spot(experiment.start, objective.scale)
    experiment.param.update(**given)
    chosen = given.get("home") or given.get("window")
    home = plane.box_in(chosen) if chosen else (objective if is_new else last).home or objective.scale
    if (at_home := with_home(objective, home, experiment.start)) is not objective:
        experiment.loaded = replace(experiment.loaded, objective=at_home)
    if objective.home and objective.dimension == 1:
        kept = before.chosen if objective.function == last.function else None
        experiment.loaded = replace(experiment.loaded, chosen=chosen or kept)


def _return_to_formula(experiment: "Experiment", then: "Snapshot") -> None:
    """The list of runs stays as it is now. Each takes back the settings that its method had on the formula."""
    experiment.loaded = replace(experiment.loaded, objective=then.loaded.objective, chosen=then.loaded.chosen)
    experiment.param.update({name: then.shared[name] for name in ("start", "window", "steps")})
    earlier = list(then.runs)
    for run in experiment.runs:
        if own := next((each for each in earlier if each["method"] is run.method), None):
            earlier.remove(own)
            run.param.update(**{name: own[name] for name in own if name not in IDENTITY})
        else:
            reset_to_suggestions(run, experiment.objective)
    experiment.set_own_start(0, experiment.runs[0].own_start)
