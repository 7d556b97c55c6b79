"""Named surfaces: the files in `surfaces/`, and those that a teacher writes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from descentlab.experiment.course.toml_files import CourseFile, format_of
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, SETTINGS, SurfaceSettings
from descentlab.experiment.settings.file_keys import Key, list_of, of_kind, raise_any, read_each, table_of, text
from descentlab.experiment.storage.migrations import surface_from_format_1
from descentlab.locations import SURFACES
from descentlab.mathematics.formula import Formula, evaluate
from descentlab.mathematics.formula.vocabulary import VARIABLES
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Facts, Objective, with_exact_facts
from descentlab.mathematics.methods.rules import METHODS
from descentlab.numerals import numeral
from descentlab.problems import BadInput, quoted

MOST_ENTRIES = 20  # in `let`, and in `minima`
_NEEDS = (("strongly_convex", "convex"), ("strongly_convex", "mu"), ("mu", "f_star"))


def _number_or_expression(given: Any) -> Any:
    if not (isinstance(given, str) or (type(given) in (int, float) and abs(given) < 1e100)):
        raise BadInput("", f"{quoted(given)} should be a finite number, or an expression in quotes.")
    return given


_DIALS = {name: SETTINGS[name].read for name in ("kappa", "L", "angle", "delta")}
_FACTS = {
    fact.name: partial(of_kind, bool) if fact.default is False else _number_or_expression for fact in fields(Facts)
}
_SUGGESTED = table_of(dict.fromkeys(("eta", "beta", "beta2", "sigma", "steps"), _number_or_expression))


class SurfaceFile(CourseFile):
    """A number under `facts` or `suggest` may be an expression in the dials."""

    required = ("title", "formula", "window", "start")
    formula = Key(None, text())
    window = Key(None, SETTINGS["window"].read)
    start = Key(None, SETTINGS["start"].read)
    teaches = Key("", text(160))
    tex = Key(None, text())
    minima = Key((), list_of(SETTINGS["start"].read))
    floor = Key(None, text())
    dials = Key({}, table_of(_DIALS))
    let = Key({}, table_of(text()))
    facts = Key({}, table_of(_FACTS))
    suggest = Key({}, table_of(dict.fromkeys(("all", *METHODS), _SUGGESTED)))

    def objective(self, dials: Mapping[str, float] | None = None) -> Objective:
        return _build(self, tuple({**self.dials, **(dials or {})}.items()))


@cache
def presets() -> dict[str, SurfaceFile]:
    """In the menu's order. A teacher's folder adds to this."""
    return SurfaceFile.all_in(SURFACES)


@lru_cache(maxsize=64)
def _build(file: SurfaceFile, dial_items: tuple[tuple[str, float], ...]) -> Objective:
    dials = dict(dial_items)

    def numbers(table: Mapping[str, Any]) -> dict[str, Any]:
        return {key: _worked_out(value, dials, key) for key, value in table.items()}

    function = Formula(file.formula, dials, file.let, variables := VARIABLES[: len(file.start)])
    objective = Objective(
        name=file.name,
        title=file.title,
        function=function,
        tex=file.tex or function.tex,
        scale=Box.of(file.window) if len(variables) == 2 else Box(file.window[:1], file.window[1:2]),
        variables=variables,
        start=file.start,
        minima=tuple(file.minima),
        minima_curve=Formula(file.floor, dials, file.let, variables) if file.floor else None,
        suggestions={method: numbers(table) for method, table in file.suggest.items()},
    )
    objective = with_exact_facts(objective)
    return replace(objective, facts=replace(objective.facts, **numbers(file.facts)))


def _worked_out(given: Any, dials: Mapping[str, float], key: str) -> Any:
    return evaluate(given, dials, key) if isinstance(given, str) else given


def checked_surface(table: Mapping[str, Any], path: Path) -> SurfaceFile:
    """Raises `Faults` for anything that would break the page, or license a guarantee that is false."""
    file = SurfaceFile.at(path, surface_from_format_1(table, MOST_ENTRIES) if format_of(table) == 1 else table)
    raise_any(_key_faults(file))
    earlier: dict[str, str] = {}
    formula = partial(Formula, constants=file.dials, definitions=earlier, variables=VARIABLES[: len(file.start)])
    for name, piece in file.let.items():
        read_each([(f"let, {name}", formula, piece)])
        earlier[name] = piece
    read_each([("formula", formula, file.formula), ("floor", formula, file.floor or "0")])
    # A fact has to hold wherever a visitor turns the dials.
    for turned in [{}, *({name: end} for name in file.dials for end in SurfaceSettings.param[name].softbounds)]:
        when = "".join(f", with {name} = {numeral(value)}" for name, value in turned.items())
        _check_numbers(file, file.dials | turned, when)
        [objective] = read_each([(f"formula{when}", file.objective, turned)])
        raise_any(BadInput(each.setting + when, each.reason) for each in _false_statements(file, objective))
    return file


def _key_faults(file: SurfaceFile) -> Iterator[BadInput]:
    if file.tex is not None:  # it would reach the page as markup
        yield BadInput("tex", "The formula is typeset for you. Leave this key out.")
    for key, entries in (("let", file.let), ("minima", file.minima)):
        if len(entries) > MOST_ENTRIES:
            yield BadInput(key, f"It has {len(entries):,} entries. Keep at most {MOST_ENTRIES}.")
    if any(len(minimum) != len(file.start) for minimum in file.minima):
        yield BadInput("minima", "Each needs as many numbers as the start has.")
    if len(file.start) > len(VARIABLES):
        yield BadInput("start", "A surface file has one variable or two, x and y. Give that many numbers.")
    if file.floor and len(file.start) == 1:
        yield BadInput("floor", "A curve of minima needs two variables. List the points under minima.")
    for name in file.let:
        if not (name.isascii() and name.isalpha()) or name in (*VARIABLES, *file.dials):
            yield BadInput(f"let, {name[:40]}", "Use a name made of letters, other than x, y and those under [dials].")


def _check_numbers(file: SurfaceFile, dials: Mapping[str, float], when: str) -> None:
    def fact(name: str, given: Any) -> None:
        if _number_or_expression(_worked_out(given, dials, name)) <= (-math.inf if name == "f_star" else 1e-100):
            raise BadInput(name, "It should be above 0. If it is not known, leave it out.")

    def suggested(method: str, name: str, given: Any) -> None:
        value = SETTINGS[name].read(_worked_out(given, dials, name))
        if name == "steps" and value > MOST_STEPS_ON_PAGE:
            raise BadInput(name, f"The page takes at most {MOST_STEPS_ON_PAGE:,} steps.")
        if name == "sigma" and (method == "all" or METHODS[method].searches):
            raise BadInput(name, "Methods with a line search take no noise. Suggest it for sgd.")

    numbers = {name: given for name, given in file.facts.items() if not isinstance(given, bool)}
    entries = [(f"facts, {name}{when}", partial(fact, name), given) for name, given in numbers.items()]
    for method, table in file.suggest.items():
        entries += [(f"suggest, {method}, {key}{when}", partial(suggested, method, key), table[key]) for key in table]
    read_each(entries)


def _false_statements(file: SurfaceFile, objective: Objective) -> Iterator[BadInput]:
    if not objective.is_defined_at(objective.start):
        yield BadInput("start", "The formula or its slope has no value there. Pick another point.")
        return
    for fact, needed in _NEEDS:
        if getattr(objective.facts, fact) and ((value := getattr(objective.facts, needed)) is None or value is False):
            yield BadInput(f"facts, {fact}", f"It needs {needed} to be stated too.")
    if file.facts or file.minima or file.floor:
        from descentlab.mathematics.theory.properties.contradictions import contradictions  # few runs need it

        yield from contradictions(objective)
