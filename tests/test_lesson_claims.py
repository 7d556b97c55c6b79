"""Every number and sentence in the lessons, against runs of their settings. The checks are in `lesson_checks/`."""

import pytest
from lesson_checks import beginners, first_steps, homework, in_practice, lower_bound, theory, training  # noqa: F401
from lesson_checks.claims import CHECKS, Claims

from descentlab.experiment.course.lessons import Step, lessons
from descentlab.session.session import Session

STEPS = [(name, part + 1) for name, lesson in lessons().items() for part in range(len(lesson.step))]


@pytest.mark.parametrize(("name", "part"), STEPS)
def test_what_a_step_says_is_so(name, part):
    claims = Claims(name, part)
    CHECKS[name, part](claims)
    assert claims.unchecked() == []


def test_no_check_is_left_without_its_step():
    assert sorted(CHECKS) == sorted(STEPS)


def test_only_the_beginners_lessons_and_tasks_switch_theory_off():
    for name, part in STEPS:
        (session := Session()).open(f"?lesson={name}&part={part}")
        assert session.viewing.theory == (lessons()[name].level != "Beginner" and not session.assignment), (name, part)


def reworded(old, new):
    step = lessons()["step-size"].step[0]
    changed = Step(ask=step.ask.replace(old, new), notice=step.notice.replace(old, new), try_=step.try_)
    claims = Claims("step-size", 1, changed)
    CHECKS["step-size", 1](claims)
    return claims.unchecked()


def test_a_wrong_number_fails():
    with pytest.raises(AssertionError, match=r"has 136\.0, but it is 135"):
        reworded("135", "136")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("η = 0.05", "η = 0.06"),
        ("round bowl", "round bowl of radius 3"),
        ("round bowl", "round bowl, twice as deep,"),
        ("levels out.", "levels out. It always will."),
    ],
)
def test_a_number_or_sentence_that_no_check_covers_is_found(old, new):
    assert len(reworded(old, new)) == 1
