"""Which of a run's settings apply, what they open on, and how they become a recipe."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

from descentlab.experiment.settings.declarations import IN_VS, PER_RUN, RunSettings
from descentlab.experiment.settings.parameter_types import CONSTANTS, Expression
from descentlab.mathematics.formula import StepExpression, in_step, uses_step
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.methods.schedules import SCHEDULES
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.numerals import rounded
from descentlab.problems import BadInput, collecting

IDENTITY = ("label", "color")  # they tell a run from the others, and decide nothing
ADD_ONS = (
    "schedule",
    "period",
    "warmup",
    "clip",
    "sampling",
)  # never suggested, so they outlast a change of method or surface
MOST_VARIABLES = {2: 1_500, 3: 500}  # by a method's `matrix_power`

_NO_NOISE = "searches along a line by comparing losses, and noise would make the comparisons meaningless"
_OWN_STEP = "chooses its own step length at every step, so there is no η to schedule"
_NOT_WITH_A_SEARCH = {
    "sigma": _NO_NOISE,
    "batch": _NO_NOISE,
    "schedule": _OWN_STEP,
    "warmup": _OWN_STEP,
    "clip": "needs the true slope to test a step, and already shortens a step that is too long",
    "weight_decay": "tests each step on the loss itself, which weight decay would have it raise",
}


def _default_values(objective: Objective) -> dict[str, Any]:
    """Each setting as declared. On data, a batch is all of the rows unless asked otherwise."""
    return {name: setting.default for name, setting in PER_RUN.items()} | {"batch": objective.rows or 1}


def opening_values(objective: Objective, method: Method) -> dict[str, Any]:
    return _default_values(objective) | within_bounds(suggested(objective, method)) | {"method": method}


def within_bounds(numbers: Mapping[str, float]) -> dict[str, Any]:
    """Of numbers that were worked out, those that a run takes, each moved into its range."""
    return {name: RunSettings.param[name].crop_to_bounds(numbers[name]) for name in numbers if name in PER_RUN}


def new_run(objective: Objective, method: Method) -> RunSettings:
    return RunSettings(**opening_values(objective, method))


def values_of(run: RunSettings) -> dict[str, Any]:
    return {name: getattr(run, name) for name in (*PER_RUN, "own_start")}


def looks_of(runs: Sequence[RunSettings]) -> list[int]:
    """Each run's place among the colours and dashes. No two have the same, so the first to ask for one gets it."""
    asked = [run.color - 1 for run in runs]
    free = (look for look in count() if look not in asked)
    return [look if look >= 0 and asked.index(look) == index else next(free) for index, look in enumerate(asked)]


def keep_looks(runs: Sequence[RunSettings], looks: list[int]) -> None:
    """Only a run that would otherwise get another colour is told its own, which keeps links short."""
    for run, look in zip(runs, looks, strict=True):
        run.color = look + 1
    for run, look in zip(runs, looks, strict=True):
        run.color = 0
        if looks_of(runs) != looks:
            run.color = look + 1


def repeated(run: RunSettings, among: Collection[RunSettings], objective: Objective) -> RunSettings:
    """The same run with half the least η that its method has so far, which is new and no less stable."""
    twin = RunSettings(**{name: value for name, value in values_of(run).items() if name not in IDENTITY})
    if run.method.has_eta:
        least = min(numbers_of(each, objective)["eta"] for each in among if each.method is run.method)
        twin.param.update(within_bounds({"eta": rounded(least / 2)}))
    return twin


def reset_to_suggestions(run: RunSettings, objective: Objective, kept: Collection[str] = ()) -> None:
    values = opening_values(objective, run.method)
    run.param.update(**{name: value for name, value in values.items() if name not in (*ADD_ONS, *IDENTITY, *kept)})


def carry_over(run: RunSettings, last: Objective, objective: Objective, shares_method: bool) -> None:
    """Give a run the new surface's suggestions, apart from what its user would miss.

    What they chose stays if this is the same formula or fit, changed, or if it is all that tells two runs apart.
    """
    was_suggested, is_same = opening_values(last, run.method), objective.name == last.name
    chosen = {name for name in PER_RUN if getattr(run, name) != was_suggested[name]}
    kept = chosen if is_same or shares_method else chosen & {"weight_decay"}
    if "eta" in kept and not isinstance(run.eta, str) and not (is_same and objective.name == TYPED):
        # A step's length means something else here, so at most its multiple of the suggestion stays.
        eta = rounded(run.eta * opening_values(objective, run.method)["eta"] / was_suggested["eta"])
        run.param.update(within_bounds({"eta": eta}))
        kept -= set() if shares_method else {"eta"}
    if "batch" in kept and last.rows and objective.rows:
        run.batch = objective.rows if run.batch >= last.rows else min(run.batch, objective.rows)  # all stays all
    reset_to_suggestions(
        run, objective, kept | {name for name in ("eta", "beta") if isinstance(getattr(run, name), str)}
    )


def update(run: RunSettings, values: Mapping[str, Any], objective: Objective, problems: list[BadInput]) -> None:
    """Take those of `values` that are a run's and that suit it. A new method brings its own suggestions."""
    if values.get("method", run.method) is not run.method:
        with collecting(problems):
            _check(run, "method", values["method"], objective)
            was = opening_values(objective, run.method)
            run.method = values["method"]
            reset_to_suggestions(run, objective, {"weight_decay"} if run.weight_decay != was["weight_decay"] else ())
            reset_unsuitable(run, objective, [])
    for name in (name for name in PER_RUN if name in values and name != "method"):
        with collecting(problems):
            _check(run, name, values[name], objective)
            setattr(run, name, values[name])
    if "method" in values and run.method is values["method"]:  # a new run comes with its method unchecked
        reset_unsuitable(run, objective, problems)
    if values.keys() & {"sigma", "batch"}:
        reset_unsuitable(run, objective, [])  # a growing batch goes when the noise does


def reset_unsuitable(run: RunSettings, objective: Objective, problems: list[BadInput]) -> None:
    for name in PER_RUN:
        try:
            _check(run, name, getattr(run, name), objective)
        except BadInput as problem:
            problems.append(problem)
            if name == "method":
                run.method = METHODS["gd"]
                reset_to_suggestions(run, objective)
            setattr(run, name, opening_values(objective, run.method)[name])


def settings_in_use(run: RunSettings, objective: Objective) -> list[str]:
    """The settings that decide this run, apart from add-ons that are off."""
    method: Method = run.method
    used = {
        "method": True,
        "eta": method.has_eta,
        "sigma": not method.searches,
        "batch": not method.searches and (run.sigma > 0 or objective.rows is not None),
        "schedule": run.schedule != "constant",
        "period": SCHEDULES[run.schedule].has_period,
        "warmup": run.warmup > 0,
        "clip": run.clip is not None,
        "weight_decay": run.weight_decay > 0 or method.decouples_decay,
        "sampling": run.sampling != "replacement" and run.batch < (objective.rows or 0),
        "label": bool(run.label),
        "color": run.color > 0,
    }
    return [name for name in PER_RUN if used.get(name, name in method.settings)]


def stated(run: RunSettings, objective: Objective) -> dict[str, str]:
    start = {"start": IN_VS["start"].write(run.own_start)} if run.own_start else {}
    return {name: PER_RUN[name].write(getattr(run, name)) for name in settings_in_use(run, objective)} | start


def _check(run: RunSettings, name: str, value: Any, objective: Objective) -> None:
    """Refuse a value that is fine in itself but makes no sense for this method or surface."""
    method, setting = run.method, PER_RUN[name]
    if isinstance(setting, Expression):
        setting.value_of(value, objective.facts.constants)
    if name == "method" and objective.dimension > (most := MOST_VARIABLES.get(value.matrix_power, objective.dimension)):
        limit = f"so it takes at most {most:,} variables, and this loss has {objective.dimension:,}"
        raise BadInput(name, f"{value.label} works with a whole matrix of curvatures, {limit}. Try cg or adam.")
    if method.searches and name in _NOT_WITH_A_SEARCH:
        default = _default_values(objective)[name]
        if value < default if name == "batch" else value != default:
            raise BadInput(name, f"{method.label} {_NOT_WITH_A_SEARCH[name]}. Leave it out, or use another method.")
    if method.searches and name == "eta" and isinstance(value, str) and uses_step(value, CONSTANTS, name):
        raise BadInput(name, f"{method.label} {_OWN_STEP}. Give a number, or use another method.")
    if name == "schedule" and value == "grow-batch" and not (run.sigma or run.batch < (objective.rows or 0)):
        raise BadInput(name, "A growing batch only lowers noise, and this run has none. Set sigma, or use SGD.")


def numbers_of(run: RunSettings, objective: Objective) -> dict[str, Any]:
    """The settings in use, with expressions worked out."""
    return {
        name: setting.value_of(getattr(run, name), objective.facts.constants)
        if isinstance(setting := PER_RUN[name], Expression)
        else getattr(run, name)
        for name in settings_in_use(run, objective)
    }


def eta_of_k(run: RunSettings, objective: Objective) -> StepExpression | None:
    is_varying = run.method.has_eta and isinstance(run.eta, str) and uses_step(run.eta, CONSTANTS, "eta")
    return in_step(run.eta, objective.facts.constants, "eta") if is_varying else None
