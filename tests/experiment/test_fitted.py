import json

import numpy as np
import pandas
import pytest
from click.testing import CliRunner

import descentlab
from descentlab.experiment.fitted import fitted
from descentlab.hosts.cli.run import run as run_command

HOURS, SCORES = np.array([1, 2.5, 4, 5.5, 8]), np.array([52, 61, 70, 68, 91.0])
BEST = tuple(np.polyfit(HOURS, SCORES, 1))
FRAME = pandas.DataFrame({"name": list("abcde"), "hours": HOURS, "score": SCORES})


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    "data", [(HOURS, SCORES), np.column_stack([HOURS, SCORES]), {"hours": HOURS, "score": SCORES}, FRAME]
)
def test_the_line_is_numpys_in_the_datas_own_units(data, standardize):
    fit = fitted(descentlab.run(surface="line-fit", data=data, standardize=standardize, method="cg"))
    assert (fit.w, fit.b) == pytest.approx(BEST)
    assert fit.best == pytest.approx(BEST)
    assert tuple(fit.path[-1]) == (fit.w, fit.b)


def test_the_command_line_fits_a_file(tmp_path):
    rows = [f"{hours};{score}".replace(".", ",") for hours, score in zip(HOURS, SCORES, strict=True)]
    (file := tmp_path / "scores.csv").write_bytes("\r\n".join(["Übung;Punkte", *rows, "3;"]).encode("utf-8-sig"))
    arguments = ["--surface", "line-fit", "--data", str(file), "--method", "newton"]
    record = json.loads(CliRunner().invoke(run_command, [*arguments, "--format", "json"]).output)
    assert record["path"][-1] == pytest.approx(BEST)
    assert "1 of 6 rows was left out" in CliRunner().invoke(run_command, arguments).output


def test_standardizing_keeps_the_logistic_fit_only_without_a_penalty():
    def best(l2, standardize):
        return fitted(descentlab.run(surface="logistic", l2=l2, standardize=standardize, steps=1)).best

    assert best(0, True) == pytest.approx(best(0, False))
    assert best(0.1, True) != pytest.approx(best(0.1, False), rel=0.1)


@pytest.mark.parametrize(
    "settings",
    [
        {"surface": "line-fit", "data": "constant-feature"},
        {"surface": "logistic", "data": "constant-feature", "l2": 0},
        {"surface": "logistic", "data": ([1, 2, 3, 4], [0, 0, 1, 1]), "l2": 0},
    ],
)
def test_no_fit_is_called_best_when_none_or_many_are(settings):
    fit = fitted(descentlab.run(**settings, steps=5))
    assert fit.best is None
    assert "no single fit is best" in str(fit)


def test_the_sentence_names_the_columns():
    assert str(fitted(descentlab.run(surface="logistic"))).startswith(
        "log-odds of result = pass: w·hours + b, with w ="
    )
    assert fitted(descentlab.run(surface="bowl")) is None
