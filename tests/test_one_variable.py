"""Losses of one variable, and the examples that first courses print."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.mathematics.methods.rules import METHODS
from descentlab.pictures.exports import KINDS
from descentlab.session.actions.experiment import change, restore_view
from descentlab.session.session import Session

CURVES = ["x^2", "x^4 - 2x^2 + 0.3x", "ln(1 + x^2)", "x^3", "-x^2", "sin(3x) + x^2/4", "e^x - 2x", "x ln(x)"]


@pytest.mark.parametrize(("eta", "outcome"), [(0.05, "unfinished"), (0.2, "unfinished"), (1.1, "diverged")])
def test_each_hop_on_a_parabola_multiplies_x_by_one_number(eta, outcome):
    run = descentlab.run(f"?formula=x^2&start=10&eta={eta}&steps=10")
    assert run.path == pytest.approx(10 * (1 - 2 * eta) ** np.arange(11)[:, None])
    assert run.outcome == outcome


def test_subscripts_name_the_variables():
    run = descentlab.run("?formula=0.1x₁²+2x₂²&start=-5,-2&eta=0.4&steps=20")
    assert run.objective.variables == ("x₁", "x₂")
    assert run.path[-1] == pytest.approx([-5 * 0.92**20, -2 * 0.6**20])


def test_a_run_stops_once_the_loss_is_below_a_value():
    run = descentlab.run("?formula=(u·e^v − 2v·e^(−u))²&start=1,1&eta=0.1&stop=loss&tol=1e-14")
    assert (run.steps, run.stopped_by) == (10, "loss")
    assert run.path[-1] == pytest.approx([0.044736, 0.023959], abs=1e-6)


def test_eta_may_depend_on_the_step():
    run = descentlab.run(surface="parabola", start=3, eta="1/(k+2)", steps=9, stop="budget")
    assert run.path[:, 0] == pytest.approx(3 / np.arange(1, 11))  # the product of (k+1)/(k+2)
    assert descentlab.run(run.link).path.tolist() == run.path.tolist()


@given(
    st.sampled_from(CURVES),
    st.sampled_from(["gd", "momentum", "nesterov", "adagrad", "adam", "armijo"]),
    st.integers(3, 25),
    st.sampled_from([0.01, 0.1, 0.4]),
)
def test_a_curve_runs_like_the_floor_of_a_valley_laid_along_it(curve, method, tenths, eta):
    settings = {"method": method, "steps": 200, "eta": eta}
    alone = descentlab.run(formula=curve, start=tenths / 10, **settings)
    valley = descentlab.run(formula=f"{curve} + y^2", start=(tenths / 10, 0), **settings)
    assert alone.path[:, 0] == pytest.approx(valley.path[:, 0], rel=1e-9, abs=1e-12)
    assert {alone.outcome, valley.outcome} in ({alone.outcome}, {"maximum", "saddle"})


def test_the_map_of_starts_divides_at_the_double_wells_ridge():
    view = descentlab.view("maps", surface="double-well", map="starts")
    cells, (left, ridge, right) = view.findings.map, sorted(np.roots([4, 0, -4, 0.3]).real)
    assert np.ravel(cells.minima) == pytest.approx([left, right], abs=1e-6)
    assert cells.basins[0].tolist() == (cells.axes["x"] > ridge).tolist()
    clicked = descentlab.run(surface="double-well", **cells.settings(0, 200))
    assert clicked.steps == cells.steps[0, 200]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_explains_a_step_on_a_curve(method):
    view = descentlab.view("step", surface="double-well", method=method, steps=5, at=1)
    assert view.runs[0].path.shape[1] == 1
    assert view.marks


@pytest.mark.parametrize("kind", KINDS)
def test_a_curve_is_exported_in_every_kind_of_file(kind, tmp_path):
    runs = descentlab.compare("gd,eta=0.2", "momentum,eta=0.3/(k+1)", formula="(w - 2)^2", start=-1, steps=4)
    path = runs.save(tmp_path / f"hops.{kind}", relief=True)
    assert path.stat().st_size > 100
    if kind == "json":
        assert descentlab.compare(path).verify()
    elif kind == "py":
        exec(path.read_text(encoding="utf-8"), made := {})
        assert [run.path.tolist() for run in made["runs"]] == [run.path.tolist() for run in runs]
    elif kind == "csv":
        assert ",w," in path.read_text(encoding="utf-8-sig")


def test_a_start_of_two_numbers_makes_a_surface_of_one_letter():
    assert descentlab.run(formula="x^2", start=(1, math.e), steps=1).path[:, 1].tolist() == [math.e] * 2


@pytest.mark.parametrize("typed", ["w^2", "minimize w^2", r"\[ {w}^{2} \]", "lambda w: w**2"])
def test_a_figures_title_is_the_formula_without_its_wrapping(typed, tmp_path):
    descentlab.run(formula=typed, steps=2).save(path := tmp_path / "run.html")
    assert "f(w) = w^2<" in path.read_text(encoding="utf-8")


def test_a_slip_that_adds_a_letter_keeps_the_starts():
    session = Session()
    session.open("formula=x^2&start=10&eta=0.1&vs=gd,start=-3,eta=0.1")
    for formula in ("x^2 + b", "x^2 + 1"):
        change(session, {"formula": formula}, typed=True)
    assert (session.problems, list(session.experiment.starts())) == ([], [(10,), (-3,)])
    assert session.experiment.window.right > 10


def test_a_formula_and_a_start_may_change_the_dimension_together():
    session = Session()
    change(session, {"formula": "x^4", "start": [1]}, typed=True)
    assert (session.problems, session.experiment.start) == ([], (1,))


@pytest.mark.parametrize(
    ("tol", "words"),
    [(1000, "starts with the loss already below 1,000, so it takes no step"), (1e-9, "has not got the loss below")],
)
def test_a_target_for_the_loss_is_named_when_it_is_met_at_once_or_missed(tol, words):
    assert words in plain_verdict(descentlab.run(formula="x^2", start=10, eta=0.1, stop="loss", tol=tol, steps=5))


def test_there_is_nothing_to_tune_below_the_target():
    with pytest.raises(descentlab.BadInput, match="already below"):
        descentlab.run(formula="x^2", start=10, stop="loss", tol=1000, tune=True)


def test_a_worked_step_uses_the_variables_name():
    view = descentlab.view("step", formula="w^2", start=3, eta=0.25, at=1)
    assert view.findings.rule[-1].startswith("w_{2} =")


def test_a_target_below_the_minimum_is_named():
    assert "but not below 0.5" in plain_verdict(descentlab.run(formula="x^2 + 1", eta=0.1, stop="loss", tol=0.5))


def test_restoring_the_view_keeps_a_far_start_in_it():
    session = Session()
    session.open("formula=x^2&start=10")
    opening = session.experiment.window
    change(session, {"window": (0, 1, 0, 1)})
    restore_view(session)
    assert session.experiment.window == opening
