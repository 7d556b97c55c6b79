"""`descent-lab check`."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from descentlab.experiment.course.folder import use_folder
from descentlab.experiment.course.lessons import Lesson, lessons
from descentlab.hosts.cli.course_warnings import warn_about_course
from descentlab.hosts.cli.options import with_progress
from descentlab.numerals import counted
from descentlab.problems import BadInput, quoted, suggestion

_EARLIER_MARKS = re.compile(rb"(\xef\xbb\xbf)?student(,[^,\n]+ part \d+)+,total\r?\n")


@click.command()
@click.argument("course")
@click.argument("hand_ins", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write.")
@click.option("--roster", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="The class's names.")
@click.option("--lesson", "only", multiple=True, metavar="NAME", help="Mark this lesson alone. May be repeated.")
def check(course: str, hand_ins: Path | None, output: Path | None, roster: Path | None, only: tuple[str, ...]) -> None:
    """Mark a class's homework.

    COURSE is your folder of lesson files, or a built-in lesson's name. HAND_INS is a folder, a zip or one file, with
    the students' answers as text, HTML or CSV. Without it, your files are checked and their tasks tried.

    \b
    descent-lab check my-course submissions.zip --output marks.csv
    """
    from descentlab.experiment.homework.marking import Marking
    from descentlab.experiment.homework.roster import read_roster
    from descentlab.experiment.homework.submissions import files_in, read_submissions

    chosen = _chosen_lessons(course, only)
    if not hand_ins:
        if output or roster:
            raise BadInput("hand-ins", "Name the folder or file that holds them, after the course.")
        if not warn_about_course(chosen):
            tasks = counted(sum(len(lesson.parts_with_tasks) for lesson in chosen), "task")
            click.echo(f"No fault in {counted(len(chosen), 'lesson')} with {tasks}.")
        return
    if not (marked := [lesson for lesson in chosen if lesson.parts_with_tasks]):
        raise BadInput("course", "None of its steps has a task, so there is nothing to mark.")
    files = [path for path in files_in(hand_ins) if path == hand_ins or not _is_beside_the_point(path, output, roster)]
    if output:
        _check_output(output, [*files, *filter(None, [roster]), *Path(course).expanduser().rglob("*.toml")])
    submissions = read_submissions(hand_ins, files)
    if not submissions:
        raise BadInput("hand-ins", f"There is no file in {quoted(hand_ins.name)}.")
    if len(submissions) == 1 and submissions[0].fault and not hand_ins.is_dir():
        raise BadInput("hand-ins", f"{quoted(submissions[0].place)}: {submissions[0].fault}")
    marking = Marking({lesson.name: lesson for lesson in marked})
    marking.read(submissions)
    if not only:
        marking.leave_out_unanswered_lessons()
    if roster:
        marking.enrol(read_roster(roster, marking.names))
    warn_about_course([lesson for lesson in marking.lessons.values() if lesson.course])
    with_progress(marking.mark(), "Marking")
    for problem in marking.problems:
        click.echo(problem, err=True)
    if not marking.names:
        raise BadInput("hand-ins", "No student's answer was found. An answer is a link from the page's Hand in button.")
    _write(marking.as_csv(), output)
    if output:
        listed = f" {counted(len(marking.problems), 'note')} above." if marking.problems else ""
        whose = counted(len(marking.names), "student")
        click.echo(f"The marks of {whose}, out of {marking.full_marks:g}, are in {output}.{listed}")


def _chosen_lessons(course: str, only: Sequence[str]) -> list[Lesson]:
    if Path(course).expanduser().exists() or course not in lessons():
        use_folder(course)
        offered = [name for name, lesson in lessons().items() if lesson.course]
    else:
        offered = [course]
    with_tasks = [name for name, lesson in lessons().items() if lesson.parts_with_tasks]
    for name in (name for name in only if name not in with_tasks):
        raise BadInput("lesson", f"There is none with tasks called {quoted(name)}. {suggestion(name, with_tasks)}")
    return [lessons()[name] for name in dict.fromkeys(only or offered)]


def _is_same(path: Path, other: Path | None) -> bool:
    return other is not None and other.exists() and path.samefile(other)


def _is_beside_the_point(path: Path, output: Path | None, roster: Path | None) -> bool:
    """The roster, and the marks from an earlier time, may lie among the hand-ins."""
    if not _is_same(path, output):
        return _is_same(path, roster)
    with path.open("rb") as file:
        return bool(_EARLIER_MARKS.fullmatch(file.readline(100_000)))


def _check_output(output: Path, inputs: Sequence[Path]) -> None:
    if any(_is_same(path, output) for path in inputs):
        raise BadInput("output", f"{quoted(output.name)} is one of the files being read. Choose another name.")
    if not output.parent.is_dir():
        raise BadInput("output", f"There is no folder {quoted(output.parent)}. Make it first.")
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise BadInput("output", "The marks are CSV, which spreadsheets open. End the name in .csv.")


def _write(marks: str, output: Path | None) -> None:
    if not output:
        return click.echo(marks, nl=False)
    try:  # without the mark at the start, Excel garbles accents
        output.write_text(marks, encoding="utf-8" if marks.isascii() else "utf-8-sig")
    except OSError as error:
        raise BadInput("output", f"{quoted(output.name)} cannot be written ({error.strerror}). Is it open?") from None
