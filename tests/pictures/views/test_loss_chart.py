"""What the Loss view plots apart from guarantees, against answers worked out by hand."""

import re

import numpy as np
import pytest

import descentlab
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.experiment.storage.sources import set_up
from descentlab.pictures.charts.chart import Dots, Line, Track
from descentlab.pictures.scene import Scene
from descentlab.pictures.views import draft
from descentlab.session.parts.markup import render
from descentlab.tasks.pausable import finish

RAISED = {"formula": "x^2 + 3", "start": 10, "eta": 0.2, "steps": 20, "stop": "budget"}
K = np.arange(21)


def chart(**given):
    (only,) = descentlab.view("loss", **given).charts
    return only


def of_kind(kind, chart):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def words(**given):
    experiment, viewing = set_up(None, given)
    scene = Scene(experiment, viewing, finish(experiment.descend()))
    context = {"scene": scene, "viewing": viewing, "findings": finish(draft(scene)).findings}
    html = "".join(render("views/loss", block, **context) for block in ("options", "notes"))
    return " ".join(re.sub("<[^>]*>", "", html).split())


def test_without_theory_it_is_the_loss_itself_on_a_linear_axis():
    plain = chart(**RAISED, theory=False)
    (track,) = plain.marks
    assert track.y == pytest.approx(100 * 0.36**K + 3)
    assert (plain.y.label, plain.y.scale, plain.x.scale, plain.y.low) == ("loss", "linear", "linear", 0)
    assert not re.search(r"f\*|bound|uarantee|holds|ertificate|μ", words(**RAISED, theory=False))


@pytest.mark.parametrize("theory", [False, True])
@pytest.mark.parametrize(
    ("scale", "x", "y"), [("linear", "linear", "linear"), ("semi-log", "linear", "log"), ("log-log", "log", "log")]
)
def test_every_scale_is_obeyed(theory, scale, x, y):
    for drawn in chart(**RAISED, theory=theory, scale=scale), *noise(theory=theory, scale=scale):
        assert (drawn.x.scale, drawn.y.scale) == (x, y)


def noise(**given):
    return descentlab.view("noise", method="sgd", steps=20, seeds=5, **given).charts


def test_a_negative_loss_is_not_drawn_as_zero_on_a_log_axis():
    axis = chart(**RAISED | {"formula": "x^2 - 3"}, theory=False, scale="semi-log").y
    assert axis.low <= axis.place(-3) < axis.place(0)


def test_a_run_that_diverges_leaves_the_axis_to_the_others_and_each_is_named():
    race = chart(**RAISED | {"steps": 200}, vs=[{"eta": 0.05}, {"eta": 1.1}], theory=False)
    assert 150 <= race.y.high <= 250
    assert {track.label for track in race.marks} == {"GD (η = 0.2)", "GD (η = 0.05)", "GD (η = 1.1)"}


def test_the_sharpest_bound_can_stand_alone():
    assert [line.label for line in of_kind(Line, chart(bounds="sharpest"))] == ["guarantee: PL rate"]
    assert len(of_kind(Line, chart())) == 3
    assert of_kind(Track, chart(**RAISED, scale="linear"))[0].y == pytest.approx(100 * 0.36**K, abs=1e-14)


VALLEY = {"formula": "0.1u^2 + 2v^2", "start": (-5, -2), "eta": 0.4, "steps": 20, "stop": "budget"}
U, V = -5 * 0.92**K, -2 * (-0.6) ** K


def test_the_step_size_is_charted_for_every_run():
    drawn = chart(**VALLEY | {"eta": "0.4/(k+1)"}, vs=[{"method": "momentum", "eta": 0.1}], quantity="step-size")
    momentum, decaying = drawn.marks
    assert (decaying.x, decaying.y) == (pytest.approx(K[:-1]), pytest.approx(0.4 / (K[:-1] + 1)))
    assert momentum.y == pytest.approx([0.1] * 20)


def test_each_coordinate_is_charted_under_its_name():
    drawn = chart(**VALLEY, quantity="coordinates", scale="log-log")
    assert {track.label: track.y for track in drawn.marks} == {"u": pytest.approx(U), "v": pytest.approx(V)}
    assert (drawn.x.scale, drawn.y.scale) == ("linear", "linear")
    race = descentlab.view("loss", **VALLEY, vs=["momentum"], quantity="coordinates").charts
    assert {each.y.label: each.marks[-1].y for each in race} == {"u": pytest.approx(U), "v": pytest.approx(V)}
    assert chart(**RAISED, quantity="coordinates").marks[0].y == pytest.approx(10 * 0.6**K)


@pytest.mark.parametrize(("theory", "floor"), [(False, 3), (True, 0)])
def test_the_best_loss_so_far_stands_over_a_loss_that_rises(theory, floor):
    x, v, losses = 10, 0, []
    for _ in K:
        losses.append(x * x + floor)
        v = 0.9 * v - 0.4 * x
        x += v
    each, lowest = chart(**RAISED, method="momentum", beta=0.9, quantity="best", theory=theory).marks
    assert each.y == pytest.approx(losses)
    assert lowest.y == pytest.approx([min(losses[: k + 1]) for k in K])


def test_the_certificate_stands_over_the_true_gap():
    certificate, _, gap = chart(**VALLEY, quantity="certificate").marks
    assert certificate.y == pytest.approx(((0.2 * U) ** 2 + (4 * V) ** 2) / 0.4)
    assert gap.y == pytest.approx(0.1 * U**2 + 2 * V**2)
    assert "so this is the loss" in words(surface="rosenbrock", steps=5, quantity="certificate")
    assert chart(**VALLEY, quantity="certificate", theory=False).y.label == "loss"


def test_each_stopping_rule_is_marked_where_it_first_fires():
    given = RAISED | {"formula": "x^2", "tol": 0.01, "stop_marks": True}
    # x = 10·0.6^k: the gradient is 2x, the step into k is 2x/3, and the loss falls into k by 16x²/9.
    x = 10 * 0.6**K
    tests = {"gradient": 2 * x, "step": 2 * x / 3, "change": 16 * x * x / 9, "loss": x * x, "certificate": x * x}
    expected = {rule: np.argmax(values <= 0.01) for rule, values in (tests | {"gap": x * x / 100}).items()}
    view = descentlab.view("loss", **given)
    assert view.findings.stops.steps == expected
    rings = {mark.x[0]: mark.y[0] for mark in of_kind(Dots, view.charts[0]) if mark.shape == "ring"}
    assert rings == {k: pytest.approx(x[k] ** 2) for k in expected.values()}
    for rule, step in expected.items():
        assert descentlab.run(**given | {"stop": rule}).steps == step
    said = words(**given | {"stop": "loss"}, theory=False)
    assert "small change, low loss at step 10. Not by step 10: small gradient, small step." in said


@pytest.mark.parametrize("quantity", VIEWING["quantity"].options())
@pytest.mark.parametrize(
    "given",
    [
        {"surface": "ellipse", "eta": 5, "scale": "linear"},
        {"surface": "parabola", "start": 0, "theory": False},
        {"surface": "double-well", "method": "adam", "vs": ["exact"], "scale": "log-log", "axis": "evaluations"},
        {"formula": "log(x) + y^2", "start": (1, 1), "eta": 2, "theory": False, "scale": "semi-log"},
        {"surface": "line-fit", "method": "sgd", "standardize": True, "steps": 3000},
    ],
)
def test_every_quantity_survives_awkward_runs_and_a_replay(quantity, given, tmp_path):
    view = descentlab.view("loss", **given, quantity=quantity, stop_marks=True)
    assert all(np.isfinite([each.y.low, each.y.high]).all() and each.y.low < each.y.high for each in view.charts)
    assert view.findings.stops.sentence in view.save(tmp_path / "a.html", panels="charts").read_text("utf-8")
    assert not re.search(r"\bnan\b|None", words(**given, quantity=quantity, stop_marks=True))


def test_the_page_opens_on_the_sharpest_bound_and_a_link_keeps_the_marks_tolerance():
    assert (VIEWING["bounds"].default, set_up(None, {})[1].bounds) == ("sharpest", "all")
    assert descentlab.run(descentlab.run(stop="budget", tol=0.01, steps=2).link).recipe.tol == 0.01
