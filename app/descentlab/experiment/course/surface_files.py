"""Checking a surface file that a teacher wrote."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from descentlab.experiment.course.lessons import text_faults
from descentlab.experiment.course.toml_files import format_of, raise_any, shaped
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, SETTINGS
from descentlab.experiment.settings.parameter_types import Real
from descentlab.experiment.storage.migrations import surface_from_format_1
from descentlab.mathematics.formula import Formula, evaluate
from descentlab.mathematics.formula.vocabulary import VARIABLES
from descentlab.mathematics.losses.objective import Facts
from descentlab.mathematics.losses.presets import Preset
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.theory.properties.contradictions import contradictions
from descentlab.numerals import numeral
from descentlab.problems import BadInput, quoted, suggestion

MOST_ENTRIES = 20  # in `let`, and in `minima`
_DIALS = ("kappa", "L", "angle", "delta")
_SUGGESTED = ("eta", "beta", "beta2", "sigma", "steps")
_FACTS = {each.name: each.default for each in fields(Facts)}
_NEEDS = (("strongly_convex", "convex"), ("strongly_convex", "mu"), ("mu", "f_star"))


def checked_preset(table: Mapping[str, Any], path: Path) -> Preset:
    """Raises `Faults` for anything that would break the page, or license a guarantee that is false."""
    preset = shaped(Preset, surface_from_format_1(table) if format_of(table) == 1 else table, path)
    raise_any(_key_faults(preset))
    raise_any(_formula_faults(preset))
    # A fact has to hold wherever a visitor turns the dials.
    for turned in [{}, *({name: end} for name in preset.dials for end in _slider_of(name))]:
        when = "".join(f", with {name} = {numeral(value)}" for name, value in turned.items())
        for find in (_number_faults, _false_statements):
            raise_any(BadInput(each.setting + when, each.reason, each.column) for each in find(preset, turned))
    return preset


def _slider_of(name: str) -> tuple[float, float]:
    setting = SETTINGS[name]
    assert isinstance(setting, Real)
    assert setting.slider
    return setting.slider


def _tried(key: str, read: Callable[..., Any], *arguments: Any) -> Iterator[BadInput]:
    try:
        read(*arguments)
    except BadInput as problem:
        yield BadInput(key, problem.reason, problem.column)


def _strays(key: str, table: Mapping[str, Any], known: list[str]) -> Iterator[BadInput]:
    for name in (name for name in table if name not in known):
        yield BadInput(f"{key}, {name[:40]}", f"There is no such key here. {suggestion(name, known)}")


def _key_faults(preset: Preset) -> Iterator[BadInput]:
    yield from text_faults("", {"title": preset.title, "teaches": preset.teaches})
    if preset.tex is not None:  # it would reach the page as markup
        yield BadInput("tex", "The formula is typeset for you. Leave this key out.")
    yield from _tried("window", SETTINGS["window"].read, preset.window)
    yield from _tried("start", SETTINGS["start"].read, preset.start)
    for key, entries in (("let", preset.let), ("minima", preset.minima)):
        if len(entries) > MOST_ENTRIES:
            yield BadInput(key, f"It has {len(entries):,} entries. Keep at most {MOST_ENTRIES}.")
    for number, point in enumerate(preset.minima[:MOST_ENTRIES], 1):
        yield from _tried(f"minima {number}", SETTINGS["start"].read, point)
    for name in preset.let:
        if not (name.isascii() and name.isalpha()) or name in (*VARIABLES, *preset.dials):
            yield BadInput(f"let, {name[:40]}", "Use a name made of letters, other than x, y and the dials.")
    yield from _strays("dials", preset.dials, [*_DIALS])
    for name in (name for name in preset.dials if name in _DIALS):
        yield from _tried(f"dials, {name}", SETTINGS[name].read, preset.dials[name])
    yield from _strays("facts", preset.facts, [*_FACTS])
    yield from _strays("suggest", preset.suggest, ["all", *METHODS])
    for method, table in preset.suggest.items():
        yield from _strays(f"suggest, {method[:40]}", table, [*_SUGGESTED])


def _formula_faults(preset: Preset) -> Iterator[BadInput]:
    earlier: dict[str, str] = {}
    for name, text in preset.let.items():
        if faults := [*_tried(f"let, {name}", Formula, text, preset.dials, earlier)]:
            yield from faults
            return
        earlier[name] = text
    yield from _tried("formula", Formula, preset.formula, preset.dials, preset.let)
    if preset.floor:
        yield from _tried("floor", Formula, preset.floor, preset.dials, preset.let)


def _number_faults(preset: Preset, turned: Mapping[str, float]) -> Iterator[BadInput]:
    def number(name: str, given: Any) -> float:
        value = evaluate(given, {**preset.dials, **turned}, name) if isinstance(given, str) else given
        if type(value) not in (int, float) or not abs(value) < 1e100:
            raise BadInput(name, f"{quoted(given)} should be a finite number, or an expression in quotes.")
        return float(value)

    def fact(name: str, given: Any) -> None:
        if _FACTS[name] is False:
            if not isinstance(given, bool):
                raise BadInput(name, f"{quoted(given)} should be true or false, without quotes.")
        elif number(name, given) <= (-math.inf if name == "f_star" else 1e-100):
            raise BadInput(name, "It should be above 0. If it is not known, leave it out.")

    def suggested(method: str, name: str, given: Any) -> None:
        value = SETTINGS[name].read(number(name, given))
        if name == "steps" and value > MOST_STEPS_ON_PAGE:
            raise BadInput(name, f"The page takes at most {MOST_STEPS_ON_PAGE:,} steps.")
        if name == "sigma" and (method == "all" or METHODS[method].searches):
            raise BadInput(name, "Methods with a line search take no noise. Suggest it for sgd.")

    for name, given in preset.facts.items():
        yield from _tried(f"facts, {name}", fact, name, given)
    for method, table in preset.suggest.items():
        for name, given in table.items():
            yield from _tried(f"suggest, {method}, {name}", suggested, method, name, given)
    yield from _tried("formula", replace(preset, facts={}, suggest={}).objective, turned)


def _false_statements(preset: Preset, turned: Mapping[str, float]) -> Iterator[BadInput]:
    surface = preset.objective(turned)
    if not surface.is_defined_at(surface.start):
        yield BadInput("start", "The formula or its slope has no value there. Pick another point.")
        return
    for fact, needed in _NEEDS:
        if getattr(surface.facts, fact) and ((value := getattr(surface.facts, needed)) is None or value is False):
            yield BadInput(f"facts, {fact}", f"It needs {needed} to be stated too.")
    if preset.facts or preset.minima or preset.floor:
        yield from contradictions(surface)
