"""“Restore view” is hidden until the view has moved, and returns to the window that the page opened in."""

import pytest
from sessions import opened

from descentlab.experiment.course.lessons import lessons
from descentlab.session.actions.experiment import restore_view

CURVE, WINDOW = "?formula=x^2&window=-16,16,-20,160", (-16, 16, -20, 160)
WITH_WINDOWS = [
    f"?lesson={name}&part={part}"
    for name, lesson in lessons().items()
    for part in range(1, len(lesson.step) + 1)
    if "window" in lesson.settings_at(part)
]


@pytest.mark.parametrize("link", [CURVE, "?formula=x^2+y^2&window=-1,2,-3,4", *WITH_WINDOWS])
def test_a_stated_window_is_home(link):
    session = opened(link)
    window = session.experiment.window
    assert session.home == window
    session.experiment.update({"window": (5, 6, 7, 8), "eta": 0.01})
    restore_view(session)
    assert session.experiment.window == window


def test_a_curve_keeps_its_heights_through_a_typed_start_another_surface_and_a_link():
    session = opened(CURVE)
    experiment = session.experiment
    experiment.update({"start": 3}, is_typed=True)
    assert session.home == WINDOW
    experiment.update({"surface": "bowl"})
    assert session.home == experiment.loaded.plane.window
    experiment.update({"formula": experiment.formula})
    assert session.home == WINDOW
    experiment.update({"window": (5, 6, 7, 8)})
    assert type(experiment).of(experiment.stated()).loaded.home == WINDOW


def test_another_curve_has_heights_of_its_own():
    session = opened(CURVE)
    session.experiment.update({"formula": "100x^2"})
    assert session.home == session.experiment.window
    assert session.home.top > 100 * 15**2


def test_a_lessons_window_is_not_home_on_another_surface():
    session = opened("?lesson=linear-regression")
    session.experiment.update({"standardize": True})
    assert session.home == session.experiment.loaded.plane.window
