"""What the Loss view plots apart from guarantees, against answers worked out by hand."""

import re

import numpy as np
import pytest

import descentlab
from descentlab.experiment.storage.sources import set_up
from descentlab.pictures.charts.chart import Line, Track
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
