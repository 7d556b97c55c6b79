"""A teacher's folder, with files as people write and save them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from courses import LESSON, SURFACE

import descentlab
from descentlab.experiment.course import folder
from descentlab.experiment.course.lessons import checked_lesson, lessons, lessons_by_level
from descentlab.experiment.course.surfaces import checked_surface, presets
from descentlab.experiment.course.toml_files import read_table
from descentlab.experiment.storage import FORMAT
from descentlab.locations import LESSONS, SURFACES
from descentlab.problems import BadInput
from descentlab.session.actions.lessons import lesson_after, open_lesson
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session

pytestmark = pytest.mark.usefixtures("forget_folders")


@pytest.fixture
def course(tmp_path):
    (tmp_path / "Soft Bowl.toml").write_text(SURFACE, encoding="utf-8")
    (tmp_path / "week_3.toml").write_text(LESSON, encoding="utf-8")
    return tmp_path


def faults_of(path):
    with pytest.raises(BadInput) as caught:
        folder.use_folder(path)
    return [line.strip() for line in str(caught.value).splitlines()[1:]]


def whole_page(session):
    parts = control_parts(session)
    for more in picture_parts(session):
        parts |= more if isinstance(more, dict) else {}
    return parts


def test_a_folder_adds_its_surface_with_guarantees_and_its_lesson(course):
    folder.use_folder(course)
    folder.use_folder(course)
    assert ([*presets()][-1], [*lessons()][-1]) == ("soft-bowl", "week-3")
    run = descentlab.run(surface="soft-bowl")
    assert (run.outcome, run.recipe.eta, run.bounds[0].name) == ("minimum", 0.1, "PL rate")
    session = Session()
    session.open("?lesson=week-3")
    assert (session.problems, session.experiment.recipe().eta) == ([], 0.25)


def test_files_as_windows_and_macos_leave_them(course):
    (course / "lessons").mkdir()
    (course / "week_3.toml").unlink()
    (course / "lessons" / "Week 3.TOML").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    (course / "._Soft Bowl.toml").write_bytes(b"\0\5\26\7\xff")
    folder.use_folder(course)
    assert lessons()["week-3"].title == "Week 3: η"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"Down."', "“Down.”", "line 8, column 10: This is not valid TOML"),
        ("title", "titel", "titel: There is no such key here. Did you mean title?"),
        ("ask =", "asks =", "step 1, asks: There is no such key here. Did you mean ask?"),
        ("ask =", "Question =", "step 1, Question: There is no such key here. Did you mean ask?"),
        ('"Again."', '"A"\neta = 1', "step 2, eta: There is no such key here. Move it into settings = { … }."),
        ('"Again."', '"A"\npoints = 1', "step 2, points: There is no such key here. Move it into task = { … }."),
        ('"Again."', '"A"\nsteps = 1', "Move it into settings = { … } or task = { … }."),
        ('"Again."', '"A"\ntask = { free = "eta", tol = 1 }', "task, tol: There is no such key here. Move it into the"),
        ("title", "eta = 1\ntitle", "toml, eta: There is no such key here. Move it into [settings]."),
        ("title", 'ask = "A"\ntitle', "toml, ask: There is no such key here. Put a line [[step]] above it."),
        ("eta =", "learning_rate =", "settings, learning_rate: There is no such setting. Did you mean eta?"),
        ("eta =", '"κ" =', "settings, κ: There is no such setting. Did you mean kappa?"),
        ("[[step]]", "[[steps]]", "steps: There is no such key here. Did you mean step?"),
        ('notice = "Again."', "", "step 2, notice: This key is missing."),
        ('"Again."', '" "', "step 2, notice: It is empty."),
        ('"Again."', "7", "step 2, notice: “7” should be text in quotes."),
        ('"Again."', f'"{"a" * 601}"', "step 2, notice: It has 601 characters"),
        ('"Again."', '"A"\ntry = ["B"]', "step 2, try: “[B]” should be text"),
        ('"Again."', '"A"\nlink = "http://localhost:5006/app"', "step 2, link: It holds no settings."),
        ('"Again."', '"A"\n[step.settings]\ntry = "B"', "step 2, settings, try: There is no such setting. Move it"),
        ("eta =", "etta =", "step 1, settings, etta: There is no such setting. Did you mean eta?"),
        ('eta = "1/L"', "eta = -1", "step 1, settings, eta: “-1” is out of range."),
        ('eta = "1/L"', "steps = 200000", "step 1, settings, steps: The page takes at most"),
        ('eta = "1/L"', 'view = "nose"', "step 1, settings, view: There is none called “nose”. Did you mean noise?"),
        ('eta = "1/L"', 'vs = "momentom"', "Did you mean momentum?"),
        ('"soft-bowl"', '"soft-bowel"', "week_3.toml, settings, surface: There is none called"),
        ('notice = "Again."', 'notice = "A"\n' + '[[step]]\nnotice = "B"\n' * 19, "from 1 to 20 steps, not 21"),
        ("title", "#" * 100_000 + "\ntitle", "size: A file may have at most 100,000 bytes."),
        ("title", f"x = {'[' * 5000}\ntitle", "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_lesson_is_named_with_its_line_or_key(course, old, new, said):
    (course / "week_3.toml").write_text(LESSON.replace(old, new), encoding="utf-8")
    assert any(line.startswith("week_3.toml, ") and said in line for line in faults_of(course))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("formula", "fomula", "fomula: There is no such key here. Did you mean formula?"),
        ("2y^2", "2z^2", "formula, column 24:"),
        ("[-3, 3, -3, 3]", "[3, -3, -3, 3]", "window: "),
        ("[-2, 1.5]", "[-2, 1, 0]", "start: "),
        ("[-2, 1.5]", "[nan, 1]", "start: “nan” is not a finite number."),
        ("ln(cosh(x))", "ln(x)", "start: The formula or its slope has no value there."),
        ("[[0, 0]]", "[0, 0]", "minima: Each needs as many numbers as the start"),
        ("[[0, 0]]", "[[0.01, 0]]", "minima 1: The minimum beside (0.01, 0) is at ["),
        ("[[0, 0]]", "[[1, 1]]", "minima 1: f = 2.93 at (1, 1)"),
        ("minima = [[0, 0]]", 'floor = "y"', "floor: f = "),
        ("minima", "tex = 'x'\nminima", "tex: The formula is typeset for you."),
        ("L = 4", "L = 3.99", "facts, L: At "),
        ("L = 4", "L = 0", "facts, L: It should be above 0."),
        ("L = 4", "l = 4", "facts, l: There is no such key here. Did you mean L?"),
        ("mu = 1", "mu = 1.01", "facts, mu: At "),
        ("mu = 1\n", "", "facts, strongly_convex: It needs mu"),
        ("f_star = 0", "f_star = 0.001", "facts, f_star: At (0, 0) f = 0, below"),
        ("f_star = 0", "f_star = -1", "facts, f_star: The lowest value is 0"),
        ("f_star = 0", "f_star = 0\nbounded_gradient = true", "facts, bounded_gradient: The slope goes on growing"),
        ("\nconvex = true", '\nconvex = "yes"', "facts, convex: “yes” should be true or false"),
        ("ln(cosh(x))", "x^4/10^6", "facts, L: "),
        ("ln(cosh(x))", "abs(x)", "facts, L: f is not "),
        ("ln(cosh(x))", "1.5 - 1.5cos(x)", "facts, convex: "),
        ("all = ", "adams = ", "suggest, adams: There is no such key here. Did you mean adam?"),
        ("eta = 0.1", "eta = -1", "suggest, all, eta: "),
        ("eta = 0.1", "clip = 1", "suggest, all, clip: There is no such key here."),
        ("eta = 0.1", "sigma = 1", "suggest, all, sigma: Methods with a line search"),
        ("[facts]", "[dials]\nwidth = 2\n[facts]", "dials, width: There is no such key here."),
        ("[facts]", '[let]\nu = "x +"\n[facts]', "let, u"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_surface_is_named_with_its_key(tmp_path, old, new, said):
    (tmp_path / "soft.toml").write_text(SURFACE.replace(old, new), encoding="utf-8")
    assert any(line.startswith(f"soft.toml, {said}") for line in faults_of(tmp_path))


@pytest.mark.parametrize(
    ("formula", "facts", "more"),
    [
        ("ln(1 + exp(x)) + ln(1 + exp(y))", {"L": 0.25, "convex": True, "f_star": 0, "bounded_gradient": True}, {}),
        ("ln(exp(x) + exp(y))", {"L": 0.5, "convex": True, "bounded_gradient": True}, {}),
        ("sqrt(1 + x^2 + y^2)", {"L": 1, "convex": True, "f_star": 1, "bounded_gradient": True}, {"minima": [[0, 0]]}),
        ("x^2 + 3 sin(x)^2 + y^2", {"L": 8, "mu": "1/32", "f_star": 0}, {"minima": [[0, 0]]}),
        ("abs(x) + abs(y - 1)", {"convex": True, "f_star": 0}, {"minima": [[0, 1]]}),
        ("(x^2 + y^2 - 1)^2", {"f_star": 0}, {"floor": "x^2 + y^2 - 1"}),
        ("10^6 + x^4 + y^4", {"convex": True, "f_star": 1e6}, {"minima": [[0, 0]]}),
        ("exp(x) - 2x + y^2", {"convex": True, "f_star": "2 - 2 ln(2)"}, {"minima": [[0.693147, 0]]}),
        ("1 - exp(-x^2 - y^2)", {"L": 2, "f_star": 0, "bounded_gradient": True}, {}),
        ("exp(x) + y^2", {"convex": True, "f_star": 0}, {}),
        ("(x - y)^4", {"convex": True, "f_star": 0}, {"floor": "x - y"}),
    ],
)
def test_true_facts_are_not_refused(formula, facts, more):
    table = {"title": "True", "formula": formula, "window": [-3, 3, -3, 3], "start": [-2, 1.5], "facts": facts}
    assert checked_surface(table | more, Path("true.toml")).objective().facts.convex == facts.get("convex", False)


@pytest.mark.parametrize(("old", "new"), [("mu = 1", "mu = 0"), ("formula", "fomula"), ("true", "True")])
def test_a_faulty_surface_does_not_blame_the_lessons_that_use_it(course, old, new):
    (course / "Soft Bowl.toml").write_text(SURFACE.replace(old, new), encoding="utf-8")
    assert {line.partition(",")[0] for line in faults_of(course)} == {"Soft Bowl.toml"}
    (course / "week_3.toml").write_text(LESSON.replace("eta =", "etta ="), encoding="utf-8")
    assert [line for line in faults_of(course) if line.startswith("week_3")] == [
        "week_3.toml, step 1, settings, etta: There is no such setting. Did you mean eta?"
    ]


@pytest.mark.parametrize("name", ["Soft Bowl.toml", "week_3.toml"])
@pytest.mark.parametrize(
    ("top", "bottom", "said"),
    [
        ("format = 3\nnew_key = 1\n", "", "The file has format “3”, which needs a newer Descent Lab."),
        ('format = "two"\n', "", "“two” is not a format. Write format = 2."),
        ("", "format = 2\n", "It stands under a heading. Move it to the first line of the file."),
    ],
)
def test_a_format_that_cannot_be_read_is_the_only_fault_named(course, name, top, bottom, said):
    (course / name).write_text(top + (course / name).read_text("utf-8") + bottom, encoding="utf-8")
    assert faults_of(course) == [f"{name}, format: {said}"]


def test_our_files_state_the_current_format():
    assert {read_table(path)["format"] for path in [*LESSONS.glob("*.toml"), *SURFACES.glob("*.toml")]} == {FORMAT}


def test_a_fact_must_hold_at_the_ends_of_a_dial(tmp_path):
    text = (
        SURFACE.replace("2y^2", "L y^2/2").replace("[facts]", "[dials]\nL = 4\n[facts]").replace("mu = 1", "mu = 0.1")
    )
    (tmp_path / "soft.toml").write_text(text, encoding="utf-8")
    assert faults_of(tmp_path)[0].startswith("soft.toml, facts, L, with L = 100: ")


def test_every_faulty_file_is_named_at_once_and_nothing_is_added(course):
    (course / "bowl.toml").write_text(SURFACE, encoding="utf-8")
    (course / "saddle.toml").write_text(LESSON, encoding="utf-8")
    (course / "old.toml").write_bytes('# A\ntitle = "café"'.encode("cp1252"))
    (course / "notepad.toml.txt").write_text(LESSON, encoding="utf-8")
    (course / "a&b.toml").write_text(LESSON, encoding="utf-8")
    assert sorted(line.partition(". ")[0] for line in faults_of(course)) == [
        "a&b.toml, name: The file's name goes into links",
        "bowl.toml, name: There is already a surface called bowl",
        "notepad.toml.txt, name: An editor has added .txt to it",
        "old.toml, line 2: This is not UTF-8 text",
        "saddle.toml, name: There is already a lesson called saddle",
    ]
    assert "soft-bowl" not in presets()
    assert "week-3" not in lessons()
    assert not os.environ[folder.VARIABLE]


@pytest.mark.parametrize(
    ("name", "said"), [("absent", "There is no folder"), ("empty", "“empty” has 0 .toml"), ("a.toml", "is a file")]
)
def test_a_folder_without_files_is_refused(tmp_path, name, said):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.toml").write_text(LESSON, encoding="utf-8")
    with pytest.raises(BadInput, match=said):
        folder.use_folder(tmp_path / name)


def test_the_page_reports_a_faulty_folder_from_the_environment_and_goes_on(course, monkeypatch):
    (course / "week_3.toml").write_text("title = ", encoding="utf-8")
    monkeypatch.setenv(folder.VARIABLE, str(course))
    session = Session()
    session.open("?surface=ellipse")
    assert "week_3.toml" in whole_page(session)["html:problems"]
    assert session.experiment.surface == "ellipse"


def test_a_process_started_from_here_sees_the_folder(course):
    folder.use_folder(course)
    command = [sys.executable, "-m", "descentlab", "run", "?lesson=week-3", "--format", "json"]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (printed["settings"]["surface"], printed["settings"]["eta"]) == ("soft-bowl", 0.25)


def test_markup_in_a_teachers_words_stays_text(course):
    markup = "<img src=x> [a](http://a.test) ![b](//b.test) <http://c.test>"
    for path in course.iterdir():
        text = re.sub(r'(?m)^(title|ask|notice) = ".*"', rf"\1 = '{markup} *so* `<b>` \"'", path.read_text("utf-8"))
        path.write_text(text, encoding="utf-8")
    folder.use_folder(course)
    session = Session()
    open_lesson(session, "week-3", revealed=True)
    parts = whole_page(session)
    html = "".join(part for name, part in parts.items() if name.startswith("html:"))
    assert not re.search(r"<img|<a\b|<http", html)
    assert all(
        "&lt;img src=x&gt; [a](http://a.test)" in parts[f"html:{name}"] for name in ("lesson", "lessons", "surface")
    )
    assert "<em>so</em> <code>&lt;b&gt;</code>" in parts["html:lesson"]


@pytest.mark.parametrize("path", sorted(SURFACES.glob("*.toml")), ids=lambda path: path.stem)
def test_our_surfaces_pass_a_teachers_checks(path):
    table = {key: value for key, value in read_table(path).items() if key != "tex"}
    assert checked_surface(table, path).objective().facts == presets()[path.stem].objective().facts


@pytest.mark.parametrize("path", sorted(LESSONS.glob("*.toml")), ids=lambda path: path.stem)
def test_our_lessons_pass_a_teachers_checks(path):
    assert all(step.ask and (step.try_ or step.task) for step in checked_lesson(read_table(path), path).step)


def test_the_manuals_examples_load(tmp_path):
    manual = (LESSONS.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n# (\S+)\n(.*?)```", manual, re.DOTALL)
    for name, text in examples:
        (tmp_path / name).write_text(text, encoding="utf-8")
    folder.use_folder(tmp_path)
    assert len(examples) == 2
    assert descentlab.compare("?lesson=week-3")[0].outcome == "minimum"


@pytest.mark.parametrize(("title", "name"), [("momentum", "zig-zag"), ("Week 3: η", "week-3")])
def test_a_link_with_a_lessons_title_is_told_its_name(course, title, name):
    folder.use_folder(course)
    (session := Session()).open(f"?lesson={title}")
    assert str(session.problems[0]).endswith(f"Did you mean {name}?")


def test_a_courses_lessons_lead_the_menu_under_their_own_headings(course):
    (course / "copy.toml").write_bytes((LESSONS / "zig-zag.toml").read_bytes())
    (course / "last.toml").write_text(f'level = "Week 9"\norder = 200\n{LESSON}', encoding="utf-8")
    folder.use_folder(course)
    menu = [(level, [lesson.name for lesson in listed]) for level, listed in lessons_by_level().items()]
    assert menu[:2] == [("This course", ["copy", "week-3"]), ("Week 9", ["last"])]
    assert [lesson_after(name) for name in ("copy", "week-3", "last", "problem-set")] == ["week-3", "last", None, None]
