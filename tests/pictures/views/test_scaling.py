import re

import numpy as np
import pytest
from markupsafe import Markup

from descentlab.pictures.views import draft
from descentlab.session.parts.markup import render
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish


def opened(link):
    session = Session()
    session.open(f"?view=scaling&{link}")
    assert not session.problems
    scene = finish(session.scene())
    sheet = finish(draft(scene))
    return sheet, Markup(render("views/scaling", "notes", scene=scene, findings=sheet.findings)).striptags()


def test_one_run_gets_company_and_the_page_says_so():
    sheet, words = opened("method=momentum")
    assert list(sheet.findings.slopes) == ["Momentum", "GD", "Nesterov"]
    assert len({curve.look for curve in sheet.findings.curves}) == 3
    assert "Added for comparison: GD, Nesterov" in words
    assert "GD 1.00 34,539 steps" in words


def test_a_comparison_shows_its_own_methods_once_each():
    sheet, words = opened("method=gd&vs=sgd&vs=cg")
    assert list(sheet.findings.slopes) == ["GD", "Conjugate gradient"]
    assert "SGD is GD" in words
    assert "Added" not in words
    assert "Conjugate gradient 0.00" in words


def test_a_method_that_scales_each_axis_is_also_shown_on_a_turned_ellipse():
    sheet, words = opened("method=adam&vs=gd")
    assert list(sheet.findings.slopes) == ["Adam", "GD", "Adam, turned"]
    assert "only while the ellipse lies along the axes" in words


def test_the_reference_lines_have_the_slopes_that_they_name():
    (chart,) = opened("")[0].charts
    slopes = {
        mark.label: np.ptp(chart.y.place(mark.y)) / np.ptp(chart.x.place(mark.x))
        for mark in chart.marks
        if mark.label.startswith("slope")
    }
    assert slopes == pytest.approx({"slope 1": 1, "slope ½": 0.5})


def test_it_claims_neither_a_speed_up_from_a_bound_nor_to_show_the_lower_bound():
    _, words = opened("")
    assert not re.search(r"times (faster|fewer|quicker)", words)
    assert "Bounds give scaling, not counts" in words
    assert "the plane cannot show it" in words
