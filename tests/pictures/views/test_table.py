import pytest

import descentlab
from descentlab.pictures.views.table import ROWS


def table(at, steps=40):
    return descentlab.view("table", surface="bowl", eta=0.5, start=(3, 4), steps=steps, stop="budget", at=at).findings


def test_rows_are_the_exact_iterates():
    rows = table(20).rows
    assert rows == tuple((k, 3 / 2**k, 4 / 2**k, 12.5 / 4**k, 5 / 2**k) for k in range(15, 26))


@pytest.mark.parametrize(("at", "first", "current"), [(0, 0, 0), (6, 1, 6), (38, 30, 38), (900, 30, 40)])
def test_the_table_keeps_its_length_and_holds_the_playhead(at, first, current):
    iterates = table(at)
    assert [row.step for row in iterates.rows] == list(range(first, first + ROWS))
    assert iterates.current.step == current


def test_a_short_run_is_shown_whole():
    assert [row.step for row in table(2, steps=3).rows] == [0, 1, 2, 3]
