import csv
import io
import sys

import pytest
from courses import SHEET, write_course

from descentlab.experiment.course.lessons import lessons
from descentlab.experiment.homework.variants import variant
from descentlab.hosts.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, forget_folders):
    """Runs it in this process, in a folder with a course and an empty `in`. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path / "course")
    (tmp_path / "in").mkdir()

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["descent-lab", *arguments])
        try:
            main()
        except SystemExit as stopped:
            return stopped.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


def link(student, eta, part=1, more=""):
    return f"https://example.org/?lesson=sheet-2&part={part}&student={student}&eta={eta}{more}\n"


def edge(student):
    return 2 / float(variant({"L": [3, 30]}, "sheet-2", 2, student)["L"])


@pytest.fixture
def marks(command, tmp_path):
    def of(files, *options):
        for name, text in files.items():
            (tmp_path / "in" / name).write_text(text, encoding="utf-8")
        status, _, errors = command("check", "course", "in", "--output", "marks.csv", *options)
        assert status == 0, errors
        header, *rows = csv.reader(io.StringIO((tmp_path / "marks.csv").read_text(encoding="utf-8-sig")))
        assert header == ["student", "sheet-2 part 1", "sheet-2 part 2", "total"]
        return {name: " ".join(points) for name, *points in rows}, errors

    return of


def test_each_answer_is_replayed_on_its_students_own_variant(marks):
    files = {"a.txt": link("a", 0.2) + link("A", edge("a"), 2), "b.txt": link("b", 0.1) + link("b", edge("a"), 2)}
    assert marks(files) == ({"a": "3 2 5", "b": "0 0 0"}, "")


@pytest.mark.parametrize(
    "more", ["&tol=0.9", "&surface=parabola&start=0", "&STEPS=1&stop=budget", "&vs=newton", "&v=1"]
)
def test_nothing_but_the_free_settings_is_believed(marks, more):
    found, errors = marks({"a.txt": link("a", 0.05, more=more), "b.txt": link("b", 0.2, more=more)})
    assert found == {"a": "0 0 0", "b": "3 0 3"}
    assert "as the task fixes it" in errors or more == "&v=1"


def test_each_problem_is_listed_and_none_stops_the_rest(marks, tmp_path):
    (tmp_path / "roster.txt").write_text("Zoë\nAbsent\nbad\nletters\nlost\n", encoding="utf-8")
    files = {
        "good.txt": link("ZOE%CC%88", 0.2),
        "bad.txt": link("bad", "fast"),
        "letters.txt": link("letters", "2/L", 2),
        "lost.txt": link("lost", 0.2, 7) + link("lost", 0.2).replace("sheet-2", "sheet-9"),
        "nameless.txt": link("", 0.2),
        "empty.txt": "Sorry!",
        "scan.pdf": "%PDF-1.7",
        "typo.txt": link("Abssent", 0.2),
    }
    found, errors = marks(files, "--roster", "roster.txt")
    nothing = [(name, "0 0 0") for name in ("Absent", "bad", "letters", "lost")]
    assert [*found.items()] == [("Zoë", "3 0 3"), *nothing, ("Abssent", "3 0 3")]
    for said in (
        *("No mark for the answer in bad.txt. eta", "which this task keeps back", "Part 7 of sheet-2 is not a task"),
        *("“sheet-9” is not one", "nameless.txt: An answer is left out", "empty.txt: It holds no answer"),
        *("scan.pdf: It is a document", "Absent: On the roster, but", "Is it Absent?", "No answer to sheet-2 part 2"),
    ):
        assert said in errors


def test_the_last_answer_counts_and_the_change_is_told(marks):
    found, errors = marks({"all.txt": link("a", 0.2) + link("b", 0.1) + link("A", 0.1) + link("b", 0.2)})
    assert found == {"a": "0 0 0", "b": "3 0 3"}
    assert "from 3 to 0" in errors


def test_one_student_cannot_overwrite_another_unnoticed(marks):
    found, errors = marks({"a.txt": link("a", 0.2), "m.txt": link("m", 0.2) + link("a", 3) + link("a", edge("a"), 2)})
    assert found["a"] == "3 2 5"
    assert "m.txt: a's answer to sheet-2 part 1 is left out" in errors
    assert "m.txt: It holds the answers of several students: m and a." in errors
    found, errors = marks({"m.txt": link("a", 3)})
    assert "a, sheet-2 part 1: The last answer, in m.txt, replaces one in a.txt. The mark goes from 3 to 0." in errors


def test_names_stay_text_in_a_spreadsheet(marks):
    found, _ = marks({"a.txt": link("%3DSUM(1%2C2)", 0.2), "b.txt": link("%40x%22y", 0.2), "c.txt": link("007", 0.2)})
    assert {*found} == {"'=SUM(1,2)", "'@x\"y", "007"}


def test_the_marks_may_be_written_among_the_hand_ins_again_and_again(command, tmp_path):
    (tmp_path / "in" / "a.txt").write_text(link("a", 0.2) + link("a", 0.2, 2))
    assert [command("check", "course", "in", "-o", "in/marks.csv")[::2] for _ in range(2)] == [(0, "")] * 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("course in/a.csv -o in/a.csv", "one of the files being read"),
        ("course in -o in/../in/a.csv", "one of the files being read"),
        ("course in -o roster.csv --roster roster.csv", "one of the files being read"),
        ("course in -o course/sheet-2.toml", "one of the files being read"),
        ("course in -o nowhere/marks.csv", "no folder"),
        ("course nowhere", "does not exist"),
        ("nowhere in", "no folder"),
        ("course in --lesson sheet-3", "Did you mean sheet-2?"),
        ("course roster.csv", "No student's answer"),
        ("course bad.zip", "damaged"),
        ("backtracking in", "nothing to mark"),
    ],
)
def test_bad_input_has_status_2_and_changes_no_file(command, tmp_path, arguments, said):
    for name, text in {"in/a.csv": link("a", 0.2), "roster.csv": "a\n", "bad.zip": "PK"}.items():
        (tmp_path / name).write_text(text)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    status, _, errors = command("check", *arguments.split())
    assert (status, said in errors) == (2, True), errors
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_a_built_in_lesson_is_marked_with_no_folder(command, tmp_path):
    (tmp_path / "a.txt").write_text("?lesson=zig-zag&part=5&student=a&eta=0.3&beta=0.72")
    assert command("check", "zig-zag", "a.txt") == (0, "student,zig-zag part 5,total\na,1,1\n", "")


@pytest.mark.parametrize("arguments", ["check course", "check course in", "serve course", "serve --course course"])
def test_the_teacher_is_warned_as_the_course_loads(command, tmp_path, monkeypatch, arguments):
    monkeypatch.setattr("descentlab.hosts.panel.server.start", lambda *_: None)
    write_course(tmp_path / "course", SHEET.replace("steps = 40", "steps = 400"))
    (tmp_path / "in" / "a.txt").write_text(link("a", 0.2))
    status, _, errors = command(*arguments.split())
    assert (status, errors.startswith("Warning: sheet-2, step 1, task: It is met with no change")) == (0, True)


def test_one_step_with_no_title_or_format_is_a_course(command, tmp_path):
    write_course(tmp_path / "course", "[[step]]" + SHEET.split("[[step]]")[1])
    (tmp_path / "in" / "a.txt").write_text(link("s17", 0.2), encoding="utf-8")
    assert command("check", "course", "in") == (0, "student,sheet-2 part 1,total\ns17,3,3\n", "")
    assert (lessons()["sheet-2"].title, lessons()["sheet-2"].assignment(1, "").viewing.theory) == ("Sheet 2", False)


@pytest.mark.parametrize(
    ("first_line", "notice", "said"),
    [
        ("", r"'So $\nabla f$.'", "sheet-2: Its TeX is shown as typed. To typeset it, begin the file with format = 2."),
        ("", r'"So $\beta$."', "begin the file with format = 2."),
        ("", "'So $x_k$.'", "begin the file with format = 2."),
        ("format = 2", r"'So $\etta$.'", r"sheet-2, step 1, notice: “$\etta$” is shown as typed."),
        ("format = 2", r"'So $ \eta $.'", "no space just inside the dollar signs"),
        ("format = 2", r"'So \eta.'", r"“\eta” is shown as typed."),
        ("format = 2", r"'So $\eta_k$, \(\beta\), `\eta`, and $5 or $10.'", ""),
        ("", "'It costs $5 or $10.'", ""),
    ],
)
def test_a_lecture_is_checked_for_tex_that_would_be_shown_as_typed(command, tmp_path, first_line, notice, said):
    write_course(tmp_path / "course", f"{first_line}\n[[step]]\nnotice = {notice}")
    status, output, errors = command("check", "course")
    assert (status, output) == (0, "" if said else "No fault in 1 lesson with 0 tasks.\n")
    assert said in errors
    assert errors.count("Warning") == bool(said)


def test_a_lesson_that_nobody_answered_has_columns_only_if_asked_for(command, tmp_path):
    (tmp_path / "course" / "sheet-1.toml").write_text(SHEET, encoding="utf-8")
    (tmp_path / "in" / "a.txt").write_text(link("a", 0.2) + link("a", edge("a"), 2))
    assert command("check", "course", "in", "-o", "marks.csv") == (
        0,
        "The marks of 1 student, out of 5, are in marks.csv. 1 note above.\n",
        "sheet-1: Left out of the marks, as nobody handed in an answer.\n",
    )
    assert (tmp_path / "marks.csv").read_text() == "student,sheet-2 part 1,sheet-2 part 2,total\na,3,2,5\n"
    assert command("check", "course", "in", "--lesson", "sheet-1", "--lesson", "sheet-2")[1].endswith("a,0,0,3,2,5\n")
