from dataclasses import replace

import pytest

from descentlab.experiment.lessons import Lesson, Step, lessons
from descentlab.mathematics.arrays import finish
from descentlab.page.actions.lessons import close_lesson, lesson_back, lesson_forward, open_lesson, reveal
from descentlab.page.parts import picture_parts
from descentlab.page.visit import Visit


def opened(link):
    visit = Visit()
    visit.open(link)
    return visit


def place(visit):
    return visit.viewing.lesson, visit.viewing.part, visit.is_asking


def test_a_link_opens_a_step_with_its_settings():
    visit = opened("?lesson=Step-Size&part=3")
    assert (visit.problems, place(visit), visit.experiment.recipe().eta) == ([], ("step-size", 3, True), 1.9)


def test_a_link_may_lay_settings_over_the_step():
    visit = opened("?lesson=zig-zag&part=2&kappa=50&theme=dark")
    assert (visit.experiment.kappa, len(visit.experiment.runs), visit.viewing.theme) == (50, 2, "dark")


def test_a_copied_address_keeps_changes_even_those_that_switch_something_off():
    visit = opened("?lesson=noise-floor&part=2")
    visit.change({"run": 1, "view": "loss", "vs": [], "eta": 0.3})
    again = opened(visit.link)
    assert (again.link, place(again), len(again.experiment.runs)) == (visit.link, ("noise-floor", 2, True), 1)
    assert not again.is_covered


@pytest.mark.parametrize(
    ("link", "said", "left"),
    [
        ("?lesson=zigzag&eta=0.3", "Did you mean zig-zag?", ("", 1, False)),
        ("?lesson=saddle&part=9&eta=0.3", "parts 1 to 5", ("saddle", 1, True)),
        ("?lesson=saddle&part=first&eta=0.3", "part: ", ("saddle", 1, True)),
    ],
)
def test_a_bad_lesson_or_part_is_reported_and_the_rest_is_kept(link, said, left):
    visit = opened(link)
    assert said in str(*visit.problems)
    assert (place(visit), visit.experiment.recipe().eta) == (left, 0.3)


def test_forward_walks_every_question_and_answer_and_no_question_shows_its_runs():
    visit, met = opened("?lesson=step-size&theme=dark&present=true&hide=more"), []
    while visit.lesson:
        met.append(place(visit))
        assert (visit.problems, visit.viewing.theme, visit.viewing.present, visit.viewing.hide) == (
            [],
            "dark",
            True,
            "more",
        )
        if visit.is_asking:
            assert opened(visit.link).is_covered
            *_, last = (parts for parts in picture_parts(visit) if isinstance(parts, dict))
            assert not any(run.steps for run in visit.runs)
            assert "chart:landscape" not in last  # no view has added its marks
        lesson_forward(visit)
    steps = [(name, part + 1) for name, lesson in lessons().items() for part in range(len(lesson.step))]
    assert met == [(*step, asking) for step in steps for asking in (True, False)]


def test_back_retraces_the_walk_and_stops_at_the_first_question():
    visit, met = opened("?lesson=saddle&part=2"), []
    reveal(visit)
    for _ in range(4):
        lesson_back(visit)
        met.append(place(visit)[1:])
    assert met == [(2, True), (1, False), (1, True), (1, True)]


def test_own_runs_are_never_covered_and_the_answer_brings_back_the_lessons():
    visit = opened("?lesson=step-size")
    visit.change({"window": "-5,5,-5,5"})
    assert visit.is_covered
    visit.change({"eta": 0.4})
    assert finish(visit.scene()).run.steps == 14
    reveal(visit)
    assert (finish(visit.scene()).run.steps, visit.cue) == (135, "play")


def test_closing_keeps_the_experiment():
    visit = opened("?lesson=zig-zag&part=2")
    close_lesson(visit)
    assert "lesson" not in visit.link
    assert [run.steps for run in finish(visit.scene()).runs] == [72, 102]


def test_steps_without_a_question_or_a_cover_or_with_a_link(monkeypatch):
    plain = Step(notice="Look.")
    steps = [
        replace(plain, settings={"hide": "controls", "at": 7}),
        replace(
            plain,
            ask="Why?",
            cover=False,
            link="http://localhost/app?v=1&surface=saddle&lesson=tuning",
            settings={"eta": 0.3},
        ),
    ]
    monkeypatch.setitem(lessons(), "own", Lesson("own", "Own", steps, settings={"surface": "ellipse", "kappa": 4}))
    open_lesson(visit := Visit(), "own")
    assert (visit.is_asking, visit.cue, visit.experiment.kappa, visit.viewing.shows("eta")) == (False, 7, 4, False)
    lesson_forward(visit)
    assert (visit.problems, place(visit), visit.is_covered, visit.viewing.hide) == ([], ("own", 2, True), False, "")
    assert (visit.experiment.surface, visit.experiment.recipe().eta) == ("saddle", 0.3)


def test_an_address_pasted_from_a_revealed_part_still_asks_its_question(monkeypatch):
    source = opened("?lesson=saddle")
    reveal(source)
    monkeypatch.setitem(lessons(), "own", Lesson("own", "Own", [Step(notice="So.", ask="Why?", link=source.link)]))
    assert (opened(source.link).is_asking, opened("?lesson=own").is_asking) == (False, True)
