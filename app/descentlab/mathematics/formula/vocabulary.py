"""The names a formula may use, and the other ways people spell them."""

import math

VARIABLES = ("x", "y")
NUMBERED_VARIABLES = {"x1": "x", "x2": "y", "w1": "x", "w2": "y"}
NUMBERS = {"pi": math.pi, "e": math.e}

FUNCTIONS = (
    *("sin", "cos", "tan", "exp", "ln", "sqrt", "abs", "min", "max", "log10", "log2"),
    *("sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "pow"),
)
TAKE_SEVERAL = ("min", "max", "pow")

GREEK = {"pi": "π", "mu": "μ", "kappa": "κ", "delta": "δ"}
SYNONYMS = {
    **{letter: name for name, letter in GREEK.items()},
    "log": "ln",
    "sine": "sin",
    "cosine": "cos",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "minimum": "min",
    "maximum": "max",
    "absolute": "abs",
    "fabs": "abs",
    "power": "pow",
}
