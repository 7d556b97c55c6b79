import re

import numpy as np
import pytest
from sessions import opened

import descentlab
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.charts.display import display
from descentlab.pictures.landscape import landscape
from descentlab.pictures.update_rule import rule_lines
from descentlab.session.actions.experiment import add_run, change, undo
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.markup import typeset
from descentlab.tasks.pausable import finish


@pytest.mark.parametrize(
    ("method", "variables", "line"),
    [
        ("gd", "xy", r"x_{k+1} = x_k - \eta\, \nabla f(x_k)"),
        ("gd", "w", r"w_{k+1} = w_{k} - \eta\, f'(w_{k})"),
        ("gd", "wb", r"(w, b)_{k+1} = (w, b)_{k} - \eta\, \nabla f(w_{k}, b_{k})"),
        ("gd", ["θ₀", "θ₁"], r"\theta^{(k+1)} = \theta^{(k)} - \eta\, \nabla f(\theta^{(k)})"),
        ("momentum", "uv", r"(u, v)_{k+1} = (u, v)_{k} + \tilde{v}_{k+1}"),
        ("newton", "x", r"x_{k+1} = x_{k} - \eta\, f'(x_{k}) / f''(x_{k})"),
    ],
)
def test_the_rule_is_in_the_variables_own_names(method, variables, line):
    assert rule_lines(Recipe(METHODS[method], 1), variables)[-1] == line


@pytest.mark.parametrize("variables", ["t", "wb", "βη", "sm", ["θ₀"], ["w₁", "b"]])
def test_every_rule_can_be_typeset_and_keeps_no_x(variables):
    for method in METHODS.values():
        for line in rule_lines(Recipe(method, 1), variables):
            assert not re.search(r"\\|<mi>x</mi>", typeset(line)), line


def test_the_only_box_of_the_start_takes_a_decimal_comma_and_keeps_refused_text():
    session = opened("?formula=w^2")
    change(session, {"start": "1,5"}, typed=True)
    assert session.experiment.start == (1.5,)
    change(session, {"start": "oops"}, typed=True)
    assert 'value="oops"' in control_parts(session)["html:start"]


def test_eta_in_k_shows_and_survives(tmp_path):
    session = opened("?eta=0.5/(k%2B1)&vs=gd,eta=max(0,1-k/10)/L")
    parts = control_parts(session)
    assert "0.5/(k+1)" in parts["html:runs"]
    assert "<mfrac>" in parts["html:method"]
    assert "0.5 at step 0" in parts["html:sliders"]
    assert "diverges" not in parts["html:sliders"]
    change(session, {"eta": 0.1})
    session.record()
    undo(session)
    runs = descentlab.compare(descentlab.compare(session.link).save(tmp_path / "runs.json"))
    assert [run.settings["eta"] for run in runs] == ["0.5/(k+1)", "max(0,1-k/10)/L"]
    assert descentlab.run(**runs[0].settings).path[2] == pytest.approx(runs[0].path[0] * 0.5 * 0.75)


@pytest.mark.parametrize(
    ("name", "text", "words"), [("eta", "1/k", "k + 1"), ("eta", "1-k/10", "at step 11"), ("beta", "k/(k+3)", "k")]
)
def test_a_bad_expression_in_k_is_refused(name, text, words):
    session = opened("?method=momentum")
    before = session.link
    change(session, {name: text}, typed=True)
    assert words in session.problems[0].reason
    assert session.link == before


def test_tuning_replaces_eta_in_k_with_the_best_number():
    assert descentlab.run(eta="0.5/(k+1)", tune=True).settings == descentlab.run(tune=True).settings


def test_a_method_can_be_repeated_with_a_new_eta_each_time():
    session = opened("?method=momentum&eta=0.4&beta=0.5")
    for _ in range(2):
        change(session, {"run": 1})
        add_run(session, same_method=True)
    assert [(each.method.name, each.eta, each.beta) for each in session.experiment.recipes()] == [
        ("momentum", eta, 0.5) for eta in (0.4, 0.2, 0.1)
    ]


@pytest.mark.parametrize("surface", ["bowl", "parabola"])
def test_five_step_sizes_are_named_and_drawn_apart(surface):
    session = opened(f"?surface={surface}&eta=0.6&vs=eta=0.05&vs=eta=1.9&vs=eta=0.2&vs=eta=1.5")
    chart = finish(landscape(finish(session.scene())))
    labels = {mark.label for mark in chart.marks if isinstance(mark, Track)}
    assert labels == {f"η = {eta}" for eta in (0.05, 0.2, 0.6, 1.5, 1.9)}
    shapes = [shape for shape in display(chart) if shape.labels and shape.labels[0].text in labels]
    lines = [np.transpose([shape.x, shape.y]) for shape in shapes]
    for shape, line in zip(shapes, lines, strict=True):
        others = np.vstack([other for other in lines if other is not line])
        assert np.linalg.norm(line[shape.steps == 0.5] - others, axis=1).min() > 0.02
