"""Formulas: text → tokens → tree → a flat list of operations, differentiated row by row. No text is run as code."""

from descentlab.mathematics.formula.expressions import evaluate, names_used
from descentlab.mathematics.formula.formula import Formula
from descentlab.mathematics.formula.limits import DEEPEST_NESTING, LONGEST_TEXT, MOST_OPERATIONS

__all__ = ["DEEPEST_NESTING", "LONGEST_TEXT", "MOST_OPERATIONS", "Formula", "evaluate", "names_used"]
