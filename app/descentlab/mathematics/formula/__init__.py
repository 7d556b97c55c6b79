"""Formulas: text → tokens → tree → a flat list of operations, differentiated row by row. No text is run as code."""

from descentlab.mathematics.formula.expressions import StepExpression, evaluate, in_step, names_used, uses_step
from descentlab.mathematics.formula.format_1 import file_formula_from_format_1, typed_formula_from_format_1
from descentlab.mathematics.formula.formula import Formula
from descentlab.mathematics.formula.limits import DEEPEST_NESTING, LONGEST_TEXT, MOST_OPERATIONS

__all__ = [
    "DEEPEST_NESTING",
    "LONGEST_TEXT",
    "MOST_OPERATIONS",
    "Formula",
    "StepExpression",
    "evaluate",
    "file_formula_from_format_1",
    "in_step",
    "names_used",
    "typed_formula_from_format_1",
    "uses_step",
]
