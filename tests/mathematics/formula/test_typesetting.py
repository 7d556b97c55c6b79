from xml.etree import ElementTree

import pytest
from latex2mathml.converter import convert

from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.vocabulary import FUNCTIONS, TAKE_SEVERAL

CASES = [
    ("(1-x)**2+100*(y-x**2)**2", "(1 - x)^{2} + 100(y - x^{2})^{2}", "(1−x)2+100(y−x2)2"),
    ("1x + 0y + 2*3", r"1x + 0y + 2 \cdot 3", "1x+0y+2·3"),
    ("1/2(x+y)", r"\tfrac{1}{2}(x + y)", "12(x+y)"),
    ("2(1/2)", r"2 \cdot \tfrac{1}{2}", "2·12"),
    ("(x/y)^2", r"\left(\frac{x}{y}\right)^{2}", "(xy)2"),
    ("x-(y-1)", "x - (y - 1)", "x−(y−1)"),
    ("(-x)^2 - -y", "({-x})^{2} - ({-y})", "(−x)2−(−y)"),
    ("(x^2)^3", "(x^{2})^{3}", "(x2)3"),
    ("10cos 2πx", r"10\,\cos(2\pi x)", "10cos(2πx)"),
    ("|x|^3", "{|x|}^{3}", "|x|3"),
    ("w1 log10(w2)", r"w_{1}\,\log_{10}(w_{2})", "w1log10(w2)"),
    ("2.5e-3x + .5", r"2.5 \times 10^{-3}x + 0.5", "2.5×10−3x+0.5"),
    ("√(x+1)", r"\sqrt{x + 1}", "x+1"),
]


def shown(tex):
    return "".join("".join(ElementTree.fromstring(convert(tex)).itertext()).split())


@pytest.mark.parametrize(("text", "tex", "characters"), CASES)
def test_a_typed_formula_is_shown_back_unsimplified(text, tex, characters):
    assert Formula(text).tex == tex
    assert shown(tex) == characters


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_becomes_mathml(name):
    characters = shown(Formula(f"{name}(x/2, y)" if name in TAKE_SEVERAL else f"{name}(x/2)").tex)
    assert "\\" not in characters
    assert name in characters or name in ("sqrt", "abs", "pow", "square")
