"""The page with many variables: a slice that holds still, links that give it back, and runs that stream."""

import gc
import weakref
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sessions import opened

import descentlab
from descentlab.experiment.settings.declarations import SHARED
from descentlab.experiment.settings.packed_points import packable
from descentlab.pictures.charts.packing import pack
from descentlab.problems import BadInput
from descentlab.session import streaming
from descentlab.session.actions.registry import perform
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.parts.sliders import slider_for
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish

LONG = "?surface=spectrum&dim=50&stop=budget&steps=6000"


def after(session, do, **arguments):
    perform(session, {"do": do, **arguments})
    session.record()
    assert not session.problems
    return finish(session.scene())


@pytest.fixture
def slow_machine(monkeypatch):
    """Each piece of a run seems to take 30 ms."""
    monkeypatch.setattr(streaming, "perf_counter", count(0, 0.03).__next__)


def messages(session):
    return (each for each in picture_parts(session) if isinstance(each, dict))


@given(st.integers(0, 10_000), st.integers(1, 300), st.integers(-200, 55), st.booleans())
def test_a_picked_point_reads_back_exactly_from_short_text(seed, variables, power, finely):
    point = np.random.default_rng(seed).standard_normal(variables) * 10.0**power
    picked, start = packable(point, finely), SHARED["start"]
    assert start.read(start.write(picked)) == picked
    assert abs(picked - point).max() <= abs(point).max() / (4e6 if finely else 1e3)
    assert variables <= 20 or len(start.write(picked)) <= 10 + variables * (4 if finely else 2)


@pytest.mark.parametrize(
    "link", ["?surface=worst-case&dim=400&steps=40", "?formula=x^2+2y^2+z^4+xy", LONG + "&slice=3,7"]
)
def test_a_click_sets_the_start_on_a_slice_that_stays_and_the_link_gives_both_back(link):
    session = opened(link.replace("6000", "60"))
    before = finish(session.scene())
    for place in (-0.3, 0.2), (0.25, -0.1):
        scene = after(session, "place_start", x=place[0], y=place[1])
        assert scene.plane == before.plane
        assert control_parts(session)["start"] == pytest.approx(place, abs=2e-3)
    assert len(session.link) < 1100
    again = finish(opened(session.link).scene())
    assert (again.plane, again.window) == (scene.plane, scene.window)
    np.testing.assert_array_equal(again.run.path, scene.run.path)


def test_the_slice_is_fitted_again_on_request_and_undo_takes_that_back():
    session = opened("?surface=worst-case&dim=30&steps=40")
    first = finish(session.scene()).plane
    after(session, "place_start", x=0.5, y=0.5)
    assert after(session, "change", values={"slice_from": ""}).plane != first
    assert after(session, "undo").plane == first
    assert after(session, "change", values={"eta": 0.1}).experiment.slice_from == ()
    after(session, "usual_start")
    assert "start" not in session.link


def test_the_slice_holds_still_until_a_slider_is_let_go():
    session = opened("?surface=spectrum")
    first = finish(session.scene())
    for name in "eta", "kappa":
        assert after(session, "slide", name=name, position=0.3).plane == first.plane
    assert after(session, "let_go").plane == finish(opened(session.link).scene()).plane != first.plane
    assert len(after(session, "slide", name="dim", position=0.5).plane.origin) == session.experiment.dim == 45


def test_another_surface_forgets_the_slice():
    session = opened("?surface=spectrum&slice=9,10&window=0,1,0,1")
    assert after(session, "change", values={"dim": 3}).plane.variables is None
    assert after(session, "undo").plane.variables == (8, 9)
    assert not after(session, "change", values={"surface": "bowl"}).is_sliced


def test_a_start_too_long_for_a_link_is_not_dropped_in_silence(tmp_path):
    run = descentlab.run(surface="spectrum", dim=1000, steps=1, start=np.random.default_rng(0).standard_normal(1000))
    with pytest.raises(BadInput, match="too many numbers for the link"):
        descentlab.run(run.link)
    np.testing.assert_array_equal(descentlab.run(run.save(tmp_path / "run.json")).path, run.path)


def test_the_edge_on_the_slider_is_the_true_one_where_L_is_only_a_bound():
    edge = slider_for(opened("?surface=worst-case&dim=3&L=4"), "eta").landmarks[-1]
    assert (edge.is_edge, edge.value) == (True, pytest.approx(2 / (2 + 2**0.5)))


@pytest.mark.parametrize("link", [LONG + "&vs=adam", "?surface=rosenbrock&stop=budget&steps=20000&vs=adam&view=step"])
def test_first_steps_are_shown_without_a_verdict_and_the_rest_follow(slow_machine, link):
    session = opened(link)
    shown = [each for each in messages(session) if "run" in each]
    *early, last = shown
    steps = [each["steps"] for each in shown]
    assert early
    assert steps == sorted(steps)
    assert steps[0] < steps[-1] / 10
    assert all(each["growing"] and "still running" in each["html:results"] for each in early)
    assert "is still running" in early[0]["html:verdict"]
    assert not last["growing"]
    assert "still running" not in last["html:verdict"] + last["html:results"]
    for shown_run, run in zip(session.runs, descentlab.compare(link), strict=True):
        np.testing.assert_array_equal(shown_run.path, run.path)


def test_another_request_does_not_restart_the_runs(slow_machine):
    session, steps = opened(LONG), []
    while not steps or steps[-1] < 6000:
        steps.append(next(messages(session))["steps"])  # and then the work is dropped
    assert steps == sorted(steps)


def test_what_is_sent_does_not_grow_with_the_variables():
    sizes = [len(pack({"run": finish(opened(f"{LONG}&dim={n}").scene()).run_for_readout})["block"]) for n in (5, 200)]
    assert sizes[0] == sizes[1] < 50 * 6001


def test_costly_contours_come_coarse_first_and_are_kept():
    session = opened("?surface=neural-net&hidden=8&steps=5")
    rough, *_, fine = (each["background:landscape"] for each in messages(session) if "background:landscape" in each)
    assert sum(each.size for each in rough.regions) < sum(each.size for each in fine.regions)
    assert next(messages(session))["background:landscape"] is fine


def test_no_view_keeps_a_long_path_that_is_outdated():
    session, paths = opened(LONG + "&theory=true"), []
    for view, eta in ("table", 0.5), ("step", 0.4), ("loss", 0.3):
        session.change({"view": view, "eta": eta})
        list(messages(session))
        paths.append(weakref.ref(session.runs[0].path.base))
    gc.collect()
    assert [path() is not None for path in paths] == [False, False, True]
    after(session, "change", values={"surface": "bowl"})
    gc.collect()
    assert paths[-1]() is None


def test_memory_limits_the_steps_of_many_variables():
    assert opened("?surface=spectrum&dim=1000&steps=12000").experiment.steps == 12_000
    session = Session()
    session.open("?surface=spectrum&dim=1000&steps=100000")
    assert session.experiment.steps == 12_000
    assert "at most 12,000 steps with 1 run of 1,000 variables" in str(session.problems[0])
    with pytest.raises(BadInput, match="at most 6,000 steps with 2 runs"):
        session.experiment.add_run()
    with pytest.raises(BadInput, match="at most 250,000 steps"):
        descentlab.run(surface="spectrum", dim=1000, steps=250_001)
