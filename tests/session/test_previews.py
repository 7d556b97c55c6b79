"""The first steps that are shown at once when the start is clicked or dragged."""

import asyncio
from itertools import chain, count

import numpy as np
import pytest
from sessions import opened

from descentlab.pictures.charts.chart import Flipbook
from descentlab.session import streaming
from descentlab.session.actions.registry import perform
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts.pictures import WAIT_FOR_REST, picture_parts
from descentlab.tasks.pausable import finish

RACE = "?surface=rosenbrock&steps=1500&vs=momentum&vs=adam"


@pytest.fixture(autouse=True)
def pace(monkeypatch):
    """Each block of steps seems to take the same time, whatever the machine."""

    def set_pace(seconds):
        monkeypatch.setattr(streaming, "perf_counter", count(0, seconds * streaming.DRAG_SECONDS / 0.003).__next__)

    set_pace(0.001)
    return set_pace


def on_show(link):
    finish(picture_parts(session := opened(link)))
    return session


def moved(session, x, y, cue):
    """What is yielded until the work would wait for the pointer to rest, as one; and the rest of the work."""
    session.cue = cue
    perform(session, {"do": "place_start", "x": x, "y": y})
    work, parts = picture_parts(session), {}
    for item in work:
        if item is WAIT_FOR_REST:
            break
        parts |= item if isinstance(item, dict) else {}
    return parts, work


def test_a_click_is_answered_with_true_first_steps_and_the_verdict_follows():
    async def click():
        messages = []
        (dispatcher := Dispatcher(opened(RACE), messages.append)).whole_opening()
        dispatcher.answer({"id": 1, "playhead": 0, "actions": [{"do": "place_start", "x": 0, "y": 1, "cue": "play"}]})
        while not messages or messages[-1]["progress"] is not None:
            await asyncio.sleep(0)
        return messages

    first, *later = asyncio.run(click())
    rest = {name: part for message in later for name, part in message.items()}
    assert (first["answers"], first["cue"], first["growing"], first["awaitsVerdict"]) == (1, "play", True, True)
    assert "chart:landscape" in first
    assert "html:verdict" not in first
    assert (rest["steps"], rest["growing"], rest["awaitsVerdict"]) == (1500, False, False)
    assert "cue" not in rest  # which would start the playback again
    assert np.array_equal(first["run"].path, rest["run"].path[: first["steps"] + 1])


def test_a_drag_shows_every_run_at_one_step_and_the_whole_runs_at_rest():
    session = on_show(RACE)
    parts, rest = moved(session, 0, 1, "end")
    assert [run.steps for run in session.runs] == [parts["steps"]] * 3
    assert f"still running: {parts['steps']} steps so far" in parts["html:verdict"]
    finish(rest)
    for run, whole in zip(session.runs, on_show(f"{RACE}&start=0,1").runs, strict=True):
        assert np.array_equal(run.path, whole.path)
        assert run.outcome is whole.outcome


def test_a_run_that_has_ended_is_not_said_to_be_running():
    session = on_show(RACE)
    parts, _ = moved(session, 4, -4, "end")
    assert [run.outcome if run.is_finished else None for run in session.runs] == ["diverged", "diverged", None]
    assert parts["html:results"].count("still running") == 1


def test_the_steps_shown_hold_still_while_the_machine_speeds_up_and_slows_down(pace):
    session, shown = on_show(RACE), set()
    for move, seconds in enumerate((0.00101, 0.0006, 0.001, 0.0005, 0.0009)):
        pace(seconds)
        shown.add(moved(session, 0.1 * move, 1, "end")[0]["steps"])
    assert len(shown) == 1


def test_one_hold_up_does_not_cut_a_short_run(monkeypatch):
    session = on_show("?surface=bowl&eta=0.05")
    monkeypatch.setattr(streaming, "perf_counter", chain([0], count(0.5, 1e-4)).__next__)
    assert not moved(session, 0, 1, "end")[0]["growing"]


@pytest.mark.parametrize("link", ["?surface=bowl", RACE + "&view=table"])
def test_short_runs_and_views_of_whole_runs_are_dragged_whole(link):
    assert not moved(on_show(link), 0, 1, "end")[0]["growing"]


def test_only_a_moved_start_is_previewed():
    session = on_show(RACE)
    session.change({"eta": 0.0005})
    assert finish(session.preview_of_runs(is_dragged=True)) is None


@pytest.mark.parametrize(("surface", "slot"), [("neural-net", "chart:model"), ("logistic", "chart:fit")])
def test_a_drag_draws_a_model_at_its_last_step_and_at_rest_gets_the_rest(surface, slot):
    def lines(chart):
        return [mark for mark in chart.marks if isinstance(mark, Flipbook)][-1]

    session = on_show(f"?surface={surface}&steps=30")
    parts, rest = moved(session, 0.1, 0.2, "end")
    during = lines(parts[slot])
    at_rest = lines([item for item in rest if isinstance(item, dict) and slot in item][-1][slot])
    assert during.steps.tolist() == [0, parts["steps"]]
    assert at_rest.steps.tolist() == [*range(31)]
    drawn = at_rest.y[parts["steps"]]
    assert during.y[-1][np.isfinite(during.y[-1])] == pytest.approx(drawn[np.isfinite(drawn)])


def test_a_model_can_be_played_while_a_map_is_being_made():
    session = opened("?surface=line-fit&steps=30&stop=budget&view=maps")
    session.cue = "end"
    fit = next(item["chart:fit"] for item in picture_parts(session) if isinstance(item, dict) and "chart:fit" in item)
    assert fit.marks[-1].steps.tolist() == [*range(31)]


def test_a_drag_does_not_wait_to_judge_a_network_nor_call_a_stopped_run_running(pace):
    session = on_show("?surface=neural-net&steps=5")
    pace(0)
    parts, rest = moved(session, 0.1, 0.2, "end")
    assert "still running: 4 steps so far" in parts["html:verdict"]
    finish(rest)
    assert (session.runs[0].steps, session.runs[0].is_finished) == (5, True)
