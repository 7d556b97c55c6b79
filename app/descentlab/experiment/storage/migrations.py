"""What was stored in an earlier format, rewritten so that it gives the runs it always gave.

Since format 1:
- logistic has no penalty unless asked for, where it had λ = 0.01, and is then given 2,000 steps, not 1,000;
- a column of row numbers is not fitted unless asked for, where it was like any other;
- a formula is read as other systems write it, so `x(2)` is the second variable, where it was 2x;
- a formula has the variables that it names, where it always had x and y;
- theory is off until it is asked for, where it was always on;
- a typed formula's opening η follows the window and the start that come with it, where it followed neither.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import pairwise, product
from typing import Any

from descentlab.experiment.data import Kind, Table, choose, from_link, is_carried
from descentlab.experiment.data.cells import mostly_numeric
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.mathematics.formula import file_formula_from_format_1, typed_formula_from_format_1
from descentlab.mathematics.losses.from_formula import typed_surface
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.problems import BadInput


def from_format_1(given: Mapping[str, Any]) -> dict[str, Any]:
    """All the settings of a link, a JSON file or a lesson's step."""
    settings, stated = dict(given), _stated(given)
    if "theory" not in stated:
        settings["theory"] = "true"
    is_logistic = str(stated.get("surface")).strip().lower() == "logistic"
    if is_logistic:
        settings |= {name: value for name, value in (("l2", "0.01"), ("steps", "1000")) if name not in stated}
    if isinstance(rows := stated.get("data"), str) and is_carried(rows) and not stated.get("columns"):
        with suppress(BadInput):  # it is reported when the settings are applied
            settings |= _first_columns(from_link(rows.strip()), "logistic" if is_logistic else "line-fit")
    if "formula" in stated:
        formula = typed_formula_from_format_1(str(stated["formula"]))
        settings |= {key: formula for key in given if str(key).lower() == "formula"}
        if stated.keys() & {"start", "window"}:
            with suppress(BadInput):
                settings = _with_etas_stated(settings, typed_surface(str(formula).strip()))
    return settings


def surface_from_format_1(table: Mapping[str, Any], most_lets: int) -> dict[str, Any]:
    """The file is not yet checked, so whatever has the wrong shape is left for the check to name."""
    migrated, dials, let = dict(table), table.get("dials"), table.get("let")
    names = [*dials] if isinstance(dials, Mapping) else []
    if isinstance(let, Mapping) and len(let) <= most_lets:
        migrated["let"] = {}
        for name, text in let.items():
            migrated["let"][name] = _formula(text, names)
            names.append(name)
    return migrated | {key: _formula(table[key], names) for key in ("formula", "floor") if key in table}


def _stated(given: Mapping[str, Any]) -> dict[str, Any]:
    """Names are read in any letter case."""
    return {str(key).lower(): value for key, value in given.items() if value is not None}


def _first_columns(table: Table, kind: Kind) -> dict[str, str]:
    """The first pair that can be fitted, even if one of them only numbers the rows."""
    numeric = [place for place, cells in enumerate(table.columns, 1) if mostly_numeric(cells)][:2]
    pairs = product(numeric, range(1, len(table.names) + 1)) if kind == "logistic" else pairwise(numeric)
    for pair in pairs:
        with suppress(BadInput):
            return {"columns": SETTINGS["columns"].write(choose(table, kind, pair).names)}
    return {}


def _with_etas_stated(settings: dict[str, Any], surface: Objective) -> dict[str, Any]:
    """Each run that left η open gets the one that `surface` suggests with its usual window and start."""
    from descentlab.experiment.storage.links import read_run  # which imports this module

    def pinned(run: Mapping[str, Any], usual_method: Any) -> dict[str, Any]:
        method = SETTINGS["method"].read(_stated(run).get("method", usual_method))
        is_open = method.has_eta and "eta" not in _stated(run)
        return {**run, "eta": repr(suggested(surface, method)["eta"])} if is_open else dict(run)

    def rival(given: Any) -> Any:
        with suppress(BadInput):
            if isinstance(given, str | Mapping):
                run = read_run(given) if isinstance(given, str) else given
                return pinned(run, _stated(settings).get("method", "gd"))
        return given

    return pinned(settings, "gd") | ({"vs": [*map(rival, settings["vs"])]} if "vs" in settings else {})


def _formula(text: Any, names: Collection[str] = ()) -> Any:
    return file_formula_from_format_1(text, names) if isinstance(text, str) else text
