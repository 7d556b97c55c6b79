"""Lesson and surface files damaged at random: each is refused in words, or works."""

import re
import tomllib
from pathlib import Path

import pytest
from courses import LESSON, SURFACE
from hypothesis import given, settings
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.course.lessons import checked_lesson, lessons
from descentlab.experiment.course.surfaces import checked_surface, presets
from descentlab.experiment.course.toml_files import read_table
from descentlab.experiment.settings.file_keys import Faults
from descentlab.mathematics.methods.rules import METHODS
from descentlab.session.actions.lessons import open_lesson
from descentlab.session.parts.controls import control_parts
from descentlab.session.session import Session

pytestmark = pytest.mark.usefixtures("forget_folders")


WORDS = [
    "eta",
    "beta",
    "steps",
    "vs",
    "start",
    "window",
    "at",
    "view",
    "surface",
    "formula",
    "data",
    "kappa",
    "L",
    "mu",
    "f_star",
    "convex",
    "all",
    "sgd",
    "x",
    "u",
    "link",
]
LEAVES = st.one_of(
    st.sampled_from([*WORDS, "1/L", "x y", "1/x", "?eta=1", "ellipse", "", 0, 1, -1, 0.5, 1e300, 10**400]),
    st.booleans(),
    st.floats(),
    st.text(max_size=8),
    st.dates(),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=5,
)


@st.composite
def damaged(draw, text, extra_keys):
    """A sound file with one value, at any depth, replaced, added or removed."""
    table = holder = tomllib.loads(text)
    while True:
        spare = extra_keys if holder is table else WORDS
        key = draw(st.sampled_from([*holder, *holder, *spare] if isinstance(holder, dict) else range(len(holder))))
        inner = holder.get(key) if isinstance(holder, dict) else holder[key]
        if not (isinstance(inner, dict | list) and draw(st.integers(0, 3))):
            break
        holder = inner
    if inner is not None and not draw(st.integers(0, 5)):
        del holder[key]
    else:
        holder[key] = draw(VALUES)
    return table


def checked(check, table):
    try:
        return check(table, Path("fuzzed.toml"))
    except Faults as faults:
        problems = faults.problems
    assert all(problem.setting and problem.reason.endswith((".", "?")) for problem in problems)
    return None


@settings(max_examples=300, deadline=None)
@given(damaged(LESSON.replace("soft-bowl", "ellipse"), ["order", "summary", "name"]))
def test_a_damaged_lesson_is_refused_in_words_or_opens_cleanly(table):
    if lesson := checked(checked_lesson, table):
        lessons()["fuzzed"] = lesson
        for part in range(len(lesson.step)):
            open_lesson(session := Session(), "fuzzed", part + 1)
            assert not session.problems
            assert control_parts(session)["html:lesson"]


@settings(max_examples=200, deadline=None)
@given(damaged(SURFACE, ["dials", "let", "floor", "order"]))
def test_a_damaged_surface_is_refused_in_words_or_runs(table):
    if preset := checked(checked_surface, table):
        presets()["fuzzed"] = preset
        assert all(descentlab.run(surface="fuzzed", method=method, steps=3).steps <= 3 for method in METHODS)


@settings(max_examples=100, deadline=None)
@given(st.integers(0, len(LESSON)), st.binary(max_size=6))
def test_stray_bytes_give_a_table_or_name_a_place(tmp_path_factory, at, stray):
    path = tmp_path_factory.getbasetemp() / "stray.toml"
    path.write_bytes(LESSON.encode()[:at] + stray + LESSON.encode()[at:])
    try:
        places = [] if read_table(path) else ["nothing"]
    except Faults as faults:
        places = [problem.setting for problem in faults.problems]
    assert all(re.fullmatch(r"line \d+(, column \d+)?|end of document", place) for place in places)
