import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.storage.sources import set_up
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.theory.guarantees.bounds import examine
from descentlab.pictures.charts.chart import Line, Track
from descentlab.pictures.scene import Scene
from descentlab.pictures.views import draft
from descentlab.session.parts.markup import render
from descentlab.tasks.pausable import finish


def words(**given):
    experiment, viewing = set_up(None, given)
    scene = Scene(experiment, viewing, finish(experiment.descend()))
    context = {"scene": scene, "viewing": viewing, "findings": finish(draft(scene)).findings}
    html = "".join(render(f"views/{viewing.view}", block, **context) for block in ("options", "notes"))
    return " ".join(re.sub("<[^>]*>", "", html).split())


def guarantees(sheet):
    return [mark for mark in sheet.charts[0].marks if isinstance(mark, Line) and (mark.dash or mark.width > 5)]


@pytest.mark.parametrize(
    ("kappa", "promised", "measured"), [(100, 1_375, 458), (1_000, 13_809, 3_452), (10_000, 138_149, 23_025)]
)
def test_promised_against_measured_steps(kappa, promised, measured):
    said = words(surface="ellipse", L=10, kappa=kappa, start=(1, 1), eta="1/L", stop="gap", steps=30_000)
    assert f"by 10⁶: at most {promised:,} promised, {measured:,} measured" in said


@settings(max_examples=150, deadline=None)
@given(
    st.sampled_from(
        [{"surface": name} for name in ("bowl", "ellipse", "trough", "huber", "line-fit", "logistic")]
        + [{"formula": text} for text in ("x^2 - 2.2x + y^2 + 0.6y + 7", "(x - 1.1)^2 + 1.5(y + 0.3)^2")]
    ),
    st.sampled_from(["gd", "armijo", "nesterov-schedule"]),
    st.sampled_from([0.3, 0.9, 1, 1.5, 1.9]),
    st.sampled_from(["gap", "distance", "gradient"]),
    st.sampled_from(["semi-log", "log-log"]),
    st.sampled_from(["steps", "evaluations"]),
)
def test_no_drawn_bound_dips_under_its_run(where, method, share, quantity, scale, axis):
    looks = {"quantity": quantity, "scale": scale, "axis": axis}
    sheet = descentlab.view("loss", **where, method=method, eta=f"{share}/L", stop="budget", steps=250, **looks)
    (chart,) = sheet.charts
    (track,) = (mark for mark in chart.marks if isinstance(mark, Track))
    assert len(guarantees(sheet)) == len(sheet.findings.promises)
    for line in guarantees(sheet):
        _, on_run, on_line = np.intersect1d(track.x, line.x, return_indices=True)
        run, bound = (np.maximum(chart.y.place(y), chart.y.low) for y in (track.y[on_run], line.y[on_line]))
        assert len(run) > 10
        assert not (run > bound + 1e-3).any()
        assert np.nanmin(bound) <= chart.y.high


@pytest.mark.parametrize("eta", [0.9, 0.99, 0.999, 1, 1.1, 1.01])
def test_an_exact_tie_with_the_target_breaks_no_promise(eta):
    best = descentlab.view("loss", surface="bowl", eta=eta).findings.promises[0]
    assert best.measured <= best.promised <= best.measured + 1


def test_bounds_belong_to_the_selected_run():
    both = {"surface": "ellipse", "vs": [{"method": "momentum"}]}
    assert [line.label for line in guarantees(descentlab.view("loss", **both))] == ["PL rate for GD"]
    assert not guarantees(descentlab.view("loss", **both, run=2))


def test_a_bound_on_the_mean_is_not_drawn_over_one_run():
    assert not guarantees(descentlab.view("loss", method="sgd"))
    assert "on the mean loss, and one run may cross it" in words(method="sgd")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"surface": "rosenbrock"}, "No guarantee: f is not L-smooth."),
        ({"formula": "exp(x) + x^2 + y^2"}, "No guarantee: no L is known to hold everywhere."),
        ({"eta": 2.1}, "η = 2.1 is not below 2/L = 2"),
        ({"clip": 1}, "No guarantee: the gradient is clipped."),
        ({"surface": "rastrigin"}, "f is not PL; f is not convex. See the one on the squared gradient"),
        ({"surface": "network", "quantity": "distance"}, "not known here, so this is the loss"),
        ({"surface": "ellipse", "view": "holds"}, "Meaning: the Hessian’s eigenvalues lie in [−L, L]"),
        ({"surface": "saddle", "view": "holds"}, "Backtracking: no estimate. It learns only from a step that has"),
        ({"surface": "huber"}, "R is the start’s distance from the minimum."),
        ({"formula": "exp(x) + exp(y)", "view": "holds"}, "L ≥ 20, estimated on this window"),  # e³ = 20.09
        ({"formula": "x exp(x) + y^2", "view": "holds"}, "f* ≤ −0.367,"),  # −1/e = −0.36788
        ({"formula": "exp(x) + exp(y)", "view": "holds"}, "μ ≤ 0.0498,"),
        ({"formula": "max(x,0)^2 + min(x,0)^2 + y^2", "view": "holds"}, "strongly convex μ ≤ 2,"),
        ({"formula": "x^3 - 3x + y^2", "view": "holds"}, "There the two are −12 and 2."),
        ({"formula": "abs(x) + y^2", "start": (0, 1), "view": "holds"}, "this is not the start’s own"),
        ({"formula": "abs(x) + abs(y)", "view": "holds"}, "Just beside (0, 0) the curvature along x tends to 0."),
        ({"formula": "tanh(50x) + y^2", "view": "holds"}, "0 as far as floating point can tell"),
        ({"surface": "trough", "view": "holds"}, "κ = L/μ = 1 with the μ of PL"),
        ({"surface": "ellipse", "eta": 1e-9, "steps": 5}, "at most 1.92·10¹⁰ promised"),
        ({"surface": "ellipse", "method": "nesterov"}, "One holds with η = 1/L and β = (√κ − 1)/(√κ + 1). Use these"),
        ({"formula": "x + y", "eta": 1, "view": "step"}, "promises a fall of at least 2. Here f falls by 2."),
    ],
)
def test_wording(given, said):
    assert said in words(**given)


def test_rounding_is_marked_only_when_the_run_gets_there():
    raised = {"formula": "x^2 + 3y^2 + 1000", "eta": 0.1, "stop": "budget"}
    assert descentlab.view("loss", **raised, steps=20).findings.rounding is None
    assert np.spacing(1000.0) <= descentlab.view("loss", **raised).findings.rounding <= 100 * np.spacing(1000.0)
    assert descentlab.view("loss", surface="bowl", stop="budget").findings.rounding is None


def test_a_found_minimum_stands_in_for_f_star_unless_a_run_goes_lower():
    well = {"formula": "x^3 - 3x + y^2", "eta": 0.05, "steps": 30}
    (chart,) = descentlab.view("loss", **well, start=(2, 1)).charts
    assert (chart.y.label, chart.marks[-1].y[0]) == ("f − lowest minimum found", pytest.approx(5))
    assert descentlab.view("loss", **well, start=(-2, 1)).charts[0].y.label == "loss f"


@pytest.mark.parametrize("surface", presets())
def test_nothing_often_said_and_false_is_said(surface):
    said = " ".join(words(surface=surface, method=method, steps=5) for method in METHODS)
    said += words(surface=surface, view="holds", steps=5)
    assert not re.search(r"glide|radius|unstable axis|times faster|overshoot|Hessian is at most|\bnan\b|None", said)


def test_the_first_screen_names_its_curves_shows_its_run_and_tells_its_two_counts_apart():
    sheet, run = descentlab.view("loss"), descentlab.run()
    strongest, *_ = lines = guarantees(sheet)
    assert [line.label for line in lines] == ["guarantee: PL rate", "tight 1/k", "1/k"]
    assert (strongest.dash, strongest.alpha < 0.3) == ((), True)
    (ring,) = (mark for mark in sheet.charts[0].marks if mark.label == "cut by 10⁶")
    assert ring.x == [k := np.argmax(run.loss <= run.loss[0] / 1e6)]
    assert f"{k} measured. The run goes on to step {run.steps}." in words()
    assert "Δ is f − f* at the start. The run lies on this bound." in words()
    assert "lies on" not in words(surface="ellipse")
    assert "lies on" not in words(surface="ellipse", eta=1e-9, steps=5)


@settings(max_examples=120, deadline=None)
@given(
    st.sampled_from(
        [{"surface": name} for name in ("bowl", "trough", "huber", "rastrigin", "saddle", "line-fit", "logistic")]
        + [{"surface": "ellipse", "kappa": kappa, "angle": 20} for kappa in (1, 7, 1e6)]
        + [{"formula": "x^2 + 1e-14 y^2"}, {"surface": "logistic", "l2": 0.1}]
    ),
    st.sampled_from(["gd", "sgd", "nesterov", "nesterov-schedule"]),
    st.sampled_from(["0.3/L", "1.001/L", "3/L"]),
    st.fixed_dictionaries({}, optional={"sigma": st.just(0.1), "clip": st.just(1), "warmup": st.just(3)}),
    st.sampled_from(["constant", "cosine"]),
)
def test_the_settings_on_offer_switch_their_theorem_on(where, method, eta, add_ons, schedule):
    given = {**where, "method": method, "eta": eta, "schedule": schedule, "steps": 3, **add_ons}
    for unmet in examine(descentlab.run(**given))[1]:
        if unmet.remedy:
            assert unmet.theorem.name in [
                bound.name for bound in descentlab.run(**given | unmet.remedy.settings).bounds
            ]
        else:  # the surface itself stands in the way, or a tuned β would round to 1
            assert where.get("surface") not in ("bowl", "ellipse", "line-fit")
