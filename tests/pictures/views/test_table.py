import csv

import numpy as np
import pytest

import descentlab
from descentlab.pictures.views.table import ROWS


def table(at, steps=40):
    return descentlab.view("table", surface="bowl", eta=0.5, start=(3, 4), steps=steps, stop="budget", at=at).findings


def test_rows_are_the_exact_iterates():
    rows = table(20).rows
    assert rows == tuple((k, (3 / 2**k, 4 / 2**k), 12.5 / 4**k, 5 / 2**k, 0.5) for k in range(15, 26))


@pytest.mark.parametrize(("at", "first", "current"), [(0, 0, 0), (6, 1, 6), (38, 30, 38), (900, 30, 40)])
def test_the_table_keeps_its_length_and_holds_the_playhead(at, first, current):
    iterates = table(at)
    assert [row.step for row in iterates.rows] == list(range(first, first + ROWS))
    assert iterates.current.step == current


def test_a_short_run_is_shown_whole():
    assert [row.step for row in table(2, steps=3).rows] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ({"eta": "0.4/(k+1)"}, [0.4, 0.2, 0.4 / 3]),
        ({"method": "momentum", "eta": 0.1}, [0.1] * 3),
        ({"method": "armijo", "eta": 1, "c": 0.1}, [0.25] * 3),  # 3u² falls enough for t ≤ (1 − c)/3
        ({"method": "adagrad", "eta": 1}, [1 / 12, 1 / 180**0.5, 1 / (180 + (6 - 36 / 180**0.5) ** 2) ** 0.5]),
    ],
)
def test_the_table_and_the_csv_give_the_step_size_in_one_variable(given, sizes, tmp_path):
    given = {"formula": "3u^2", "start": 2, "steps": 3, "stop": "budget"} | given
    found = descentlab.view("table", **given).findings
    assert found.headings == ("u", "loss f", "|∇f|", "step size")
    assert [row.step_size for row in found.rows[:-1]] == pytest.approx(sizes)
    assert found.rows[-1].written(4)[-1] == "–"
    header, *rows = csv.reader(descentlab.run(**given).save(tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert header == ["step", "u", "loss", "gradient_norm", "link", "step_size"]
    assert ([float(row[-1]) for row in rows[:-1]], rows[-1][-1]) == (pytest.approx(sizes), "")


def test_an_exact_search_lists_the_step_that_the_formula_gives():
    found = descentlab.view("table", formula="w^2 + 4b^2", start=(4, 1), method="exact", steps=2).findings
    gradient, hessian = np.array([8, 8]), np.diag([2, 8])
    assert found.headings[:2] == ("w", "b")
    assert found.rows[0].step_size == pytest.approx(gradient @ gradient / (gradient @ hessian @ gradient))


def test_large_numbers_are_written_as_everywhere_else():
    row = descentlab.view("table", surface="bowl", start=(3, 4), eta=11, at=31).findings.current
    assert row.written(4) == ["−3·10³¹", "−4·10³¹", "1.25·10⁶³", "5·10³¹", "11"]


@pytest.mark.parametrize(("method", "said"), [("nesterov", "does not count"), ("adam", "mean"), ("bfgs", "search")])
def test_it_says_what_the_step_size_means(method, said):
    assert said in descentlab.view("table", method=method, steps=2).findings.caption[0]
