import pickle
from math import exp, pi, sin

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from descentlab.mathematics.formula import Formula, file_formula_from_format_1, typed_formula_from_format_1
from descentlab.mathematics.formula.grammar import read_plainly
from descentlab.mathematics.formula.tree import is_same
from descentlab.problems import BadInput

p, q, r = POINT = 0.3, 1.7, -0.6
BOWL, COURSE = p * p + 2 * q * q, (p * exp(q) - 2 * q * exp(-p)) ** 2

READINGS = [
    ("w b", BOWL, ["2b^2 + w^2", "J(w,b) = ww + 2bb", "minimize w.^2 + 2*np.square(b);", r"\min_{w,b} w^2+2b^2"]),
    ("w b", BOWL, [r"\[ \mathcal{L}(w,\,b) = w^2 + \frac42 b^2, \]", "Minimise: J(w, b) = w^2+2b^2", "min w^2+2b^2"]),
    ("w b", BOWL, [r"\begin{equation} J\left(w,b\right) &= w^2+2b^2. \label{eq:j} \end{equation}", "cost = w^2+2b^2"]),
    ("b w", BOWL, ["J(b, w) = b^2 + 2w^2", "lambda b, w: b**2 + 2*w**2", "@(b,w) b.^2 + 2*w.^2"]),
    ("v u", BOWL, ["E(v,u) = v^2 + 2u^2", r"\arg\min_{v,u}\; v^2+2u^2", "def f(v, u): return v*v + 2*u*u"]),
    ("θ₀ θ₁", BOWL, ["θ₀² + 2θ₁²", "theta0^2 + 2theta1^2", r"J(\theta_0, \theta_1) = \theta_0^2 + 2\theta_{1}^{2}"]),
    ("θ₀ θ₁", BOWL, ["theta[0]**2 + 2*theta[1]**2", r"J(\boldsymbol{\theta}) = 2\theta^2_1 + {\theta}_{0}^{2}"]),
    ("θ₁ θ₂", BOWL, ["theta(1)^2 + 2*theta(2)^2"]),
    ("x₀ x₁", BOWL, ["x[0]**2 + 2*x[1]**2", "lambda x: tf.square(x[0]) + 2*x[1]**2"]),
    ("x₁ x₂", BOWL, ["x(1)^2 + 2x(2)^2", "{x}_{1}^{2} + 2{x}^{2}_{2};", r"f(\mathbf{x}) = x_1^2+2x_2^2", "x1x1+2X2^2"]),
    ("x₁ x₂", 0.1 * p * p + 2 * q * q, ["0.1x_1^2 + 2x_2^2", "0.1x₁² + 2x₂²", r"$$0.1 x_1^2+2 x_2^2.$$"]),
    ("x₂ x₁₀", p - q, ["x_2 - x_{10}"]),
    ("α β", BOWL, ["alpha^2 + 2 beta^2", r"2\beta^2+\alpha^2"]),
    ("x y", p * sin(q), ["xsiny", "X sin Y", "z = x sin y"]),
    ("y x", BOWL, ["f(y, x) = y^2 + 2x^2"]),
    ("x y", p * p, ["f(x, y) = x^2"]),
    ("u v", COURSE, ["(u·e^v − 2v·e^(−u))^2", "(u·eᵛ − 2v·e⁻ᵘ)²", "(ue^v-2ve^-u)^2", "E(u,v)=(ue^{v}-2ve^{-u})^2"]),
    ("u v", COURSE, ["(u*np.exp(v) - 2*v*np.exp(-u))**2", r"\left(u\,\mathrm{e}^v-2v\,\mathrm{e}^{-u}\right)^2"]),
    ("x", (p - 2) ** 2, ["y = (x-2)^2", "f(x) = (x-2)^2", "y(x) = (x-2)^2", "min (x-2)^2", r"\(y=(x-2)^2\)"]),
    ("w", p * p / 2, [r"\frac12 w^2", r"\frac12w^2", r"E(w) = \frac{w^2}2", r"\tfrac 1{2} w^2", r"w \frac w2"]),
    ("t", sin(pi * p), ["sin(pi t)", r"x(t) = \sin \pi t"]),
    ("x", 3, ["3", "minimize_{x} 3"]),
    ("w₁ w₂ b", p + 2 * q + 3 * r, ["3b + w1 + 2w2", "L(w, b) = w[1] + 2w[2] + 3b"]),
    ("x y z", p * q * r, ["x y z", "f(x,y,z) = xyz"]),
]


@pytest.mark.parametrize(("names", "value", "text"), [(*row[:2], text) for row in READINGS for text in row[2]])
def test_any_letters_may_be_the_variables(names, value, text):
    formula = Formula(text)
    assert formula.variables == tuple(names.split())
    assert formula.value(np.array(POINT[: len(formula.variables)])) == pytest.approx(value, rel=1e-13)
    assert is_same(Formula(formula.understood).tree, formula.tree)
    assert pickle.loads(pickle.dumps(formula)) == formula


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("sni(x)", 1, "Did you mean sin?"),
        ("w + sinn(b)", 5, "Did you mean sin?"),
        ("thetta^2", 1, "Did you mean theta?"),
        ("(wx + b)^2 + w", 2, "“w*x”"),
        ("weight^2", 1, "one Latin or Greek letter"),
        ("f(x) + x^2", 1, "not a function"),
        (r"\sigma\left(w\right)", 2, "not a function"),
        ("J(w,b) = w + c", 14, "not among the variables"),
        ("f(x, y) = x1 + x2", 11, "not among the variables"),
        (r"\hat{y}", 2, "one Latin or Greek letter"),
        ("f(e, x) = e x", 1, "constant"),
        ("x2 + y2", 1, "“x^2” or “x_2”"),
        ("w^2 + b2", 7, "“b^2” or “b_2”"),
        ("x^2 + x_1", 7, "mixed"),
        ("u(2) + v", 1, "“u*2”"),
        ("f(x, y) = x(2)", 11, "“x*2”"),
        ("x[0] + x[2]", 8, "none left out"),
        ("x_i^2", 2, "subscript"),
        ("w^T w", 2, "transpose"),
        ("Σ w^2", 1, "not a name"),
        ("\u0435^x", 1, "not a name"),  # a Cyrillic letter that looks like e
        ("maximize -w^2", 1, "-(f)"),
        ("w = w^2 + b", 3, "equation"),
        ("x = 3", 3, "equation"),
        (r"2\frac12 w", 2, "two ways"),
        (r"\[ \frac12 {w}_{1} + sinn(b) \]", 22, "sin?"),
    ],
)
def test_a_slip_never_becomes_a_variable(text, column, words):
    with pytest.raises(BadInput) as caught:
        Formula(text)
    assert (caught.value.column, words in caught.value.reason) == (column, True), caught.value.reason


def test_the_names_are_shown():
    formula = Formula("theta0 alpha^2 + 2 alpha sin(w)")
    assert formula.variables_tex == ("w", r"\alpha", r"\theta_{0}")
    assert formula.understood == "θ₀*α^2 + 2*α*sin(w)"
    assert formula.tex == r"\theta_{0}\alpha ^{2} + 2\alpha \,\sin(w)"
    assert "\\" not in convert(formula.tex)


@pytest.mark.parametrize("names", ["t", "a b c", "p q r s t"])
@pytest.mark.parametrize("batch", [(), (3,), (2, 4)])
def test_derivatives_in_any_number_of_variables(names, batch):
    symbols = sympy.symbols(names, seq=True)
    f = sympy.sin(sympy.prod(symbols)) + sum(each ** (n + 2) for n, each in enumerate(symbols)) / symbols[-1]
    f += sympy.log(1 + symbols[0] ** 2)
    formula, points = Formula(str(f)), np.random.default_rng(0).uniform(0.5, 2, (len(symbols), *batch))
    exact = [f, [f.diff(each) for each in symbols], sympy.hessian(f, symbols).tolist()]
    for method, expected in zip((formula.value, formula.grad, formula.hess), exact, strict=True):
        np.testing.assert_allclose(method(points), sympy.lambdify(symbols, expected)(*points), 1e-10, strict=True)
    with pytest.raises(ValueError, match="coordinates"):
        formula.value(np.ones((len(symbols) + 1, *batch)))


@pytest.mark.parametrize(
    ("text", "names", "slope"),
    [
        ("y = 3x", "x y", [3, 0]),
        ("3y", "x y", [0, 3]),
        ("3x1", "x₁ x₂", [3, 0]),
        ("3w_2", "w₁ w₂", [0, 3]),
        ("3x[0]", "x₀ x₁", [3, 0]),
        ("J(w) = 3w", "w b", [3, 0]),
        ("3theta", "θ φ", [3, 0]),
        ("3theta(1)", "θ₁ θ₂", [3, 0]),
        ("3d", "d f", [3, 0]),
        ("f(v, u) = 3u", "v u", [0, 3]),
    ],
)
def test_one_letter_as_a_surface(text, names, slope):
    surface = pickle.loads(pickle.dumps(Formula(text).as_surface()))
    assert (surface.variables, surface.grad(np.ones(2)).tolist()) == (tuple(names.split()), slope)


def test_given_variables_overrule_the_text():
    assert Formula("J(w, b) = wb + w", variables=("b", "w")).grad(np.array([2.0, 5.0])).tolist() == [5, 3]
    with pytest.raises(BadInput, match="“c” is not a name"):
        Formula("w + c", variables=("w", "b"))
    with pytest.raises(BadInput, match="first variable in R"):
        Formula("x[1]^2").as_surface()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x² + 2y²", "x² + 2y²"),
        ("L(w1,w2) = w1^2+w2", "L(w1,w2) = w1^2+w2"),
        ("x^2", "f(x, y) = x^2"),
        ("z = 3", "f(x, y) = 3"),
        ("f(y, x) = x^2 + 2y^2", "f(x, y) = x^2 + 2y^2"),
        ("f(x) = x^2 + y", "f(x, y) = x^2 + y"),
        ("f(u, v) = x^2 + y", "f(x, y) = x^2 + y"),
        ("w2", "f(w₁, w₂) = w2"),
        ("x(2) + y²", "x*2 + y²"),
        ("x(1) + x(2)", "f(x, y) = x*1 + x*2"),
        ("sinn(x)", "sinn(x)"),
    ],
)
def test_a_formula_of_format_1_keeps_its_two_variables(old, new):
    assert typed_formula_from_format_1(old) == new


def test_a_file_of_format_1_keeps_its_names():
    assert file_formula_from_format_1("square x(2) + y²", ["square"]) == "square*x*2 + y²"
    assert Formula(file_formula_from_format_1("x^T", ["T"]), {"T": 2}, variables=("x", "y")).understood == "x^2"


OLD_PIECES = [*"xyxyXe2+-*^ ²", "x1", "x2", "w1", "W2", "x_2", "(2)", "(x+y)", "sin", "/3", r"\frac{1}{2}"]


@settings(max_examples=500)
@given(
    st.sampled_from(["", "", "z =", "f(y,x)=", "f(x) = ", "$g(a,b)="]),
    st.lists(st.sampled_from(OLD_PIECES), min_size=1, max_size=4),
)
def test_whatever_format_1_could_read_means_the_same(title, pieces):
    old = title + "".join(pieces)
    try:
        meant = read_plainly(old, ("x", "y"))
        formula = Formula(typed_formula_from_format_1(old))
    except BadInput as problem:
        assert typed_formula_from_format_1(old) == old or "number" in problem.reason  # noqa: PT017
    else:
        assert formula.variables in (("x", "y"), ("x₁", "x₂"), ("w₁", "w₂"))
        assert is_same(formula.tree, meant)


PIECES = [
    *"xywbuθeE012.,;+-*/^()[]{}| _=²₁\\",
    *["sin", "theta", r"\theta", r"\frac", "w[0]", "u(1)", "J(w,b)=", "y=", "min ", r"\min_", r"\[", r"\]", "square("],
]


@settings(max_examples=800)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_a_formula_or_a_message(text):
    try:
        with np.errstate(all="ignore"):
            formula = Formula(text).as_surface()
            n = len(formula.variables)
            is_sound = formula.tex and formula.hess(np.ones(n)).shape == (n, n) and formula.is_convex in (True, False)
    except BadInput as problem:
        is_sound = problem.reason and 1 <= (problem.column or 1) <= max(len(text), 1)
    assert is_sound
