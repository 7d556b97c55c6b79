import random

import numpy as np
import pytest
import sympy

from descentlab.mathematics.formula import Formula
from descentlab.problems import BadInput

CONVEX = [
    *["x^4 + y^4", "ln(e^x + e^y)", "log(exp(x+y) + 2exp(x-y) + exp(-x)/3)", "|x| + |y|", "sqrt(1 + x^2 + y^2)"],
    *["sqrt(x^2 + xy + y^2)", "(x^4 + y^4)^(1/4)", "(|x|^3 + |y|^3)^(1/3)", "sqrt(x^2 - 2x + 2)", "(x^2+y^2)^0.75"],
    *["max(x^2, |y|, 1 - x)", "exp(x^2 + |y|)", "ln(1 + e^t)", "ln(1 + e^(-2w-b)) + 0.01w^2", "max(0, 1 - x)^2"],
    *["(x + 2y - 1)^2 + (x - y)^4/4", "x^2 + xy + y^2 + e^x", "x^2 - 2xy + y^2", "0.01x^2 + 0.2xy + y^2", "x x x x"],
    *["-min(x, -y^2)", "cosh(x - y)", "2^x + 0.5^y", "e^x e^(y^2)", "|x|^1.5", "(x^2 + y^2)^2", "ln cosh x", "3"],
    *["1/e^x", "-2(-x^4 - |y|)", "a^2 + b^2 + c^2 - a b - b c", "sqrt(x^4 + y^2)", "(1 + x^2) ln(1 + x^2)"],
]
ON_DOMAIN = ["x ln x", "-ln(1 - x^2 - y^2)", "-ln x - ln y", "-sqrt(x)", "x^1.5", "x^-0.5", "-ln ln x"]
NOT_CONVEX = [
    *["2(-e^x)", "2(-3x^4)", "3(2x^2) - 7x^2 + |y|"],
    *["x^3", "xy", "x^2 y^2", "(x^2 - 1)^2", "sqrt(|x|)", "ln(1 + x^2)", "e^(-x^2)", "min(x^2, y^2)", "|x^2 - 1|"],
    *["1/x", "1/x^2", "-ln(x^2)", "-ln|x|", "sqrt(x^2 - 1)", "(x^2 - 1)^1.5", "(x^2 + y^2)^0.49", "(x^4 + 1)^0.2"],
    *["x^2 + 2.0000001xy + y^2", "x^4 - 1e-30 x^2", "x e^x", "1/(1 + e^x)", "sin x", "x^2 ln(x^2)", "ln(e^x - 1)"],
    *["(1-x)^2 + 100(y-x^2)^2", "a^2 + b^2 + c^2 - 1.5a b - 1.5b c", "x^2 + 0/x", "sqrt(x^4 + y^4 + x^2)^0.5"],
]


@pytest.mark.parametrize(
    ("text", "everywhere", "on_domain"),
    [(text, True, True) for text in CONVEX]
    + [(text, False, True) for text in ON_DOMAIN]
    + [(text, False, False) for text in NOT_CONVEX],
)
def test_known_cases(text, everywhere, on_domain):
    formula = Formula(text)
    assert (formula.is_convex, formula.is_convex_on_domain) == (everywhere, on_domain)


def test_the_dials_decide():
    assert [Formula("x^2 + c x y + y^2", {"c": c}).is_convex for c in (-2, 2, 2.001)] == [True, True, False]


LEAVES = ["x", "y", "(x-y)", "(2*x+1)", "(x**2)", "(y**4)", "(1-y**2)", "(x*y)", "exp(x)", "exp(-y)", "2", "0.5"]
SMOOTH = [
    *["({0}+{1})"] * 6,
    *["({0}-{1})", "({0}*{1})", "({0}/{1})", "(-{0})", "(-{0})", "({0}*{0})", "({0}*log({0}))", "(2**{0})"],
    *["(0.5**{0})", "(1/{0})", "({0}**{1})", "(-3*{0}/2)", "(2*(-{0}))", "(0.5*(3*{0}))"],
    *[f"({{0}}**{power})" for power in ("2", "3", "4", "-1", "-2", "0.5", "1.5", "(1/4)", "(1/3)", "-0.5")],
    *[f"{name}({{0}})" for name in ("exp", "log", "log", "sqrt", "sqrt", "cosh", "sinh", "tanh", "atan", "asin")],
]


def proved(templates, tries):
    """The random formulas that are claimed to be convex, other than quadratics."""
    rng = random.Random(0)

    def text(depth):
        if not depth or rng.random() < 0.15:
            return rng.choice(LEAVES)
        return rng.choice(templates).format(text(depth - 1), text(depth - 1))

    for each in dict.fromkeys(text(rng.randint(2, 3)) for _ in range(tries)):
        try:
            formula = Formula(each, variables=("x", "y"))
        except BadInput:
            continue
        if formula.is_convex_on_domain and not formula.is_quadratic:
            yield formula


def test_no_chord_passes_below_what_is_proved_convex():
    a, b = np.random.default_rng(0).normal(size=(2, 2, 1500)) * np.repeat([0.1, 0.5, 1.5], 500)
    formulas = [*proved([*SMOOTH, "abs({0})", "abs({0})", "max({0}, {1})", "min({0}, {1})"], 1500)]
    assert len(formulas) > 200
    for formula in formulas:
        with np.errstate(all="ignore"):
            first, last, middle = map(formula.value, (a, b, (a + b) / 2))
            inside = (abs(first) < 1e100) & (abs(last) < 1e100)
            is_below = middle <= (first + last) / 2 + 1e-9 * (1 + abs(first) + abs(last))
        assert is_below[inside].all(), formula.text  # which a hole in the domain fails too
        assert not (formula.is_convex and np.isnan(formula.value(a[:, :500])).any()), formula.text


def test_sympy_finds_no_negative_curvature_in_what_is_proved_convex():
    symbols, points = sympy.symbols("x y"), np.random.default_rng(1).normal(size=(2, 200)) * 0.7
    formulas = [*proved(SMOOTH, 250)]
    assert len(formulas) > 30
    for formula in formulas:
        hessian = sympy.lambdify(symbols, [*sympy.hessian(sympy.sympify(formula.text), symbols)])
        with np.errstate(all="ignore"):
            entries = np.array([np.broadcast_to(entry, 200) for entry in hessian(*points)], float)
            usable = np.isfinite(entries).all(axis=0) & np.isfinite(formula.value(points))
        low, high = np.linalg.eigvalsh(entries.T[usable].reshape(-1, 2, 2)).T
        assert (low >= -1e-7 * (1 + abs(high))).all(), formula.text
