"""The names a formula may use, and the other ways people spell them."""

import math

VARIABLES = ("x", "y")  # those of a surface file, and the two that may always run together
NUMBERED_VARIABLES = {"x₁": "x", "x₂": "y", "w₁": "x", "w₂": "y"}  # which may stand in for x and y
NUMBERS = {"pi": math.pi, "e": math.e}

FUNCTIONS = (
    *("sin", "cos", "tan", "exp", "ln", "sqrt", "abs", "min", "max", "log10", "log2"),
    *("sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "pow", "square"),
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

# Functions that other systems have, with how to write each here.
WRITTEN_OUT = {
    name: advice
    for names, advice in {
        "sec": "Write 1/cos(x) for sec(x)",
        "csc": "Write 1/sin(x) for csc(x)",
        "cot": "Write cos(x)/sin(x) for cot(x)",
        "sinc": "Write sin(x)/x or sin(pi x)/(pi x), whichever you mean",
        "asinh arcsinh": "Write ln(x + sqrt(x^2 + 1)) for asinh(x)",
        "acosh arccosh": "Write ln(x + sqrt(x^2 - 1)) for acosh(x)",
        "atanh arctanh": "Write ln((1 + x)/(1 - x))/2 for atanh(x)",
        "atan2 arctan2": "Write 2 arctan(y/(sqrt(x^2 + y^2) + x)) for atan2(y, x)",
        "sind cosd tand": "Angles are in radians: write sin(pi x/180) for sind(x)",
        "exp2": "Write 2^x for exp2(x)",
        "exp10": "Write 10^x for exp10(x)",
        "expm1": "Write exp(x) - 1 for expm1(x)",
        "log1p": "Write ln(1 + x) for log1p(x)",
        "abs2": "Write x^2 for the square of x",
        "cbrt nthroot": "Write x^(1/3) for the cube root of x",
        "sign sgn": "Write x/abs(x) for the sign of x",
        "relu": "Write max(x, 0) for relu(x)",
        "sigmoid expit": "Write 1/(1 + exp(-x)) for sigmoid(x)",
        "softplus": "Write ln(1 + exp(x)) for softplus(x)",
        "norm hypot": "Write sqrt(x^2 + y^2) for the length of (x, y)",
        "sum dot": "Write out each term, such as x^2 + y^2",
    }.items()
    for name in names.split()
}
NO_NORM = f"Double bars stand for a vector's length. {WRITTEN_OUT['norm']}."
