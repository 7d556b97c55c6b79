"""The views with more than two variables."""

import tracemalloc

import numpy as np
import pytest
from sessions import opened

import descentlab
from descentlab.mathematics.theory.studies import replay
from descentlab.problems import BadInput
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.tasks.pausable import finish

CHEBYSHEV = {"surface": "neural-net", "data": "chebyshev", "hidden": 16, "steps": 10_000, "stop": "budget"}


def page(link):
    session = opened(link)
    parts = control_parts(session)
    for more in picture_parts(session):
        parts |= more if isinstance(more, dict) else {}
    return " ".join(part for part in parts.values() if isinstance(part, str))


def test_a_network_trains_at_the_edge_of_stability():
    view = descentlab.view("step", **CHEBYSHEV, eta=0.2)
    found, run = view.findings.sharpness, view.runs[0]
    assert 3 < found.curvature[0] < 6
    assert np.median(found.curvature[found.steps >= 5000]) == pytest.approx(10, abs=0.5)
    np.testing.assert_allclose(found.edge, 10)
    hessians = np.moveaxis(run.objective.function.hess(run.path[found.steps].T), -1, 0)
    np.testing.assert_allclose(found.curvature, np.linalg.eigvalsh(hessians)[:, -1], rtol=1e-3)


def test_with_half_the_step_it_is_still_short_of_its_edge():
    found = descentlab.view("step", **CHEBYSHEV, eta=0.1).findings.sharpness
    assert (found.curvature[-1], found.edge[-1]) == (pytest.approx(12, abs=2), pytest.approx(20))


@pytest.mark.parametrize("start", [(2.5, 0.41), (3, 0.34)])
def test_two_variables_end_just_under_the_edge(start):
    view = descentlab.view("step", formula="(1 - x^2 y^2)^2 / 4", start=start, eta=0.2, steps=20_000, tol=1e-10)
    assert view.findings.sharpness.curvature[-1] == pytest.approx(9.92736, abs=1e-5)


@pytest.mark.parametrize(("change", "reason"), [({"batch": 4}, "full batches"), ({"method": "adam"}, "another matrix")])
def test_no_edge_is_drawn_where_it_is_not_true(change, reason):
    view = descentlab.view("loss", **CHEBYSHEV | {"steps": 10}, **change, quantity="sharpness")
    assert len(view.charts[0].marks) == 1
    assert reason in view.findings.remarks[-1]


@pytest.mark.parametrize(("dim", "charts"), [(2, 1), (5, 1), (100, 2)])
def test_each_direction_shrinks_at_its_own_rate(dim, charts):
    where = {"surface": "spectrum", "dim": dim, "L": 4, "kappa": 50, "eta": 0.4, "steps": 30}
    view = descentlab.view("loss", **where, quantity="directions", scale="linear")
    lines = view.charts[0].marks[1:]
    assert (len(view.charts), lines[0].label, lines[-1].label) == (charts, "λ = 0.08", "λ = 4")
    np.testing.assert_allclose(lines[0].y, (1 - 0.4 * 0.08) ** lines[0].steps)
    np.testing.assert_allclose(lines[-1].y, (-0.6) ** lines[-1].steps, atol=1e-15)
    for colors in view.charts[1:]:  # the flattest is at the bottom, and stays bright for longest
        brightness = colors.background.pixels[..., 1]
        assert brightness[0, -1] > brightness[-1, -1] < brightness[-1, 0]


def test_only_a_quadratic_has_directions():
    found = descentlab.view("loss", surface="rosenbrock", steps=5, quantity="directions").findings
    assert (found.quantity, "directions" in found.offered) == ("gap", False)
    assert "Only a quadratic" in found.remarks[0]


@pytest.mark.parametrize("view", ["loss", "step", "holds", "noise", "maps", "loss&quantity=coordinates&stop_marks=1"])
@pytest.mark.parametrize(
    "link",
    [
        "surface=worst-case&dim=30&method=damped-newton",
        "formula=a^4%2Bb^2%2Bc^2%2Ba*b*c&vs=sgd&weight_decay=0.1",
        "surface=neural-net&hidden=6,3&activation=relu&holdout=0.2&method=rmsprop&batch=4",
    ],
)
def test_every_view_opens(link, view):
    assert "nan" not in page(f"{link}&steps=4&seeds=3&theory=1&view={view}").split()


def test_properties_are_proved_or_refuted_but_never_estimated():
    network = descentlab.view("holds", **CHEBYSHEV | {"steps": 1})
    holds, f = network.findings.properties, network.runs[0].objective.function
    (a, b), middle = holds["convex"].witness.line, holds["convex"].witness.point
    assert f.value(np.array(middle)) > (f.value(np.array(a)) + f.value(np.array(b))) / 2
    assert (holds["smooth"].standing, network.marks) == ("neither proved nor refuted", [])
    cubic = descentlab.view("holds", formula="a^2 + b^2 + c^2 + a b c", steps=1).findings.properties
    assert {each.status for each in cubic.values()} == {"refuted"}


def test_what_is_too_costly_or_meaningless_is_not_offered():
    large = "surface=neural-net&data=moons&hidden=32,32&steps=5000&theory=1"
    controls = " ".join(part for part in control_parts(opened(large)).values() if isinstance(part, str))
    assert ">Tune<" not in controls
    assert ">Maps<" not in controls
    assert all(word in page("surface=spectrum&steps=5&theory=1") for word in (">Tune<", ">Maps<"))
    with pytest.raises(BadInput, match="too costly"):
        descentlab.run("?" + large, tune=True)
    with pytest.raises(BadInput, match="no η to vary"):
        descentlab.view("maps", surface="spectrum", method="cg")
    assert "needs one or two variables" in page("surface=spectrum&steps=5&view=maps&map=starts")


def test_an_ensemble_keeps_only_some_points_of_many_variables():
    where = {"surface": "spectrum", "dim": 400, "method": "sgd", "steps": 60, "seeds": 100}
    view = descentlab.view("noise", **where)
    found = view.findings.selected.ensemble
    assert found.members == 100 > found.points.shape[2]
    assert found.points.size <= 1_200_000
    np.testing.assert_allclose(found.points[..., 0], view.runs[0].path[found.point_steps])


def test_tune_keeps_its_memory_bounded():
    tracemalloc.start()
    run = descentlab.run(surface="spectrum", dim=500, kappa=4, L=1, steps=12, tune=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.settings["eta"] == pytest.approx(2 / 1.25, rel=0.1)
    assert peak < 40e6  # the endings of all 400 trials would take 80 MB


def test_a_replay_that_has_forgotten_gives_the_same_steps(monkeypatch):
    run = descentlab.run(surface="spectrum", method="adam", sigma=1, steps=40)
    whole, short = replay.Replay(run), replay.Replay(run)
    expected = {k: finish(whole.parts(k)) for k in (30, 31, 3, 39, 0, *range(20))}
    monkeypatch.setattr(replay, "_MOST_NUMBERS", 200)
    for k, parts in expected.items():
        found = finish(short.parts(k))
        np.testing.assert_array_equal([found.m, found.old.m], [parts.m, parts.old.m])
        assert sum(map(len, short._numbers.values())) < 300
