"""Answers to the slips that habits from other libraries cause in calls from Python."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from descentlab.experiment.results import Result
from descentlab.experiment.settings.declarations import SETTINGS, usual_name
from descentlab.mathematics.methods.rules import METHODS
from descentlab.numerals import in_a_sentence
from descentlab.problems import BadInput, suggestion

_log = logging.getLogger(__name__)
_OF_SOME_METHODS = ("eta", "beta", "beta2", "c", "shrink")
_OTHER_ATTRIBUTES = {  # as SciPy, scikit-learn and Keras call them
    "path[-1]": ("x", "solution"),
    "path": ("xs", "history", "trajectory", "iterates"),
    "loss[-1]": ("fun",),
    "steps": ("nit", "n_iter", "iterations"),
    "outcome": ("success", "converged", "status"),
    "verdict": ("message",),
    "fit.w": ("coef_",),
    "fit.b": ("intercept_",),
    "fit.predict": ("predict",),
    "fit.accuracy": ("accuracy", "score"),
}
_TO_DRAW = "It draws itself at the end of a notebook's cell; save(path) writes a figure, and descentlab.show opens it."


def for_result(name: str, known: Iterable[str]) -> str:
    """What to write in place of an attribute that a result lacks."""
    if name in ("plot", "show", "savefig"):
        return _TO_DRAW
    if ours := next((ours for ours, others in _OTHER_ATTRIBUTES.items() if name in others), None):
        return f"Use {ours}."
    if (setting := usual_name(name) or name) in SETTINGS:
        return f'Use settings["{setting}"].'
    return suggestion(name, [each for each in known if not each.startswith("_")])


def for_comparison(name: str, first: Result, known: Iterable[str]) -> str:
    if name in dir(first):
        return f"Each of its runs has one, as in [run.{name} for run in comparison]."
    if name in ("plot", "show", "savefig"):
        return _TO_DRAW
    return f"{suggestion(name, [each for each in known if not each.startswith('_')])} Its runs are [0], [1] and so on."


def check_one_value_each(settings: Mapping[str, Any]) -> None:
    """A list of learning rates or methods is meant as a sweep."""
    for name in settings.keys() & {"method", "sigma", "batch", *_OF_SOME_METHODS}:
        if isinstance(settings[name], list | tuple | range) or getattr(settings[name], "shape", None):
            sweep = f'compare([{{"{name}": each}} for each in values])'
            raise BadInput(name, f"A run takes one value. To try several, write {sweep}.")


def warn_of_unused(given: Mapping[str, Any], runs: Sequence[Result]) -> None:
    """PyTorch's SGD takes a momentum, so a β that changes nothing must not pass in silence."""
    methods = [run.recipe.method for run in runs]
    for name in _OF_SOME_METHODS:
        if given.get(name) is None or any(m.has_eta if name == "eta" else name in m.settings for m in methods):
            continue
        labels = in_a_sentence(dict.fromkeys(method.label for method in methods), "or")
        users = [method.name for method in METHODS.values() if name in method.settings]
        instead = f" It is for {in_a_sentence(users)}." if users else ""
        _log.warning("%s has no effect on %s.%s", name, labels, instead)
