"""Descent Lab: gradient descent on a loss surface, with the convergence theorem drawn over the run."""

from descentlab.api import compare, run, view
from descentlab.experiment.results import Comparison, Result
from descentlab.mathematics.run import Outcome
from descentlab.problems import BadInput

__all__ = ["BadInput", "Comparison", "Outcome", "Result", "compare", "run", "view"]
