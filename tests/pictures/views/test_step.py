import html
import re

import numpy as np
import pytest

import descentlab
from descentlab.mathematics.methods.rules import METHODS
from descentlab.pictures.charts.chart import Arrow
from descentlab.pictures.charts.packing import pack
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session


def shown(query):
    """The view's words, once everything has been drawn and packed as for the browser."""
    session = Session()
    session.open(f"?view=step&{query}")
    assert not session.problems
    parts = {name: part for each in picture_parts(session) if isinstance(each, dict) for name, part in each.items()}
    pack(parts)
    assert parts["chart:first"]
    assert parts["chart:second"]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", parts["html:options"] + parts["html:notes"])).split())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "where",
    [
        "surface=ellipse&at=1",
        "surface=bowl&start=0,0&stop=budget&steps=5&at=2",
        "surface=bowl&stop=budget&steps=2500&at=2500",
        "surface=rosenbrock&eta=1e100&at=500&steps=50",
        "surface=saddle&steps=3000&at=3000",
        "formula=sqrt(x)%2By&start=0.01,1&eta=1&at=99",
        "formula=abs(x)%2Babs(y)&steps=40&at=99",
        "formula=x%2B0y&steps=5",
    ],
)
def test_every_method_can_be_shown_at_awkward_steps(method, where):
    assert re.match(r"Step [\d,]+ → ", shown(f"method={method}&{where}"))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("surface=bowl&start=3,4&eta=0.5", "a fall of at least 9.37. Here f falls by 9.37."),
        ("surface=bowl&start=3,4&eta=3", "promises no fall: f may rise by 37.5. Here f rises by 37.5."),
        ("surface=bowl&eta=2", "promises no fall. Here f does not change."),
        ("surface=rosenbrock", "No promise: f is not L-smooth."),
        ("formula=exp(x)%2Bx^2%2By^2", "No promise: no L is known to hold everywhere."),
        ("surface=bowl&eta=1&at=50", "Step 0 → 1, the last"),
        ("surface=bowl&start=0,0&stop=budget", "The gradient is zero"),
        ("formula=sqrt(x)%2By^2&start=0.01,1&eta=1", "Where it lands, f is undefined"),
        ("surface=ellipse&method=armijo", "after 4 rejected trials"),
        ("surface=ellipse", "eigenvalues lie in [−L, L]"),
    ],
)
def test_what_is_said(query, words):
    assert words in shown(query)


@pytest.mark.parametrize("query", ["surface=bowl&start=0,0", "formula=ln(x)%2By&start=-1,0"])
def test_a_run_that_ends_at_its_start_has_no_step(query):
    assert shown(query) == ""


@pytest.mark.parametrize("method", METHODS)
def test_the_typeset_arithmetic_is_true(method):
    add_ons = {} if METHODS[method].searches else {"sigma": 1, "clip": 3}
    rule = descentlab.view("step", surface="himmelblau", method=method, at=2, **add_ons).findings.rule

    def value(tex):
        tex = tex.replace("^{-1}", "^{+}")
        tex = tex.replace(r" {\cdot} 10^{", "e{").replace(r"\left", "").replace(r"\right", "")
        tex = tex.replace("^{+}", "@").replace("^2", "**2")
        tex = tex.replace(r"\begin{bmatrix}", "M([[").replace(r"\end{bmatrix}", "]])").replace(r"\\", "],[")
        tex = re.sub(r"(?<=\d) *(?=[M(])", "*", re.sub("[{}]", "", tex).replace("&", ","))
        return eval(tex, {"M": lambda rows: np.linalg.inv(rows) if len(rows[0]) == 2 else np.ravel(rows)})

    for line in rule:
        _, left, right = line.split(" = ")
        np.testing.assert_allclose(value(left), value(right), atol=0.01 * abs(value(right)).max(), err_msg=line)


def test_tiny_arrows_are_magnified_and_say_so():
    sheet = descentlab.view("step", surface="ellipse", method="momentum", at=200)
    total, velocity, pull = (mark for mark in sheet.marks if isinstance(mark, Arrow))
    step, times = sheet.findings.step, sheet.findings.magnification
    assert times > 1000
    assert f"×{times:,.0f}" in total.label
    assert (velocity.x[1], pull.x[1]) == (pull.x[0], total.x[1])
    np.testing.assert_allclose([total.x[1], total.y[1]], step.start + times * step.vector)


def test_the_long_names_of_the_lemmas_landmarks_are_set_apart():
    chart = descentlab.view("step", surface="ellipse", method="nesterov", at=4).charts[0]
    first, second = (mark.y[0] for mark in chart.marks if "slope/L" in mark.label)
    assert abs(first - second) > (chart.y.high - chart.y.low) / 2
