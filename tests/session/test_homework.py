"""A task on the page: what stays fixed, what is put away, and what is kept of a student's answers."""

import json
import random
import re
import subprocess
import sys
from html import unescape

import pytest
from courses import add_lesson, one_task
from sessions import opened

import descentlab
from descentlab.experiment.homework.marking import Marking
from descentlab.experiment.homework.submissions import Submission
from descentlab.experiment.storage.links import read_link
from descentlab.problems import BadInput, collecting
from descentlab.session.actions.registry import perform
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish

EDGE = "?lesson=sheet-2&part=2&student=s17"


@pytest.fixture(autouse=True)
def lesson(monkeypatch):
    return add_lesson(monkeypatch)


def act(session, do, **arguments):
    perform(session, {"do": do, **arguments})
    session.record()
    return session


def page(session):
    parts = control_parts(session)
    for more in picture_parts(session):
        parts |= more if isinstance(more, dict) else {}
    return parts


def html(session):
    return " ".join(part for name, part in page(session).items() if name.startswith("html:"))


def answer(session, **values):
    return page(act(session, "change", values=values, typed=True))


def restored(session, saved=None):
    state = page(session)["homework"]
    return act(session, "restore_answers", owner=state["owner"], lesson=state["lesson"], saved=saved or {})


def handed_in(session):
    return [(each["part"], each["eta"]) for each, _ in map(read_link, page(session)["homework"]["links"])]


def test_the_page_says_at_once_how_far_off_and_keeps_the_notice_until_the_goal_is_met():
    session = opened("?lesson=sheet-2")
    assert "135 steps (95 too many)" in page(session)["html:task"]
    assert "Longer steps help" not in html(session)
    shown = answer(session, eta="0.2")["html:task"]
    assert "Goal met" in shown
    assert "Longer steps help" in shown


def test_a_link_gives_only_the_free_settings_and_holds_no_others():
    (session := Session()).open(f"{EDGE}&eta=0.2&tol=1&L=1&surface=bowl&vs=adam&theory=true&view=maps&revealed=true")
    assert {problem.setting for problem in session.problems} == {"tol", "L", "surface", "vs", "theory", "view"}
    assert session.experiment.stated() == opened(EDGE).experiment.stated() | {"eta": "0.2"}
    assert session.link == "?v=2&lesson=sheet-2&part=2&student=s17&eta=0.2&theory=false"


def test_python_replays_a_students_link_on_their_variant():
    assert float(opened(EDGE).assignment.drawn["L"]) == descentlab.run(f"{EDGE}&eta=0.2").objective.facts.L


def test_no_sequence_of_actions_changes_what_is_fixed_or_shows_what_is_put_away():
    moves = [
        *({"do": name} for name in ("undo", "redo", "undo", "tune", "add_run", "go_on", "new_draw", "type_formula")),
        *({"do": name} for name in ("continue_here", "reveal", "lesson_back", "show_runs", "usual_start")),
        *({"do": "cycle", "name": name} for name in ("surface", "method", "run")),
        {"do": "cycle", "name": "theory", "among": [False, True]},
        {"do": "cycle", "name": "view", "among": ["loss", "maps", "holds"]},
        {"do": "open_lesson", "name": "sheet-2", "part": 2, "revealed": True},
        {"do": "open_link", "link": "?surface=saddle&theory=true&view=maps"},
        {"do": "open_link", "link": f"{EDGE}&steps=3"},
        {"do": "open_link", "link": "?lesson=sheet-2&part=2&student=other"},
        {"do": "place_start", "x": 1, "y": 1},
        {"do": "nudge_eta", "by": 1},
        {"do": "export", "kind": "json"},
        *({"do": "slide", "name": name, "position": 0.3} for name in ("eta", "beta", "L")),
        *({"do": "change", "values": each} for each in ({"TOL": 1}, {"vs": ["adam"]}, {"eta": "2/L"}, {"eta": 0.3})),
        *({"do": "change", "values": {"student": name}} for name in ("s17", "third")),
    ]
    session, draws, seen = opened(EDGE), random.Random(0), 0
    for move in draws.choices(moves, k=300):
        if session.assignment or move["do"] in ("undo", "redo", "open_link", "open_lesson"):
            with collecting([]):
                assert not perform(session, move)
            session.record()
        if session.assignment:
            seen += 1
            stated, fresh = (each.stated() for each in (session.experiment, session.assignment.experiment({})))
            assert stated | {"eta": "", "window": ""} == fresh | {"eta": "", "window": ""}
            assert (session.viewing.theory, session.viewing.view, "L" in stated["eta"]) == (False, "loss", False)
    assert seen > 150


def test_what_would_give_the_answer_away_is_not_in_the_page():
    session = opened(f"{EDGE}&eta=1")
    shown = html(session)
    assert "diverges" in page(session)["html:verdict"]
    for aid in (
        "landmarks",
        "unstable",
        "Tune",
        ">Maps<",
        "is too large, so",
        "theory-switch",
        "data-export",
        "Curvature L",
    ):
        assert aid not in shown
    assert "keeps back" in answer(session, eta="2/L")["html:problems"]
    assert "one number" in answer(session, eta="1/(k+1)")["html:problems"]


def test_the_formula_is_put_away_where_a_number_is_to_be_found(monkeypatch):
    for allowed in ("", '"shape"'):
        task = f'free = ["eta"], find = "2/L", allow = [{allowed}]'
        add_lesson(monkeypatch, one_task(task, 'formula = "3.71x^2", eta = 0.01, start = [2]'))
        session = opened("?lesson=sheet-2&present=true")
        assert ("3.71" in html(session)) == bool(allowed)
    assert "3.71" not in html(act(act(session, "close_lesson"), "type_formula"))


def test_a_task_hides_parts_besides_the_visitors(monkeypatch):
    add_lesson(monkeypatch, one_task('free = ["eta"], steps = 9', 'hide = "verdict"') + '[[step]]\nnotice = "So."')
    session = act(opened("?lesson=sheet-2"), "change", values={"hide": "corner"})
    assert session.viewing.hide == "verdict corner"
    assert act(session, "lesson_forward").viewing.hide == "corner"


def test_the_sliders_ends_do_not_tell_l():
    ends = [act(opened(EDGE), "slide", name="eta", position=end).experiment.recipe().eta for end in (0, 1)]
    assert all(f"{end:e}".startswith("1.000") for end in ends)


def test_closing_a_task_takes_its_variant_away():
    session = act(opened(EDGE), "close_lesson")
    assert (session.experiment.surface, "student" in session.link) == ("bowl", False)


@pytest.mark.parametrize(
    ("aid", "shown"),
    [
        ("marks", "landmarks"),
        ("tune", ">Tune<"),
        ("maps", ">Maps<"),
        ("cause", "is too large, so"),
        ("theory", "What holds here"),
        ("shape", "κ\u00a0=\u00a025"),
        ("exports", "data-export"),
    ],
)
def test_a_teacher_may_allow_each_aid(monkeypatch, aid, shown):
    for allowed in ("", f'"{aid}"'):
        add_lesson(monkeypatch, one_task(f'free = ["eta"], steps = 80, allow = [{allowed}]', 'surface = "ellipse"'))
        assert (shown in html(opened("?lesson=sheet-2&eta=1"))) == bool(allowed)


def test_allowed_aids_work(monkeypatch):
    add_lesson(monkeypatch, one_task('free = ["eta"], steps = 1, allow = ["tune", "maps", "expressions"]'))
    session = opened("?lesson=sheet-2&eta=1/L")
    assert "Goal met" in page(session)["html:task"]
    answer(session, eta=0.1)
    finish(perform(session, {"do": "tune"}))
    assert session.experiment.recipe().eta == pytest.approx(1, abs=0.01)
    assert (act(session, "change", values={"view": "maps"}).viewing.view, session.viewing.theory) == ("maps", False)
    with pytest.raises(BadInput, match="put away"):
        act(session, "add_run")


def test_a_variant_waits_for_a_name_and_then_shows_its_numbers():
    session = opened("?lesson=sheet-2&part=2")
    assert "Type your name" in html(session)
    assert "data-slide" not in html(session)
    assert "κ\u00a0=\u00a0?," in html(session)
    shown = answer(session, student="S17")
    assert f"κ\u00a0=\u00a0{opened(EDGE).assignment.drawn['kappa']}," in shown["html:lesson"]


def test_a_met_answer_outlasts_later_tries_and_a_reload():
    session = restored(opened("?lesson=sheet-2&student=s17"))
    answer(session, eta=0.2)
    assert "is kept: η\u00a0=\u00a00.2" in answer(session, eta=3)["html:task"]
    answer(act(session, "lesson_forward"), eta=0.5)
    assert handed_in(session) == [("1", "0.2"), ("2", "0.5")]
    again = restored(opened("?lesson=sheet-2&student=S17"), page(session)["homework"]["saved"])
    assert (again.experiment.recipe().eta, handed_in(again)) == (3, handed_in(session))
    assert "1 of 2 tasks met" in page(again)["html:task"]


def test_an_answer_counts_even_if_the_student_moves_on_before_it_is_judged():
    session = act(act(opened("?lesson=sheet-2&student=s17"), "change", values={"eta": 0.2}), "lesson_forward")
    assert "1 of 2 tasks met" in page(session)["html:task"]


@pytest.mark.parametrize("stored", ["", "7", "[1, 2]", '[{"eta": "2/L"}, null]', '[{"eta": "3"}, {"eta": "3"}]'])
def test_what_the_browser_stored_is_not_believed(stored):
    assert "0 of 2 tasks met" in page(restored(opened("?lesson=sheet-2"), {"sheet-2/1": stored}))["html:task"]


def test_students_and_courses_are_kept_apart_and_answers_can_be_cleared(lesson):
    session = opened("?lesson=sheet-2")
    answer(session, eta=0.2)
    first = answer(session, student="s17")["homework"]["owner"]
    assert handed_in(session) == [("1", "0.2")]
    assert answer(session, student="s18")["homework"]["owner"] != first
    assert (handed_in(session), session.experiment.recipe().eta) == ([], 0.05)
    answer(session, student="s17")
    assert first in page(act(act(session, "clear_answers"), "undo"))["forgottenAnswers"]
    assert (session.viewing.student, session.experiment.recipe().eta) == ("", 0.05)
    assert answer(session, student="s17")["homework"]["links"] == []
    lesson.course = "another"
    assert page(session)["homework"]["owner"] != first


def test_a_first_click_imports_none_of_it():
    script = """
import sys
from descentlab.session.dispatcher import Dispatcher, Session
Dispatcher(Session(), print).opening()
print(*sorted(name for name in sys.modules if "homework" in name or "answers" in name))"""
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert imported.split() == ["descentlab.experiment.homework", "descentlab.experiment.homework.exercise"]


@pytest.mark.parametrize(
    ("settings", "task", "values"),
    [
        (
            'surface = "line-fit", data = "penguins", eta = "1/L"',
            'free = ["standardize"], steps = 3',
            {"standardize": True},
        ),
        ('surface = "spectrum", dim = 30, steps = 40', 'free = ["start"], loss = 1e-9', {"start": [0] * 30}),
        ('surface = "ellipse", eta = 0.1', 'free = ["kappa", "stop"], steps = 9', {"kappa": 1, "stop": "gap"}),
        (
            'surface = "neural-net", method = "adam", eta = 1e-6, steps = 60',
            'free = ["eta", "hidden", "schedule"], loss = 0.5, vary = { seed = [1, 999] }',
            {"eta": 0.05, "hidden": "8", "schedule": "cosine"},
        ),
    ],
)
def test_any_surface_and_kind_of_setting_can_make_a_task(monkeypatch, settings, task, values):
    lesson = add_lesson(monkeypatch, one_task(task, settings))
    session = opened("?lesson=sheet-2&student=s17")
    assert "Not yet" in page(session)["html:task"]
    assert all(f'data-setting="{name}"' in html(session) for name in values.keys() - {"start"})
    parts = answer(session, **values)
    assert "Goal met" in parts["html:task"]
    assert opened(session.link).experiment.recipes() == session.experiment.recipes()
    (marking := Marking({lesson.name: lesson})).read([Submission("a.txt", *parts["homework"]["links"])])
    finish(marking.mark())
    assert (marking.as_csv().split()[-1], marking.problems) == ("s17,1,1", [])


def test_the_curvature_is_not_charted_unless_the_teacher_shows_it(monkeypatch):
    (session := Session()).open(f"{EDGE}&quantity=sharpness")
    assert (session.viewing.quantity, session.problems[0].setting) == ("gap", "quantity")
    for more, allow, is_offered in (("", "", False), ("", '"theory"', True), (', quantity = "sharpness"', "", True)):
        task = f'free = ["eta"], find = "2/L", allow = [{allow}]'
        add_lesson(monkeypatch, one_task(task, f'surface = "spectrum", dim = 5, eta = 0.01, steps = 9{more}'))
        assert ('value="sharpness"' in html(opened("?lesson=sheet-2"))) == is_offered


@pytest.mark.parametrize("surface", ["neural-net", "spectrum", "curve-fit", "line-fit", "logistic", "parabola"])
def test_every_button_that_a_task_shows_works(monkeypatch, surface):
    add_lesson(monkeypatch, one_task('free = ["eta", "start"], loss = -1', f'surface = "{surface}", steps = 5'))
    address = "?lesson=sheet-2&student=s17&stop_marks=true"
    for asked in {*re.findall(r"data-action=(['\"])(.*?)\1", html(opened(address)))}:
        perform(session := opened(address), json.loads(unescape(asked[1])))
        assert not session.problems, asked


def test_a_goal_that_is_met_with_no_change_is_handed_in(monkeypatch):
    add_lesson(monkeypatch, one_task('free = ["eta"], steps = 400'))
    assert handed_in(opened("?lesson=sheet-2&student=s17")) == [("1", "0.05")]


def test_answers_under_a_mistyped_name_can_be_brought_along_and_are_judged_again():
    session = opened("?lesson=sheet-2&student=s71")
    answer(session, eta=0.2)
    answer(act(session, "open_lesson", name="sheet-2", part=2), eta=session.assignment.targets["eta"])
    parts = answer(session, student="s17")
    assert "0 of 2" in parts["html:task"]
    assert "Use those of s71" in parts["html:student"]
    parts = page(act(session, "bring_answers"))
    assert "1 of 2" in parts["html:task"]  # the second has other numbers now
    assert "s71" not in parts["html:student"]
    assert "part=1&student=s17&eta=0.2" in parts["homework"]["links"][0]


def test_homework_ends_with_handing_in():
    strip = page(opened(EDGE))["html:lesson"]
    assert 'popovertarget="hand-in"' in strip
    assert "lesson_forward" not in strip


def test_the_component_refuses_what_a_task_fixes():
    lab = descentlab.show(f"{EDGE}&eta=0.1")
    with pytest.raises(BadInput, match="This task fixes it"):
        lab.tol = 0.5
    lab.eta = 0.05
    assert (lab.tol, lab.result.recipe.eta) == (1e-6, 0.05)
