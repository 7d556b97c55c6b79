import dataclasses
import pickle
from functools import partial
from math import inf, log, nan

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from descentlab.mathematics.formula import Formula
from descentlab.problems import BadInput

in_x_and_y = partial(Formula, variables=("x", "y"))

ELLIPSE = {
    "mu": "L/kappa",
    "u": "x cos(angle pi/180) + y sin(angle pi/180)",
    "v": "y cos(angle pi/180) - x sin(angle pi/180)",
}
HUBER = {"a": "max(-delta, min(x, delta))", "b": "max(-delta, min(y, delta))"}


def ellipse(kappa=25, L=9, angle=0):
    return Formula("1/2 (mu u^2 + L v^2)", {"kappa": kappa, "L": L, "angle": angle}, ELLIPSE)


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def shapes(templates):
    """Texts that both SymPy and Formula read."""
    leaves = st.sampled_from(["x", "y", "x", "y", "(x*y)", "(x-y/3)", "2", "0.75", "pi"])
    return st.recursive(
        leaves, lambda inner: st.builds(str.format, st.sampled_from(templates), inner, inner), max_leaves=5
    )


SMOOTH = [
    *["({}+{})", "({}-{})", "({}*{})", "({}/{})", "(-{})", "({}**{})", "(2**{})"],
    *[f"({{}}**{power})" for power in ("2", "3", "5", "-1", "-2", "0.5", "1.5", "(1/3)")],
    *[f"{name}({{}})" for name in ("sin", "cos", "tan", "exp", "log", "sqrt", "sinh", "cosh", "tanh", "atan")],
    *["asin({}/4)", "acos({}/4)", "log2({})", "log10({})"],
]
EVERYTHING = [*SMOOTH, "abs({})", "min({}, {})", "max({}, {})", "(0*{})", "(1e200*{})", "(1e-200*{})", "({}**70)"]
AWKWARD = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 1e-200, 1e200, -800.0, inf, nan]


def built(text):
    try:
        return in_x_and_y(text)
    except BadInput:
        assume(False)


def assert_agrees_with_sympy(text, formula, point):
    x, y = variables = sympy.symbols("x y")
    f = sympy.sympify(text, {"log2": lambda u: sympy.log(u, 2), "log10": lambda u: sympy.log(u, 10)})
    exact = [f, f.diff(x), f.diff(y), *sympy.hessian(f, variables)]
    expected = [float(entry.evalf(25, subs={x: point[0], y: point[1]})) for entry in exact]
    found = [formula.value(point), *formula.grad(point), *formula.hess(point).flat]
    assert found == pytest.approx(expected, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize("template", SMOOTH)
def test_each_rule_agrees_with_sympy(template):
    text = template.format("(x*y+x/2)", "(x+3*y*y)")
    assert_agrees_with_sympy(text, in_x_and_y(text), np.array([0.83, 0.41]))


@settings(max_examples=100)
@given(shapes(SMOOTH), st.sampled_from([(0.83, 0.41), (1.37, -0.59), (-0.71, 1.93)]))
def test_generated_formulas_agree_with_sympy(text, point):
    formula, point = built(text), np.array(point)
    assume(abs(formula.value(point)) < 1e4)
    assert_agrees_with_sympy(text, formula, point)


@settings(max_examples=150)
@given(shapes(EVERYTHING))
def test_a_point_gets_the_same_bits_alone_as_in_a_batch(text):
    formula = built(text)
    rng = np.random.default_rng(0)
    points = np.hstack([rng.normal(size=(2, 20)), rng.choice(AWKWARD, size=(2, 41))])[:, ::-1]
    untouched = points.copy()
    for method in (formula.value, formula.grad, formula.hess):
        alone, together = np.stack([method(point) for point in points.T], axis=-1), method(points)
        np.testing.assert_array_equal(alone, together, strict=True)
        assert (np.signbit(alone) == np.signbit(together))[~np.isnan(alone)].all()
    np.testing.assert_array_equal(points, untouched)


@settings(max_examples=150)
@given(shapes(EVERYTHING))
def test_the_typeset_formula_reads_back_as_the_same_function(text):
    formula, points = built(text), np.random.default_rng(0).normal(size=(2, 8))
    assume("e200" not in text and "e-200" not in text)
    np.testing.assert_allclose(in_x_and_y(formula.tex).value(points), formula.value(points), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("text", ["3", "x", "y", "x - 2y", "xy", "sqrt(x)", "0 ln x"])
@pytest.mark.parametrize("batch", [(), (1,), (0,), (2,), (3, 4)])
def test_outputs_have_their_full_shape_and_their_own_memory(text, batch):
    formula, points = in_x_and_y(text), np.ones((2, *batch))
    outputs = formula.value(points), formula.grad(points), formula.hess(points)
    assert [np.shape(output) for output in outputs] == [batch, (2, *batch), (2, 2, *batch)]
    assert all(output.dtype == float and not np.shares_memory(output, points) for output in outputs)


@pytest.mark.parametrize(
    ("text", "point", "value", "grad"),
    [
        ("x^2 + y^4", (0, 0), 0, (0, 0)),
        ("|x|^3 + |y|^1.5", (0, 0), 0, (0, 0)),
        ("|x|^3 + |y|", (-2, -1), 9, (-12, -1)),
        ("x^y", (0, 2), 0, (0, 0)),
        ("x^y", (2, 3), 8, (12, 8 * log(2))),
        ("2^x", (0, 0), 1, (log(2), 0)),
        ("x^-2", (-2, 0), 0.25, (0.25, 0)),
        ("(-2)^3 x", (1, 0), -8, (-8, 0)),
        ("x^101", (-1, 0), -1, (101, 0)),
        ("sqrt(x^2 + y^2)", (0, 0), 0, (0, 0)),
        ("sqrt(x) + y", (0, 0), 0, (inf, 1)),
        ("max(x, y) + min(y, x)", (1, 1), 2, (1, 1)),
        ("max(x, 2y) + 3min(x, y^2)", (1, 3), 9, (3, 2)),
        ("max(sqrt(x), 1)", (0, 0), 1, (0, 0)),
        ("1/(1 + e^-x)", (-800, 0), 0, (0, 0)),
        ("(1e-200 x)^2", (1e200, 0), 1, (2e-200, 0)),
        ("x^2", (1e200, 0), inf, (2e200, 0)),
    ],
)
def test_awkward_points(text, point, value, grad):
    formula, point = in_x_and_y(text), np.array(point, float)
    assert [formula.value(point), *formula.grad(point)] == pytest.approx([value, *grad])


@pytest.mark.parametrize(
    ("text", "x"),
    [
        *[(text, -1) for text in ("ln x + y", "x^(1/3) + y", "sqrt(x)^2", "0 ln x", "ln x - ln x", "(ln x)^0")],
        *[(text, -1) for text in ("1^ln(x)", "max(ln x, 1)", "arcsin(2x)", "x^(y/2)", "ln(x^2 - 2)", "ln(-x^2)")],
        *[(text, 0) for text in ("1/x + y", "x/x", "x^-2", "x^-0.5", "ln x^2", "x^-y", "e^(-1/x^2)", "1/|x|")],
    ],
)
def test_where_the_value_is_undefined_so_are_the_derivatives(text, x):
    formula = in_x_and_y(text)
    for point in np.array([x, 1.0]), np.array([[x], [1.0]]):
        assert all(np.isnan(method(point)).all() for method in (formula.value, formula.grad, formula.hess))


def test_a_formula_defined_everywhere_pays_for_no_checks():
    assert Formula("ln(1 + x^2) + y^2").cost <= 5
    assert Formula("(1-x)^2 + 100(y-x^2)^2").cost <= 8
    assert Formula("(x^2+y-11)^2 + (x+y^2-7)^2").cost <= 14


@pytest.mark.parametrize(
    ("text", "is_quadratic", "has_kinks"),
    [
        ("(x - 2y + 1)^2/3 - xy", True, False),
        ("x + |-3|", True, False),
        ("x^3", False, False),
        ("x^2 + 0 ln x", False, False),
        ("x^2 + |y|", False, True),
        ("max(x, y)", False, True),
    ],
)
def test_quadratics_and_kinks(text, is_quadratic, has_kinks):
    formula = in_x_and_y(text)
    assert (formula.is_quadratic, formula.has_kinks) == (is_quadratic, has_kinks)


@given(st.floats(1, 1e6), st.floats(0.01, 100), st.floats(-180, 180))
def test_the_ellipse_has_the_curvatures_on_its_dials(kappa, L, angle):
    formula = ellipse(kappa, L, angle)
    flat = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert formula.is_quadratic
    assert np.linalg.eigvalsh(formula.hess(flat)) == pytest.approx([L / kappa, L], rel=1e-8)
    assert formula.grad(flat) == pytest.approx(L / kappa * flat, abs=1e-12 * L)


@pytest.mark.parametrize(
    ("dials", "tex"),
    [
        ({}, r"\tfrac{1}{2}(0.36x^{2} + 9y^{2})"),
        ({"angle": 90}, r"\tfrac{1}{2}(0.36y^{2} + 9x^{2})"),
        ({"angle": -30}, r"\tfrac{1}{2}(0.36(0.866x - 0.5y)^{2} + 9(0.866y + 0.5x)^{2})"),
        ({"kappa": 9}, r"\tfrac{1}{2}(x^{2} + 9y^{2})"),
        ({"kappa": 3e5, "L": 1}, r"\tfrac{1}{2}(3.333 \times 10^{-6}x^{2} + y^{2})"),
    ],
)
def test_a_preset_shows_its_dials_as_numbers(dials, tex):
    assert ellipse(**dials).tex == tex


@given(st.floats(1e-6, 100), st.floats(-200, 200))
def test_hubers_gradient_is_exact_even_at_the_ties(delta, t):
    huber = Formula("a (x - a/2) + b (y - b/2)", {"delta": delta}, HUBER)
    assume(t == 0 or abs(t) > 1e-300)
    points = np.array([[delta, -delta, t], [-delta, t, delta]])
    np.testing.assert_array_equal(huber.grad(points), np.clip(points, -delta, delta))


def test_a_fault_in_a_definition_points_at_its_name():
    with pytest.raises(BadInput, match="column 6: This divides by zero"):
        ellipse(kappa=0)


def test_a_formula_is_a_value():
    dials = {"k": 2.0}
    formula = Formula("k x", dials)
    dials["k"] = 3.0
    copy = pickle.loads(pickle.dumps(formula))
    assert (copy, hash(copy), copy.tex, formula.tex) == (formula, hash(formula), "2x", "2x")
    assert formula != Formula("k x", dials)
    with pytest.raises(dataclasses.FrozenInstanceError):
        formula.text = "y"
