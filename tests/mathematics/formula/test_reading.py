import re
from functools import partial
from math import (
    acos,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    cos,
    cosh,
    e,
    exp,
    log,
    log2,
    log10,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.mathematics.formula import DEEPEST_NESTING, LONGEST_TEXT, MOST_OPERATIONS, Formula
from descentlab.mathematics.formula.tree import is_same
from descentlab.problems import BadInput

in_x_and_y = partial(Formula, variables=("x", "y"))

x, y = 0.3, 1.7

SPELLINGS = [
    (x * x + y * y, ["x^2+y^2", "x**2 + y**2", "x²+y²", "X^2 + Y^2", "x^2\u00a0+\u202fy^2\n", "𝑥²+𝑦²\u200b"]),
    (x * x + y, ["f(x,y) = x^2+y", "z=x^2+y", "z = f(x, y) = x^2+y", "E(x,y) := x^2+y", "loss = pow(x, 2) + y"]),
    (x * x + y, ["x1^2+x2", "L(w1,w2) = w1^2+w2", "x_1^2+x_2", "x₁²+x₂", "x_{1}^{2}+x_{2}", "x1x1+X2"]),
    (2 * x * y, ["2xy", "2 x y", "2·x×y", "2(x)(y)", "2[x]{y}", "x*2y", "2.xy", ".2e1xy", r"2\cdot x\times y"]),
    (x - y, ["x−y", "x – y", "x+-y", "-y--x", "+x-+y"]),
    (-x * x, ["-x^2", "-x²", "x*-x"]),
    (2 ** (x * x), ["2^x^2", "2ˣ²"]),
    (x**-2, ["x^-2", "x⁻²", "x^{-2}", "1/x^2", "1/x/x"]),
    (x**12, ["x¹²", "x^12"]),
    (x * x / 2, ["1/2 x^2", "½x²", "1/2(x^2)", "x^2/2", "x^2÷2", r"\frac{1}{2}x^2", r"$\dfrac{x^2}{2}$", "1/2*x^2"]),
    (x * x * y, ["x^2y", "x²y", "x^2(y)"]),
    (exp(-x * x), ["e^-x^2", "exp(-x²)", "e^(-x^2)", r"\mathrm{e}^{-x^{2}}", "np.exp(-x**2)", "exp -x^2", "e⁻ˣ²"]),
    (exp(x) * sin(y), ["e^x sin y", "e^xsin(y)", "math.exp(x)*numpy.sin(y)"]),
    (2 * e - x, ["2e-x"]),
    (sin(x) * cos(y), ["sin(x)cos(y)", "sin x cos y", "sinxcosy", "Sin[x] COS[y]", r"\sin\left(x\right)\,\cos y"]),
    (sin(2 * pi * x), ["sin 2πx", "sin(2 pi x)", "sin 2 pi x", "torch.sin(2*np.pi*x)", r"\sin 2\pi x"]),
    (sin(x) ** 2, ["sin^2(x)", "sin²x", "sin^2 x", "sin(x)^2", r"\sin^{2}x"]),
    (sin(x * x), ["sin x^2", "sin x²", "sine(x^2)"]),
    (sin(x) / x + y, ["sin x/x + y"]),
    (log(sin(x)), ["ln sin x", "ln sin(x)", "log(sin x)"]),
    (sqrt(2) * x, ["√2 x", "x√2", "√(2)x", r"\sqrt{2}x", "sqrt(2)x"]),
    (sqrt(x * x + y), ["√(x²+y)", "(x^2+y)^0.5", "(x^2+y)^½"]),
    (log10(x) + log2(y), ["log10(x)+log2(y)", r"\log_{10}x+\log_2 y", "log₁₀x + log₂y"]),
    (sinh(x) + cosh(y) * tanh(x) + tan(y), ["sinh x + cosh y tanh x + tan y"]),
    (asin(x) + acos(x) * atan(y), ["asin(x)+acos(x)atan(y)", "arcsin x + arccos x arctan y"]),
    (y - x, ["max(x,y)-min(x,y)", "np.maximum(x,y)-np.minimum(x,y)", "max(0, x, y-x)"]),
    (y - x, ["|x-y|", "||x|-|y||", "abs(x-y)", r"\left|x-y\right|", r"\lvert x-y\rvert", r"\operatorname{abs}(x-y)"]),
    (1 - x, ["max(0,1-x)"]),
    (2 * y - x, ["|x-2|y||", "-|x|+2|y|", "|2|y|-x|"]),
    ((1 - x) * (y - 1), ["|x-1||y-1|", "|x-1|(y-1)"]),
    ((1 - x) * y, ["|x-1|y"]),
    (x**0.5, ["x⁰·⁵", "x⁰.⁵", "x¹ᐟ²"]),
    (0.0015 * x, ["1.5*^-3 x"]),
    (y - x, ["pmax(x,y)-pmin(x,y)", r"\max{x,y} - x"]),
    (sin(x) * y, [r"\sin{\left(x \right)} y", "sp.sin(x)*y", "tf.math.sin(x)*y", "sin\u2061〖x〗 y"]),
]
PASTED = [
    "(x(1)-1)^2+(x(2)-3)^2",
    "f = @(x) (x(1) - 1).^2 + (x(2) - 3).^2;  % a bowl",
    "@(x, y) (x - 1).*(x - 1) + (y - 3).^2 ./ 1",
    "(w(1)-1)^2+(w(2)-3)^2",
    "lambda x: (x[0] - 1)**2 + (x[1] - 3)**2",
    "def loss(w):\n    return (w[0] - 1) ** 2 + (w[1] - 3) ** 2  # a bowl",
    "f <- function(x) { (x[1] - 1)^2 + (x[2] - 3)^2 }",
    "x -> (x[1] - 1)^2 + (x[2] - 3)^2",
    "f(x) = (x[ 1 ] - 1)^2 + (x[ 2 ] - 3)^2",
    "(x, y) => (x - 1) ** 2 + (y - 3) ** 2;",
    "f[x_, y_] := (x - 1)^2 + (y - 3)^2",
    "(x[[1]] - 1)^2 + (x[[2]] - 3)^2",
    r"f\left(x,y\right)=\left(x-1\right)^{2}+\left(y-3\right)^{2}",
    r"$$x^2_1 - 2x_1 + x^{2}_{2} - 6x_2 + 10,$$",
    "〖(x-1)〗^2+〖(y-3)〗^2",
    "(\u0445-1)^2+(\u0443-3)^2",
]
SPELLINGS.append(((x - 1) ** 2 + (y - 3) ** 2, PASTED))


def refusal(text):
    with pytest.raises(BadInput) as caught:
        in_x_and_y(text)
    assert caught.value.setting == "formula"
    return caught.value


@pytest.mark.parametrize(("text", "expected"), [(text, value) for value, texts in SPELLINGS for text in texts])
def test_reads_what_people_type(text, expected):
    assert in_x_and_y(text).value(np.array([x, y])) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("x/2y", x / (2 * y), x / 2 * y),
        ("1/2x", 1 / (2 * x), x / 2),
        (r"1/2\pi", 1 / (2 * pi), pi / 2),
        ("x/y(x+1)", x / (y * (x + 1)), x / y * (x + 1)),
        ("e^2x", exp(2 * x), exp(2) * x),
        ("e^-xy", exp(-x * y), exp(-x) * y),
        ("x^1/2", sqrt(x), x / 2),
        ("y2", y * y, 2 * y),
        ("(x+y)3", (x + y) ** 3, 3 * (x + y)),
        ("√2x", sqrt(2 * x), sqrt(2) * x),
        ("sin x y", sin(x * y), sin(x) * y),
        ("ln|x|y", log(x * y), log(x) * y),
        ("sin 2(x+y)", sin(2 * (x + y)), sin(2) * (x + y)),
        ("log2x", log2(x), log(2 * x)),
        ("2½", 2.5, 1),
        ("1,250", 1.25, 1250),
        ("(x-1) 2", (x - 1) ** 2, 2 * (x - 1)),
        ("x2", x * x, y),
        ("x^{(1)}", x, x),
        ("x^2^3", x**8, x**6),
        ("2.^x.^2", 2 ** (x * x), 4**x),
        ("x^-1/2", x**-0.5, 0.5 / x),
        ("e(-x^2)", exp(-x * x), -e * x * x),
        ("sin pi*x", sin(pi * x), 0),
        ("cos x/2", cos(x / 2), cos(x) / 2),
        ("√x²+y²", sqrt(x * x + y * y), x + y * y),
        (r"\sqrt2x", sqrt(2 * x), sqrt(2) * x),
        (r"\sin{x}^2", sin(x * x), sin(x) ** 2),
        (r"\sin{2}x", sin(2 * x), sin(2) * x),
        (r"2\frac{1}{2}", 2.5, 1),
    ],
)
def test_an_ambiguity_offers_two_spellings_that_work(text, one, other):
    offered = re.findall("“(.*?)”", refusal(text).reason)[-2:]
    assert [in_x_and_y(spelling).value(np.array([x, y])) for spelling in offered] == pytest.approx([one, other])


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (" ", 1, "Type something"),
        ("z =", 1, "Type something"),
        ("x² + ½ + sinn(y)", 10, "Did you mean sin?"),
        ("f(x,y) = np.sqr(x)", 13, "Did you mean sqrt?"),
        ("x + t", 5, "variables are x and y"),
        ("x + * y", 5, "missing after “+”"),
        ("x^", 2, "missing after “^”"),
        ("/x", 1, "missing before “/”"),
        ("x + ()", 6, "missing after “(”"),
        ("x + sin", 5, "needs an input"),
        ("2(x + (y)", 2, "never closed"),
        ("x + y)", 6, "closes nothing"),
        ("(x + y]", 7, "with “)”"),
        ("x + |y", 5, "do not pair up"),
        ("x + 0,5y", 6, "“0.5”"),
        ("sin(0,5x)", 6, "“0.5”"),
        ("max(x,0,5)", 8, "“0, 5”"),
        ("log(x, 2)", 6, "one input"),
        ("max(x)", 1, "two inputs"),
        ("pow(x, y, 2)", 1, "two inputs"),
        ("x2 + y", 1, "x^2"),
        ("x1 + w2", 6, "mixed"),
        ("x_3", 2, "x_1 and x_2"),
        ("_ = x", 1, "x_1 and x_2"),
        ("x[1]^2", 1, "first variable in R and the second in Python"),
        ("y + x(2)", 5, "“x*2”"),
        ("y(1) + y(2)", 1, "entry of a vector or a product"),
        ("x(1) + w(2)", 8, "entry of a vector or a product"),
        ("x(1) + x2", 1, "entry of a vector or a product"),
        ("x(1) + x(3)", 8, "only two variables"),
        ("x[0] + x[2]", 8, "only two variables"),
        ("x[0] + x[-1]", 8, "only two variables"),
        ("x1 + x2 + x3", 11, "There is no x3"),
        ("@(x,y) x.^2 + z.^2;", 15, "variables are x and y"),
        ("||x||^2", 1, "sqrt(x^2 + y^2)"),
        (r"\|x\|^2", 1, "sqrt(x^2 + y^2)"),
        (r"2\x", 2, "backslash"),
        ("x % 2", 3, "“%”"),
        ("x + 1//2", 6, "rounds down in Python"),
        ("x^2\ny^2", 5, "new line"),
        ("exp^(-x^2)", 1, "exp(x) or e^x"),
        ("log_3(x)", 1, "ln(x)/ln(3)"),
        ("y + np.arcsinh(x)", 8, "ln(x + sqrt(x^2 + 1))"),
        ("1 000x", 3, "two numbers"),
        ("sin^-1 x", 5, "arcsin"),
        (r"\sqrt[3]{x}", 2, "x^(1/3)"),
        (r"\frac{1}", 8, r"\frac{a}{b}"),
        ("y = x^2 + y", 3, "equation"),
        ("xy = 1", 4, "equation"),
        ("sin(x) = y", 8, "equation"),
        ("x!", 2, "“!”"),
        ("x + 9^9^9", 5, "too large"),
        ("1e999x", 1, "too large"),
        ("x + 1/0", 7, "divides by zero"),
        ("y/(x-x)", 3, "divides by zero"),
        ("x/sin(pi)", 3, "divides by zero"),
        ("x + 0^-1", 7, "divides by zero"),
        ("x + ln(0)", 5, "not a real number"),
        ("x + sqrt(-1)", 5, "not a real number"),
        ("x + tan(pi/2)", 5, "not a real number"),
        ("x + (-8)^(1/3)", 5, "not a real number"),
        ("(-2)^x", 1, "positive number"),
        ("print(x)", 1, "not a name"),
    ],
)
def test_a_fault_is_named_at_its_column(text, column, words):
    problem = refusal(text)
    assert problem.column == column
    assert words in problem.reason


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("(x(1)-1)^2+(x(2)-3)^2", "(x - 1)^2 + (y - 3)^2"),
        ("1/2 x^2y - sin 2x", "(1/2)*x^2*y - sin(2*x)"),
        ("e^-x^2/2", "(e^(-x^2))/2"),
        ("|x|log y + .5x^2e-1", "abs(x)*ln(y) + 0.5*x^(2e-1)"),
    ],
)
def test_what_was_understood_has_every_product_and_bracket(text, understood):
    assert in_x_and_y(text).understood == understood


@pytest.mark.parametrize("text", [text for _, texts in SPELLINGS for text in texts])
def test_what_was_understood_can_be_typed_back(text):
    formula = in_x_and_y(text)
    assert is_same(in_x_and_y(formula.understood).tree, formula.tree)


@pytest.mark.parametrize(
    ("name", "value"),
    [("sec", 1 / cos(x)), ("asinh", asinh(x)), ("atanh", atanh(x)), ("atan2", atan2(y, x)), ("log1p", log(1 + x))],
)
def test_a_missing_function_is_offered_in_other_terms(name, value):
    offered = re.search("Write (.*) for", refusal(f"{name}(x)").reason)[1]
    assert in_x_and_y(offered).value(np.array([x, y])) == pytest.approx(value)


def test_the_limit_on_length():
    longest = "x" + "+x" * (LONGEST_TEXT // 2 - 1) + " "
    assert in_x_and_y(longest).grad(np.zeros(2))[0] == LONGEST_TEXT // 2
    assert str(LONGEST_TEXT) in refusal(longest + " ").reason


def test_the_limit_on_depth():
    assert in_x_and_y("sin(" * DEEPEST_NESTING + "x" + ")" * DEEPEST_NESTING).grad(np.zeros(2))[0] == 1
    assert str(DEEPEST_NESTING) in refusal("sin " * (DEEPEST_NESTING + 1) + "x").reason
    assert str(DEEPEST_NESTING) in refusal("-" * 400 + "x").reason
    assert Formula("(" * 240 + "x" + ")" * 240).tex == "x"


def test_the_limit_on_operations():
    assert f"{MOST_OPERATIONS:,}" in refusal("".join(f"(xy+{n})^x " for n in range(48))).reason


PIECES = [
    *"xyxy0129e.,+-*/^()[]{}|| _=²⁻₁½√π\\",
    *["sin", "ln", "max(", "pow(", "log2", "x1", "1e308", "1e-300", "np.", r"\frac", "(x+y)", "^0.5", "^-"],
    *["x(1)", "x[0]", "w[1]", ".^", ";", "#", "@(x)", r"\sin{", "sqrt", "\n", "·"],
]


@settings(max_examples=600)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gives_a_formula_or_a_message(text):
    try:
        with np.errstate(all="ignore"):
            formula = in_x_and_y(text)
            is_sound = formula.tex and formula.understood and formula.hess(np.array([x, y])).shape == (2, 2)
    except BadInput as problem:
        is_sound = problem.reason and 1 <= (problem.column or 1) <= max(len(text), 1)
    assert is_sound


@pytest.mark.parametrize("text", ["x^2 + y^2 (2.3)", "3 x 10^-2 x^2 + y^2", "exp -x^2-y^2", "x^2⏎y^2"])
def test_what_was_probably_meant_otherwise_is_refused(text):
    with pytest.raises(BadInput, match=r"two ways|equation's number|new line"):
        in_x_and_y(text)


@pytest.mark.parametrize("text", ["x**2 + \\\n    y**2", "x^2 + ...\r\n  y^2"])
def test_a_line_may_go_on_as_in_python_or_matlab(text):
    assert in_x_and_y(text).understood == "x^2 + y^2"
