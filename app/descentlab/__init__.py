"""Descent Lab: gradient descent on a loss surface, with the convergence theorem drawn over the run."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from descentlab.api import Comparison, Result, View, compare, run, show, view
    from descentlab.mathematics.running.run import Outcome
    from descentlab.problems import BadInput

__all__ = ["BadInput", "Comparison", "Outcome", "Result", "View", "compare", "run", "show", "view"]
_HOMES = {"BadInput": "problems", "Outcome": "mathematics.running.run"}


def __getattr__(name: str) -> object:
    """Each name is loaded when first used, so that a command or a browser starts with only what it needs."""
    if name in ("experiment", "mathematics", "problems"):  # the manual names modules in these
        import_module("descentlab.api")
        return import_module(f"descentlab.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'descentlab' has no attribute '{name}'")
    return getattr(import_module(f"descentlab.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
