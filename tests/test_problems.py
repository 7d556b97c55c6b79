import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.problems import quoted

ODD = [
    (np.float64(1e80), np.float64(-2.5e90)),
    [np.int64(1), np.str_("a"), None],
    np.array([[1.5, 2], [3, 4]]),
    {"a": np.float32(1)},
    b"abc",
    object(),
    np.random.default_rng(0).random,
    (n for n in range(3)),
]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (ODD[0], "[1e+80, -2.5e+90]"),
        (["1", "two"], "[1, two]"),
        (ODD[2], "[[1.5, 2], [3, 4]]"),
        (np.array(np.inf), "inf"),
        (np.float64(1.0000001), "1.0000001"),
        (Fraction(1, 3), "1/3"),
        (True, "True"),
        (np.True_, "True"),
        (Path("a.csv"), "a.csv"),
        (len, "len"),
        (np.arange(10**6), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1…"),
    ],
)
def test_a_value_is_quoted_as_a_person_would_write_it(value, text):
    assert quoted(value) == f"“{text}”"


def test_a_list_that_holds_itself_is_quoted():
    endless = []
    endless.append(endless)
    assert quoted(endless) == "“[[…]]”"


@pytest.mark.parametrize("name", [name for name in SETTINGS if name not in ("method", "data", "columns", "formula")])
def test_no_message_holds_a_python_repr(name):
    said = [str(problem) for value in ODD for problem in Experiment().update({name: value})]
    assert len(said) >= len(ODD) - 1
    assert [text for text in said if re.search(r"np\.|array\(|[<{]|'\w+'| at 0x", text)] == []
