import re

import pytest

from descentlab.experiment.course.lessons import Lesson, lessons
from descentlab.session.actions.lessons import close_lesson, lesson_back, lesson_forward, open_lesson, reveal
from descentlab.session.parts.lessons import lesson_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish


def opened(link):
    session = Session()
    session.open(link)
    return session


def place(session):
    return session.viewing.lesson, session.viewing.part, session.is_asking


def test_a_link_opens_a_step_with_its_settings():
    session = opened("?lesson=Step-Size&part=3")
    assert (session.problems, place(session), session.experiment.recipe().eta) == ([], ("step-size", 3, True), 1.9)


def test_a_link_may_lay_settings_over_the_step():
    session = opened("?lesson=zig-zag&part=2&kappa=50&theme=dark")
    assert (session.experiment.kappa, len(session.experiment.runs), session.viewing.theme) == (50, 2, "dark")


def test_a_copied_address_keeps_changes_even_those_that_switch_something_off():
    session = opened("?lesson=noise-floor&part=2")
    session.change({"run": 1, "view": "loss", "vs": [], "eta": 0.3})
    again = opened(session.link)
    assert (again.link, place(again), len(again.experiment.runs)) == (session.link, ("noise-floor", 2, True), 1)
    assert not again.is_covered


@pytest.mark.parametrize(
    ("link", "said", "left"),
    [
        ("?lesson=zigzag&eta=0.3", "Did you mean zig-zag?", ("", 1, False)),
        ("?lesson=saddle&part=9&eta=0.3", "parts 1 to 6", ("saddle", 1, True)),
        ("?lesson=saddle&part=first&eta=0.3", "part: ", ("saddle", 1, True)),
    ],
)
def test_a_bad_lesson_or_part_is_reported_and_the_rest_is_kept(link, said, left):
    session = opened(link)
    assert said in str(*session.problems)
    assert (place(session), session.experiment.recipe().eta) == (left, 0.3)


def test_forward_walks_every_question_and_answer_and_no_question_shows_its_runs():
    session, met = opened("?lesson=gradient-step&theme=dark&present=true&hide=more"), []
    while session.lesson:
        met.append(place(session))
        assert (session.problems, session.viewing.theme, session.viewing.present, session.viewing.hide) == (
            [],
            "dark",
            True,
            "surface more" if session.assignment and session.assignment.viewing.hide else "more",
        )
        if session.is_asking:
            assert opened(session.link).is_covered
            *_, last = (parts for parts in picture_parts(session) if isinstance(parts, dict))
            assert not any(run.steps for run in session.runs)
            assert "chart:landscape" not in last  # no view has added its marks
        lesson_forward(session)
    steps = [(name, part + 1) for name, lesson in lessons().items() for part in range(len(lesson.step))]
    stops = {step: (False,) if step[1] in lessons()[step[0]].parts_with_tasks else (True, False) for step in steps}
    assert met == [(*step, asking) for step in steps for asking in stops[step]]


def test_the_menu_is_grouped_by_level_and_next_lesson_follows_it(monkeypatch):
    for name, level in {"plain": "", "joins": " intermediate", "weekly": "Week <3>"}.items():
        monkeypatch.setitem(lessons(), name, Lesson(name=name, title=name, level=level, step=[{"notice": "So."}]))
    shown = re.findall(r"<(?:h2|b)>(.*?)<", lesson_parts(Session())["html:lessons"])
    assert shown[shown.index("Stopping rules") :][:3] == ["Stopping rules", "joins", "Training models"]
    assert shown[-4:] == ["More lessons", "plain", "Week &lt;3&gt;", "weekly"]
    lesson_forward(session := opened("?lesson=joins"))
    assert session.lesson.title == shown[shown.index("Training models") + 1]


@pytest.mark.parametrize("switch", ["relief", "wide"])
def test_3d_and_enlarging_stay_on_until_a_part_says_otherwise(monkeypatch, switch):
    steps = [{"notice": "So."}, {"ask": "Why?", "notice": "So."}, {"notice": "So.", "settings": {switch: False}}]
    monkeypatch.setitem(lessons(), "own", Lesson(name="own", title="Own", step=steps))
    session, met = opened("?lesson=own"), []
    session.change({switch: True})
    for move in (lesson_forward, lesson_back, lesson_forward, lesson_forward, lesson_forward):
        move(session)
        met.append((session.viewing.part, getattr(session.viewing, switch)))
    assert met == [(2, True), (1, True), (2, True), (2, True), (3, False)]


def test_a_pasted_link_does_not_bring_its_authors_theme_or_present_mode(monkeypatch):
    step = {"notice": "So.", "link": "?v=2&surface=saddle&theme=dark&present=true&relief=true"}
    monkeypatch.setitem(lessons(), "own", Lesson(name="own", title="Own", step=[step]))
    viewing = opened("?lesson=own").viewing
    assert (viewing.theme, viewing.present, viewing.relief) == ("light", False, True)


def test_back_retraces_the_walk_and_stops_at_the_first_question():
    session, met = opened("?lesson=saddle&part=2"), []
    reveal(session)
    for _ in range(4):
        lesson_back(session)
        met.append(place(session)[1:])
    assert met == [(2, True), (1, False), (1, True), (1, True)]


def test_own_runs_are_never_covered_and_the_answer_brings_back_the_lessons():
    session = opened("?lesson=step-size")
    session.change({"window": "-5,5,-5,5"})
    assert session.is_covered
    session.change({"eta": 0.4})
    assert finish(session.scene()).run.steps == 14
    reveal(session)
    assert (finish(session.scene()).run.steps, session.cue) == (135, "play")


def test_closing_keeps_the_experiment():
    session = opened("?lesson=zig-zag&part=2")
    close_lesson(session)
    assert "lesson" not in session.link
    assert [run.steps for run in finish(session.scene()).runs] == [72, 102]


def test_steps_without_a_question_or_a_cover_or_with_a_link(monkeypatch):
    steps = [
        {"notice": "Look.", "settings": {"hide": "controls", "at": 7}},
        {
            "notice": "Look.",
            "ask": "Why?",
            "cover": False,
            "link": "http://localhost/app?v=1&surface=saddle&lesson=tuning",
            "settings": {"eta": 0.3},
        },
    ]
    monkeypatch.setitem(
        lessons(), "own", Lesson(name="own", title="Own", step=steps, settings={"surface": "ellipse", "kappa": 4})
    )
    open_lesson(session := Session(), "own")
    assert (session.is_asking, session.cue, session.experiment.kappa, session.viewing.shows("eta")) == (
        False,
        7,
        4,
        False,
    )
    lesson_forward(session)
    assert (session.problems, place(session), session.is_covered, session.viewing.hide) == (
        [],
        ("own", 2, True),
        False,
        "",
    )
    assert (session.experiment.surface, session.experiment.recipe().eta) == ("saddle", 0.3)


def test_an_address_pasted_from_a_revealed_part_still_asks_its_question(monkeypatch):
    source = opened("?lesson=saddle")
    reveal(source)
    step = {"notice": "So.", "ask": "Why?", "link": source.link}
    monkeypatch.setitem(lessons(), "own", Lesson(name="own", title="Own", step=[step]))
    assert (opened(source.link).is_asking, opened("?lesson=own").is_asking) == (False, True)
