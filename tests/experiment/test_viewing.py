import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.settings.viewing import HIDEABLE, VIEWING, Viewing
from descentlab.locations import STATIC
from descentlab.problems import BadInput

HIDE = VIEWING["hide"]


@pytest.mark.parametrize("text", ["frame,tabs", "Tabs, FRAME,", "tabs frame", "frame+tabs", ["frame", "tabs"]])
def test_parts_are_read_as_people_list_them(text):
    assert HIDE.write(HIDE.read(text)) == "frame,tabs"


def test_a_minus_keeps_a_part_of_a_hidden_group():
    viewing = Viewing()
    viewing.take({"hide": "-eta,controls"})
    assert [viewing.shows(part) for part in ("eta", "controls", "beta", "verdict")] == [True, True, False, True]


def test_a_group_is_hidden_once_all_of_its_parts_are():
    assert HIDE.write(HIDE.read(",".join(HIDEABLE["controls"]))) == "controls"


@pytest.mark.parametrize(("text", "mend"), [("frame,verdikt", "Did you mean verdict"), ("-eta", "controls,-eta")])
def test_a_mistake_is_refused_with_its_mend(text, mend):
    with pytest.raises(BadInput, match=mend):
        HIDE.read(text)


@given(st.sets(st.sampled_from([*HIDEABLE]), min_size=1), st.sets(st.sampled_from([*HIDEABLE]), max_size=2))
def test_what_is_written_reads_back_the_same(hidden, kept):
    value = HIDE.read([*hidden, *(f"-{name}" for name in kept)])
    assert HIDE.read(HIDE.write(value)) == value


def test_the_stylesheet_knows_the_same_parts():
    styled = set(re.findall(r"data-hide~=(\w+)", (STATIC / "css" / "show-hide.css").read_text(encoding="utf-8")))
    assert styled == set(HIDEABLE) - {"all", "keys"}
