import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.experiment.course.surfaces import presets
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.from_formula import typed_surface
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.theory.properties.properties import properties
from descentlab.tasks.pausable import finish

LETTERS = {"known": "K", "refuted": "R", "estimated": "E"}


def surface_of(text):
    return presets()[text].objective() if text in presets() else typed_surface(text)


def judged(text, window=None):
    return finish(properties(surface_of(text), window and Box.of(window)))


@pytest.mark.parametrize(
    ("text", "statuses"),  # smooth, convex, strongly convex, PL, bounded below
    [
        ("ellipse", "KKKKK"),
        ("trough", "KKRKK"),
        ("saddle", "KRRRR"),
        ("huber", "KKRRK"),
        ("rosenbrock", "RRREK"),
        ("network", "RRRRK"),
        ("himmelblau", "RRRRK"),
        ("beale", "RRRRK"),
        ("rastrigin", "KRRRK"),
        ("x + y^2", "KKRRR"),
        ("x + y", "KKRRR"),
        ("x^3 + y^2", "RRRRR"),
        ("x^4 + y^4", "RKREE"),
        ("abs(x - 0.3) + abs(y)", "RKREE"),
        ("y^2 - abs(x - 0.3)", "RRREE"),
        ("x - ln(x) + y^2", "REEEE"),
        ("sin(x) + cos(y)", "ERRRE"),
        # Each of these has the properties that a careless search would refute.
        ("abs(x)^2 + y^2", "EKEEE"),
        ("(x + 1)^3 - x^3 + y^2", "EEEEE"),
        ("x^2 + y^2 + 1e9 (sin(x y)^2 + cos(x y)^2 - 1)", "EEEEE"),
        ("exp(10(x + y)) + x^2 + y^2", "EKEEE"),
        ("exp(400x)/exp(399x) + x^2 + y^2", "EKEEE"),
        ("max(x, 0.1)^2 - 0.2 max(x, 0.1) + x^2 + y^2", "EEEEE"),
    ],
)
def test_statuses(text, statuses):
    assert "".join(LETTERS[each.status] for each in judged(text).values()) == statuses


@settings(max_examples=40, deadline=None)
@given(st.integers(-9, 9), st.integers(-9, 9), st.floats(0.01, 9), st.floats(-1e6, 1e6), st.floats(1e-3, 30))
def test_nothing_is_refuted_of_a_smooth_strongly_convex_formula(a, b, ridge, lift, half):
    text = f"ln(1 + exp(({a})x + ({b})y)) + sqrt(1 + x^2) + {ridge}(x^2 + y^2) + ({lift})"
    assert {each.status for each in judged(text, Window(-half, half, -half, half)).values()} <= {"estimated", "known"}


@pytest.mark.parametrize("text", ["saddle", "rosenbrock", "network", "beale", "rastrigin", "y^2 - abs(x - 0.3)"])
def test_the_chord_that_refutes_convexity_lies_below_f(text):
    f, witness = surface_of(text).function.value, judged(text)["convex"].witness
    a, b = np.array(witness.line)
    assert (a + b) / 2 == pytest.approx(witness.point)
    assert f((a + b) / 2) > (f(a) + f(b)) / 2


@pytest.mark.parametrize("text", ["network", "himmelblau", "beale", "rastrigin"])
def test_the_point_that_refutes_PL_is_level_and_high(text):
    function, x = surface_of(text).function, np.array(judged(text)["PL"].witness.point)
    assert np.hypot(*function.grad(x)) < 1e-9
    assert function.value(x) > 0.4


def test_a_typed_quadratic_gets_exact_constants():
    found = judged("2x^2 + 2x y + 2y^2 - 6x + 1")
    assert [each.value for each in found.values()] == pytest.approx([6, None, 2, 2, -5])


def test_estimates_follow_the_window_and_proofs_do_not():
    window = Window(0, 1, 0, 2)
    found = judged("exp(x) + exp(y)", window)
    assert (found["smooth"].value, found["strongly convex"].value) == pytest.approx((np.exp(2), 1))
    assert judged("rastrigin", Window(-0.1, 0.1, -0.1, 0.1))["convex"].status == "refuted"
