import re
from itertools import pairwise

import numpy as np
import pytest
import sessions

import descentlab
from descentlab.mathematics.theory.guarantees.noise_floor import unsettled
from descentlab.pictures.charts.packing import pack
from descentlab.session.parts.pictures import picture_parts


def opened(query):
    return sessions.opened(f"?view=noise&seeds=30&{query}")


def parts_of(session):
    return {name: part for each in picture_parts(session) if isinstance(each, dict) for name, part in each.items()}


def set_up(label, **settings):
    settings |= descentlab.view("noise", seeds=2, **settings).findings.setups[label]
    return descentlab.view("noise", **settings)


def late_slope(study):
    found = study.ensemble
    late = found.steps > found.steps[-1] / 10
    return np.polyfit(np.log(found.steps[late]), np.log(found.mean[late]), 1)[0]


def test_two_step_sizes_show_two_floors():
    high, low = set_up("two step sizes", surface="bowl").findings.studies
    assert (high.ensemble.late[0], low.ensemble.late[0]) == pytest.approx((high.floor, low.floor), rel=0.04)
    assert high.floor > 4 * low.floor


def test_decay_breaks_through_along_the_reference_slopes():
    sheet = set_up("decay", surface="bowl")
    assert [late_slope(study) for study in sheet.findings.studies] == pytest.approx([0, -1, -0.5], abs=0.08)
    assert [study.ensemble.trend for study in sheet.findings.studies] == ["level", "falling", "falling"]


def test_each_reference_slope_is_named_at_its_own_end_in_the_colour_of_its_run():
    marks = set_up("decay", surface="ellipse").charts[0].marks
    for label, slope, color in (("1/k", -1, "run1"), ("1/√k", -0.5, "run2")):
        ((line, name),) = (pair for pair in pairwise(marks) if pair[1].label == label)
        assert np.diff(np.log(line.y)) / np.diff(np.log(line.x)) == pytest.approx(slope)
        assert (name.x[0], name.y[0], name.color, line.color) == (line.x[0], line.y[0], color, color)


@pytest.mark.parametrize(
    ("query", "state"),
    [
        ("surface=ellipse&eta=2/L", "never settles"),
        ("surface=bowl&eta=2&sigma=0.01", "never settles"),
        ("surface=bowl&method=momentum&beta=0.5&eta=3&sigma=0.01", "never settles"),
        ("formula=0.001x%2By^2", "never settles"),
        ("surface=huber&eta=0.0001", "still falling"),
        ("formula=x^2%2By^2%2Bsin(x)%2B1000&eta=0.001", "still falling"),
        ("surface=huber&start=0,0&steps=1", "too early to tell"),
    ],
)
def test_a_mean_that_is_on_the_move_is_not_given_as_a_level(query, state):
    assert descentlab.view("noise", f"?method=sgd&{query}", seeds=30).findings.selected.late_mean.endswith(state)


def test_a_level_has_the_figures_that_its_error_calls_for():
    study = descentlab.view("noise", formula="x^2 + y^2 + cos(x) + 1000", method="sgd", eta=0.2).findings.selected
    value, error = (float(each.replace(",", "")) for each in study.late_mean.split(" ± "))
    assert abs(value - study.ensemble.late[0]) <= error < 0.01


def test_every_dash_has_its_reason():
    parts = parts_of(opened("method=sgd&vs=sgd,schedule=inverse&vs=momentum,sigma=1&vs=sgd,eta=1.5"))
    remarks = re.findall(r'aria-label="([^"]*)".*?</span>\s*([^<]*?)\s*</p>', parts["html:notes"], re.DOTALL)
    assert [remark for _, remark in remarks] == [
        "No exact floor and no bound: a schedule is on.",
        "No bound: the theorem is about plain SGD.",
        "No bound: η = 1.5 is above 1/L = 1.",
    ]
    assert remarks[1][0] == "Momentum"


def test_a_growing_batch_breaks_through():
    steady, growing = set_up("growing batch", surface="bowl").findings.studies
    assert growing.ensemble.mean[-1] < steady.floor / 100
    assert (growing.floor, growing.bound) == (None, None)


@pytest.mark.parametrize("query", ["method=armijo", "surface=logistic", "method=adam&sigma=1&clip=1&vs=exact&run=2"])
def test_every_button_gives_settings_that_are_accepted_and_noisy(query):
    findings = descentlab.view("noise", f"?{query}", seeds=2).findings
    for settings in (findings.add_noise, *findings.setups.values()):
        session = opened(query)
        session.change(settings)
        assert not session.problems
        assert session.experiment.recipe(session.selected).is_noisy(session.experiment.objective.rows)


@pytest.mark.parametrize("scale", ["semi-log", "log-log"])
@pytest.mark.parametrize(
    ("query", "drawn", "words"),
    [
        ("surface=bowl", {"bound", "exact floor"}, "one step’s kick is ησ/√B = 0.2"),
        ("surface=bowl&start=0,0&steps=1&stop=budget", {"bound", "exact floor"}, "may cross it"),
        ("surface=bowl&eta=1.5&vs=gd", {"exact floor"}, "No bound: η = 1.5 is above 1/L = 1"),
        ("surface=trough", {"exact floor"}, "No bound: f is not strongly convex."),
        ("surface=ellipse&kappa=10000&eta=1/L", {"bound", "exact floor"}, ", not settled yet"),
        ("surface=bowl&eta=30", set(), "30 seeds broke down"),
        ("surface=line-fit&steps=50", set(), "No exact floor and no bound: the noise comes from drawn rows"),
        ("surface=saddle&steps=3000", set(), "No exact floor"),
        ("formula=ln(x)%2By&start=-1,0", set(), "30 seeds broke down"),
    ],
)
def test_a_bound_or_floor_is_drawn_only_where_it_holds(query, drawn, words, scale):
    parts = parts_of(opened(f"method=sgd&scale={scale}&{query}"))
    pack(parts)
    assert {mark.label for mark in parts["chart:first"].marks} & {"bound", "exact floor"} == drawn
    assert words in re.sub(r"\s+", " ", parts["html:notes"])


def test_the_cloud_stays_small_however_many_seeds_and_steps():
    parts = parts_of(opened("method=sgd&seeds=1000&steps=700&vs=sgd,eta=0.1"))
    assert len(pack({"chart": parts["chart:landscape"]})["block"]) < 1_100_000


@pytest.mark.parametrize("method", ["sgd", "momentum", "nesterov"])
def test_unsettled_agrees_with_the_second_moments_stepped_one_by_one(method):
    (study,) = descentlab.view("noise", surface="ellipse", method=method, eta=0.01, sigma=1, seeds=2).findings.studies
    beta, means = 0 if method == "sgd" else study.run.recipe.beta, np.zeros(4001)
    for curvature, x in zip((0.36, 9), study.run.path[0], strict=True):
        pull = 0.01 * curvature * np.array([1 + beta, -beta] if method == "nesterov" else [1, 0])
        step, moments = np.array([np.array([1 + beta, -beta]) - pull, [1, 0]]), np.full((2, 2), x * x)
        for k in range(len(means)):
            means[k] += curvature / 2 * moments[0, 0]
            moments = step @ moments @ step.T + np.diag([0.01**2 / 2, 0])
    expected = {steps: abs(means[steps // 2 : steps].mean() / study.floor - 1) > 0.01 for steps in (30, 120, 800, 4000)}
    assert {steps: unsettled(study.run, steps) for steps in expected} == expected
    assert {*expected.values()} == {True, False}


def test_a_lone_cloud_is_not_in_the_colour_of_its_runs_own_dots():
    (cloud,) = descentlab.view("noise", method="sgd", seeds=2, steps=5).marks
    assert not cloud.color.startswith("run")
