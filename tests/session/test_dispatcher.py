"""The page's Python side, without a browser."""

import asyncio

import pytest

from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts import pictures as parts
from descentlab.session.parts.sliders import slider_for
from descentlab.session.scheduler import spare_time
from descentlab.session.session import Session

LONG = {"surface": "rosenbrock", "method": "exact", "steps": 100_000, "stop": "budget", "vs": ["armijo", "cg", "bfgs"]}


class Browser:
    def __init__(self, link=""):
        self.session = Session()
        self.session.open(link)
        self.messages = []
        self.dispatcher = Dispatcher(self.session, self.messages.append)
        self.messages.append(self.dispatcher.opening())

    def ask(self, do, **arguments):
        self.asked = len(self.messages)
        self.dispatcher.answer({"id": self.asked, "playhead": 0, "actions": [{"do": do, **arguments}]})

    async def answer(self):
        while not (answers := [message for message in self.messages if message.get("answers") == self.asked]):
            await asyncio.sleep(0.001)
        return answers[-1]

    async def finished(self):
        await self.answer()
        while self.messages[-1]["progress"] is not None:
            await asyncio.sleep(0.001)
        return {name: part for message in self.messages for name, part in message.items()}


def in_event_loop(test):
    return lambda: asyncio.run(asyncio.wait_for(test(), 60))


@in_event_loop
async def test_moving_the_start_sends_no_contours_and_no_unchanged_html():
    browser = Browser()
    browser.ask("look")
    await browser.finished()
    before = len(browser.messages)
    browser.ask("change", values={"start": [1, 1]}, cue="play")
    await browser.finished()
    sent = {name for message in browser.messages[before:] for name in message}
    assert {"run", "chart:landscape", "html:start", "cue"} <= sent
    assert not {"background:landscape", "html:surface", "html:method"} & sent


@in_event_loop
async def test_a_long_run_reports_progress_lets_others_in_and_yields_to_a_newer_request():
    busy, other = Browser(), Browser()
    busy.ask("change", values=LONG)
    assert (await busy.answer())["progress"] is not None
    other.ask("change", values={"eta": 1})
    assert (await other.finished())["run"].steps == 1
    assert busy.messages[-1]["progress"] is not None

    busy.ask("change", values={"steps": 7})
    assert (await busy.finished())["run"].steps == 7
    heard = len(busy.messages)
    await asyncio.sleep(0.15)
    assert len(busy.messages) == heard
    assert len(asyncio.all_tasks()) <= 2  # this test, and on some Pythons its time limit


@in_event_loop
async def test_tuning_outlasts_a_pan():
    browser = Browser("?surface=rosenbrock&method=momentum")
    browser.ask("tune")
    await browser.answer()
    browser.ask("look", window=[-1, 1, -1, 1])
    assert (await browser.finished())["run"].steps < 1000


def test_the_page_refuses_more_steps_than_its_limit():
    browser = Browser("?steps=100001&eta=0.5")
    assert "at most 100,000 steps" in browser.messages[0]["html:problems"]
    assert (browser.session.experiment.steps, browser.session.experiment.runs[0].eta) == (500, 0.5)


def test_an_unexpected_error_shows_a_message_and_the_page_goes_on(monkeypatch):
    async def session():
        browser = Browser()
        with monkeypatch.context() as patch:
            patch.setattr(parts, "landscape", lambda scene: 1 / 0)
            browser.ask("change", values={"eta": 0.5})
            assert "went wrong on our side" in (await browser.finished())["html:problems"]
        browser.ask("change", values={"eta": 1})
        shown = await browser.finished()
        assert (shown["run"].steps, shown["html:problems"].strip()) == (1, "")

    asyncio.run(session())


def test_markup_in_a_link_stays_text():
    opening = Browser("?formula=<img src=x>&<b>=1&method=<i>").messages[0]
    html = "".join(part for name, part in opening.items() if name.startswith("html:"))
    assert "&lt;img" in html
    assert not any(tag in opening["html:problems"] + opening["html:surface"] for tag in ("<img", "<b>", "<i>"))


@pytest.mark.parametrize(
    ("link", "marks"),
    [
        ("?surface=ellipse", [1 / 9, 2 / 9]),
        ("?method=momentum&beta=0.5", [1, 3]),
        ("?method=nesterov&beta=0.5", [1, 1.5]),
        ("?surface=rosenbrock", []),
        ("?method=adam", []),
    ],
)
def test_the_eta_slider_marks_what_is_known(link, marks):
    slider = slider_for(Browser(link).session, "eta")
    assert [mark.value for mark in slider.landmarks] == pytest.approx(marks)
    assert all(slider.value_at(slider.position_of(mark.value) + 0.003) == mark.exact for mark in slider.landmarks)


@in_event_loop
async def test_an_answer_that_cannot_be_sent_becomes_a_message():
    browser = Browser()

    def refuse_pictures(parts):
        if "run" in parts:
            raise ValueError("not JSON")
        browser.messages.append(parts)

    browser.dispatcher = Dispatcher(browser.session, refuse_pictures)
    browser.ask("change", values={"eta": 0.5})
    assert "went wrong on our side" in (await browser.finished())["html:problems"]


def test_opening_a_lesson_keeps_the_visitors_table():
    session = Browser("?data=u,v~1,2~2,5~4,7").session
    session.open("?lesson=saddle")
    session.change({"surface": "line-fit"})
    assert session.experiment.loaded.sample.u.tolist() == [1, 2, 4]


def test_advice_is_sought_only_once_a_drag_rests(monkeypatch):
    sought, advise = [], parts.advise
    monkeypatch.setattr(parts, "advise", lambda run: sought.append(tuple(run.path[0])) or advise(run))

    async def drag():
        browser = Browser("surface=rosenbrock&steps=500&stop=budget&theory=true")
        monkeypatch.setattr("descentlab.session.dispatcher._REST_SECONDS", 60)
        for x in (0.1, 0.2, 0.3):
            browser.ask("change", values={"start": [x, 1.5]})
            await browser.answer()
            await asyncio.sleep(0.01)
        monkeypatch.setattr("descentlab.session.dispatcher._REST_SECONDS", 0.01)
        browser.ask("change", values={"start": [0.4, 1.5]})
        await browser.finished()

    in_event_loop(drag)()
    assert sought == [(0.4, 1.5)]


def test_advice_waits_for_spare_time_and_the_verdict_does_not(monkeypatch):
    monkeypatch.setattr("descentlab.session.dispatcher._REST_SECONDS", 0)
    sought, advise = [], parts.advise
    monkeypatch.setattr(parts, "advise", lambda run: sought.append(run.path[0, 0]) or advise(run))

    async def click():
        browser = Browser("surface=rosenbrock&steps=500&stop=budget&theory=true")
        async with spare_time(browser.dispatcher.pace):
            browser.ask("change", values={"start": [0.2, 1.5]})
            while not any("0.8605" in each.get("html:verdict", "") for each in browser.messages):
                await asyncio.sleep(0.001)
            await asyncio.sleep(0.02)
            assert not sought
        await browser.finished()

    in_event_loop(click)()
    assert sought == [0.2]
