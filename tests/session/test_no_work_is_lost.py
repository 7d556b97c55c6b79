"""Undo, refused text, Tune and a lesson's place, through the requests that a browser makes."""

import asyncio
import json
from base64 import b64encode
from functools import wraps

import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.storage.links import read_link
from descentlab.experiment.storage.saved import write_saved
from descentlab.session import history
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts.fields import Field
from descentlab.session.session import Session

BOX = "?formula=xy+64/x+64/y&window=0,10,0,10&start=8,2"


class Page:
    def __init__(self, link="", session=None):
        self.session, self.parts = session or Session(), {}
        if not session:
            self.session.open(link)
        self.dispatcher = Dispatcher(self.session, self.parts.update)
        self.parts.update(self.dispatcher.opening())

    def send(self, do, playhead=0, **arguments):
        self.request = {"id": self.parts.get("answers", 0) + 1, "playhead": playhead}
        self.dispatcher.answer(self.request | {"actions": [{"do": do, **arguments}]})

    async def do(self, do, **arguments):
        """The link, once all the work is done."""
        self.send(do, **arguments)
        parts = self.parts
        while parts.get("answers") != self.request["id"] or parts["progress"] is not None or parts["waiting"]:
            await asyncio.sleep(0.001)
        return parts["link"]

    async def set(self, typed=False, **values):
        return await self.do("change", values=values, typed=typed)

    async def upload(self, text):
        await self.do("upload_piece", offset=0, piece=b64encode(text.encode()).decode())
        return await self.do("upload", title="mine.csv", size=len(text), ticket=1)

    def draft(self, name):
        return (draft := Field(self.session, name).draft) and draft.text


def in_event_loop(test):
    return wraps(test)(lambda **arguments: asyncio.run(asyncio.wait_for(test(**arguments), 60)))


def table(rows, shift=0):
    return "u,v,w\n" + "".join(f"{n % 11},{n * n % 7 + shift},{n % 5}\n" for n in range(rows))


@in_event_loop
async def test_every_kind_of_change_is_undone_and_redone():
    page, saved = Page(), json.dumps(write_saved(Experiment.of({"surface": "saddle", "eta": 0.11})))
    seen = [(page.session.link, page.session.experiment.objective)]
    for act in (
        lambda: page.set(start=[1, 2]),
        lambda: page.do("slide", name="eta", position=0.2),
        lambda: page.do("add_run"),
        lambda: page.do("tune"),
        lambda: page.do("remove_run", index=0),
        lambda: page.set(surface="ellipse"),
        lambda: page.set(typed=True, window="-1,1,-1,1"),
        lambda: page.do("type_formula"),
        lambda: page.upload(table(30)),
        lambda: page.do("pick_columns", feature="w", target="u"),
        lambda: page.upload(table(30, shift=1)),
        lambda: page.do("open_lesson", name="noise-floor", part=2),
        lambda: page.do("close_lesson"),
        lambda: page.upload(saved),
    ):
        seen.append((await act(), page.session.experiment.objective))
        assert (page.session.problems, page.parts["history"]) == ([], {"undo": True, "redo": False})
    assert [(await page.do("undo"), page.session.experiment.objective) for _ in seen[1:]] == seen[-2::-1]
    assert (page.parts["history"], await page.do("undo")) == ({"undo": False, "redo": True}, seen[0][0])
    assert [(await page.do("redo"), page.session.experiment.objective) for _ in seen[1:]] == seen[1:]


@given(
    st.lists(
        st.sampled_from(
            [
                *({"surface": name} for name in ("bowl", "ellipse", "line-fit")),
                *({"formula": text} for text in ("x^4+y^2", "x^4+y^4", "x^^")),
                *({"method": name} for name in ("sgd", "armijo")),
                *({"eta": 0.01}, {"eta": -1}, {"start": "1,1"}, {"standardize": True}, {"vs": "adam"}, {"kappa": 4}),
                "undo",
                "redo",
            ]
        ),
        max_size=14,
    )
)
def test_any_walk_agrees_with_a_plain_list_of_links(moves):
    session = Session()
    session.record()
    links, place = [session.link], 0
    for move in moves:
        if isinstance(move, dict):
            session.change(move)
            session.record()
            if session.link != links[place]:
                links, place = [*links[: place + 1], session.link], place + 1
        elif change := getattr(session.history, move)():
            session.apply(change)
            place += 1 if move == "redo" else -1
        assert (session.link, len(session.history.done), len(session.history.undone)) == (
            links[place],
            place,
            len(links) - 1 - place,
        )


@in_event_loop
async def test_a_gesture_is_one_change():
    page = Page()
    for gesture, xs in (("a", (1, 2, 3)), ("b", (4, 5)), ("there and back", (6, 5))):
        for x in xs:
            await page.do("change", values={"start": [x, 0]}, gesture=gesture)
            await page.do("look")
    assert [read_link(await page.do("undo"))[0]["start"] for _ in range(2)] == ["3,0", "-2,1.8"]


@in_event_loop
async def test_undo_leaves_the_way_of_looking_alone_but_selects_the_run_that_it_changes():
    page = Page("?vs=momentum")
    await page.set(eta=0.5)
    await page.set(theme="dark", view="table", run=2)
    await page.do("look", window=[0, 1, 0, 1])
    settings, _ = read_link(await page.do("undo"))
    assert settings.items() >= {"eta": "0.2", "theme": "dark", "view": "table", "window": "0,1,0,1"}.items()
    assert page.session.selected == 0
    await page.do("look", window=[0, 2, 0, 2])
    assert page.parts["history"] == {"undo": False, "redo": True}


@in_event_loop
async def test_opening_the_address_is_no_change():
    page = Page()
    await page.do("open_link", link="?surface=saddle", stay=True)
    assert "saddle" in await page.do("undo")


@in_event_loop
async def test_an_undone_upload_stays_in_the_menu():
    page = Page("?surface=line-fit")
    await page.upload(table(30))
    assert "study-hours" in await page.do("undo")
    await page.do("fit_own")
    assert page.session.experiment.objective.rows == 30


@in_event_loop
async def test_history_is_bounded_in_length_and_in_the_tables_that_it_holds(monkeypatch):
    page = Page()
    for seed in range(1, history.MOST_CHANGES + 21):
        page.session.change({"seed": seed})
        page.session.record()
    assert len(page.session.history.done) == history.MOST_CHANGES
    monkeypatch.setattr(history, "MOST_BYTES", 150_000)
    for shift in range(5):
        await page.upload(table(1000, shift))  # 56 kB each
    assert len(page.session.history.done) == 2


@in_event_loop
async def test_undo_works_in_a_notebook_with_a_rule_of_ones_own():
    def halves(f, x, etas):
        for eta in etas:
            x = x - eta * f.grad(x) / 2
            yield x

    page = Page(session=descentlab.show(method=halves).dispatcher.session)
    await page.set(method="adam")
    await page.do("undo")
    assert page.session.runs[0].recipe.method.name == "halves"


@pytest.mark.parametrize(
    ("name", "typo"), [("formula", "x^2 + sinn(y)"), ("eta", "2/(L+"), ("window", "0,10,0"), ("steps", "1e9")]
)
@in_event_loop
async def test_refused_text_outlasts_its_message_and_other_changes(name, typo):
    page = Page(BOX)
    await page.set(typed=True, **{name: typo})
    await page.do("dismiss")
    await page.set(start=[3, 3])
    await page.do("add_run")
    await page.set(run=1)
    assert not page.session.problems
    assert f'value="{typo}" aria-invalid' in "".join(v for k, v in page.parts.items() if k.startswith("html:"))
    await page.do("discard_draft", name=name)
    assert "aria-invalid" not in "".join(v for k, v in page.parts.items() if k.startswith("html:"))


@in_event_loop
async def test_refused_text_stays_with_its_run_and_gives_way_to_a_new_value():
    page = Page("?lesson=zig-zag&part=2")
    await page.set(run=1)
    await page.set(typed=True, eta="oops")
    await page.set(run=2)
    assert page.draft("eta") is None
    await page.set(run=1)
    assert page.draft("eta") == "oops"
    await page.do("tune")
    assert page.draft("eta") is None
    await page.set(typed=True, start=["1", "oops"])
    assert page.draft("start") == ["1", "oops"]
    await page.do("open_lesson", name="zig-zag", part=3)
    assert page.draft("start") is None


@in_event_loop
async def test_a_formula_and_its_typo_outlast_another_surface_and_a_lesson():
    page = Page(BOX)
    link = await page.set(typed=True, eta="0.3", theory=True)
    await page.set(typed=True, formula="xy + 64/x + 64/")
    await page.set(surface="saddle")
    assert "set-formula" not in page.parts["html:surface"].replace('data-focus="set-formula"', "")
    await page.do("open_lesson", name="step-size")
    await page.do("close_lesson")
    assert (await page.do("type_formula"), page.draft("formula")) == (link, "xy + 64/x + 64/")


@in_event_loop
async def test_the_slider_and_restore_view_follow_a_formulas_own_window():
    page = Page(BOX)
    slider = Field(page.session, "eta").slider
    assert slider.low < 0.3 < slider.high
    await page.do("look", window=[100, 101, 100, 101])
    assert Field(page.session, "eta").slider == slider
    assert "window=0,10,0,10" in await page.do("restore_view")


@in_event_loop
async def test_tuning_outlasts_picking_a_run_which_shows_at_once():
    link = "?surface=rosenbrock&vs=momentum"
    page = Page(link)
    page.send("tune")
    page.send("change", values={"run": 2})
    while "run" not in page.parts or page.parts["run"].recipe.method.name != "momentum":
        await asyncio.sleep(0)
    assert not page.session.history.done
    await page.do("look")
    assert page.session.experiment.recipes() == descentlab.compare(link, tune=True).experiment.recipes()
    assert "notice" not in page.parts


@in_event_loop
async def test_a_change_stops_tuning_and_says_so():
    page = Page("?surface=rosenbrock")
    page.send("tune")
    assert "eta=0.0005" in await page.set(eta=0.0005)
    assert "Tune has stopped" in page.parts["notice"]


@in_event_loop
async def test_a_revealed_part_reopens_revealed_at_its_step():
    page = Page("?lesson=zig-zag&part=2")
    assert "at=" not in await page.do("look", playhead=3)
    await page.do("reveal")
    again = Page(await page.do("look", playhead=17))
    assert (again.session.is_asking, again.session.playhead, again.session.link) == (False, 17, page.session.link)
    assert not read_link(await page.do("close_lesson", playhead=17))[0].keys() & {"at", "revealed"}


@in_event_loop
async def test_continuing_from_a_runaway_is_refused_in_plain_words():
    page = Page("?eta=5")
    await page.do("look")
    assert "start=-2,1.8" in await page.do("continue_here", playhead=150, cue=0)
    assert "too far out at this step" in page.parts["html:problems"]
