"""Descent Lab: gradient descent on a loss surface, with the convergence theorem drawn over the run."""

from descentlab.api import Comparison, Result, View, compare, run, show, view
from descentlab.mathematics.running.run import Outcome
from descentlab.problems import BadInput

__all__ = ["BadInput", "Comparison", "Outcome", "Result", "View", "compare", "run", "show", "view"]
