"""A user's table on the command line and in Python: what is shown of it, and where its rows go."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.optimize import minimize

import descentlab
from descentlab import BadInput
from descentlab.hosts.cli.run import run as run_command

MARKS = """Spring term
id;name;hours;score;room
7;Ann;1,5;47,125;3
8;Bo;;50;4
9;Cy;4;61,5;1
10;Di;6;69;2
11;Ed;9;88;2
;Total;20,5;315,625;
"""
LINE = tuple(np.polyfit([1.5, 4, 6, 9], [47.125, 61.5, 69, 88], 1))
AGES, PASSED = np.arange(41.0, 48), np.array([0, 0, 1, 0, 0, 1, 1])


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS, encoding="utf-8")
    return tmp_path / "marks.csv"


def printed(*arguments):
    return CliRunner().invoke(run_command, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_command_line_and_python_show_what_was_read(marks):
    with pytest.raises(BadInput, match=r"Line 8 is marked “Total”.*skip=8"):
        descentlab.run(data=marks)
    report = str(descentlab.run(data=marks, skip=8).table)
    assert report.splitlines() == [
        "Read 4 rows, to predict “score” from “hours”. The names are on line 2.",
        "  line  hours   score",
        "     3    1.5  47.125",
        "     5      4    61.5",
        "     6      6      69",
        "1 of 5 rows was left out for lack of “hours” or “score”: line 4.",
        "Passed over line 1, as titles, units or notes.",
        "Passed over the column “id” (row numbers or identifiers).",
        "Left out line 8, as asked.",
        "Not used: “name” and “room”.",
    ]
    assert report in printed("--data", marks, "--skip", 8)


def test_what_was_passed_over_reaches_standard_error_beside_a_csv(marks):
    command = [sys.executable, "-m", "descentlab", "run", "--data", marks, "--skip", "8", "--format", "csv"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.startswith("step,w,b")
    assert "Passed over the column “id”" in done.stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"header": 0}, "header: .*counting from 1"),
        ({"header": 99}, "header: Line 99"),
        ({"skip": "9-3"}, "skip: .*such as 2,7-9"),
        ({"skip": 99}, "skip: There is no line 99"),
        ({"decimal": "dot"}, "decimal: .*point"),
        ({"encoding": "punycode"}, "encoding: "),
        ({"data": "penguins", "skip": 2}, "skip: It says how to read a file"),
        ({"data": ([1, 2, 3], [4, 5, 7]), "header": 1}, "header: It says how to read a file"),
        ({"data": None, "skip": 2}, "skip: It says how to read a file"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(marks, settings, words):
    with pytest.raises(BadInput, match=words):
        descentlab.run(**{"data": marks} | settings)


def test_an_encoding_can_be_stated():
    content = "ώρες,βαθμός\n1,5\n2,7\n4,8".encode("cp1253")
    assert descentlab.run(data=content, encoding="Windows-1253").settings["columns"] == ("ώρες", "βαθμός")


def test_a_link_and_its_file_give_the_senders_run(marks, tmp_path):
    settings = {"columns": "score,room", "method": "sgd", "eta": 1e-4, "batch": 2, "start": (0.1, 2), "seed": 5}
    sent = descentlab.run(data=marks, skip="3,8", decimal=",", **settings)
    for file in (marks, sent.save(tmp_path / "sent.json")):
        assert np.array_equal(descentlab.run(sent.link, data=file).path, sent.path)
    assert json.loads(printed(sent.link, "--data", marks, "--format", "json"))["path"] == sent.path.tolist()
    with pytest.raises(BadInput, match="does not hold its table"):
        descentlab.run(sent.link)


def test_rows_go_into_a_link_only_when_asked_for(marks, tmp_path):
    run = descentlab.run(data=marks, skip=8, steps=5)
    reopened = descentlab.run(run.link_with_rows)
    assert "47.125" in run.link_with_rows
    assert np.array_equal(reopened.path, run.path)
    for each in (run, reopened):
        saved = each.save(tmp_path / "a.json")
        for text in (each.link, json.loads(saved.read_text())["link"], each.save(tmp_path / "a.csv").read_text()):
            assert "data=upload" in text
            assert "47.125" not in text
        assert np.array_equal(descentlab.run(saved).path, run.path)
    with pytest.raises(BadInput, match="too large for a link"):
        _ = descentlab.run(data=(range(900), range(900)), steps=1).link_with_rows


def test_every_output_of_a_standardized_fit_has_the_slope_in_the_datas_units(marks):
    arguments = "--data", marks, "--skip", 8, "--standardize", "--method", "newton"
    *_, last = csv.DictReader(printed(*arguments, "--format", "csv").splitlines())
    assert (float(last["w_in_data_units"]), float(last["b_in_data_units"])) == pytest.approx(LINE)
    record = json.loads(printed(*arguments, "--format", "json"))
    assert (record["fit"]["w"], record["fit"]["b"]) == pytest.approx(LINE)
    assert (record["path_units"], record["path_in_data_units"][-1]) == ("standardized", pytest.approx(LINE))
    text = printed(*arguments)
    assert f"w = {LINE[0]:.4g} and b = {LINE[1]:.4g} in the data's own units" in text
    assert ") in standardized units" in text


def test_logistic_is_maximum_likelihood_unless_a_penalty_is_asked_for_and_then_says_so():
    plain, penalized = (
        descentlab.run(surface="logistic", data=(AGES, PASSED), method="newton", l2=l2) for l2 in (None, 0.01)
    )
    w, centred = minimize(lambda x: np.logaddexp(0, (1 - 2 * PASSED) * (x[0] * (AGES - 44) + x[1])).sum(), [0, 0]).x
    assert (plain.fit.w, plain.fit.b) == pytest.approx((w, centred - 44 * w), rel=1e-4)
    assert "λ" not in str(plain.fit)
    assert "lambda" not in plain.objective.tex
    assert not plain.objective.facts.strongly_convex
    assert "under the penalty λ = 0.01" in str(penalized.fit)
    assert "lambda" in penalized.objective.tex
