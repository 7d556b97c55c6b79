import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import descentlab
from descentlab import BadInput
from descentlab.hosts.cli import command

STORED = sorted((Path(__file__).parents[1] / "pictures/exports/stored").glob("*.json"))
CHAOTIC = {"surface": "rastrigin", "eta": 0.02, "steps": 200}


@pytest.fixture
def hand_in(tmp_path):
    def write(change=lambda record: None, **settings):
        path = descentlab.compare(**settings or {"surface": "ellipse", "method": "momentum"}).save(tmp_path / "a.json")
        change(record := json.loads(path.read_text()))
        path.write_text(json.dumps(record))
        return path

    return write


def scaled(name, step, factor):
    def change(record):
        record[name][step] = np.multiply(record[name][step], factor).tolist()

    return change


def shortened(record):
    for name in ("path", "loss", "gradient_norm"):
        del record[name][-3:]
    record["steps"] -= 3


@pytest.mark.parametrize("name", ["path", "loss", "gradient_norm"])
def test_the_tolerance_is_one_in_a_million(hand_in, name):
    assert descentlab.compare(hand_in(scaled(name, 0, 1 + 9e-7))).verify().standings == ("agrees",)
    found = descentlab.compare(hand_in(scaled(name, 0, 1 + 2e-6))).verify()
    assert not found
    assert f"differs at step 0: {name} is" in str(found)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (scaled("loss", 9, 0.5), "differs at step 9: loss"),
        (shortened, "and the file has"),
        (lambda record: record.update(steps=5), "count of steps"),
        (lambda record: record["experiment"].update(eta="0.021"), "differs at step 1"),
    ],
)
def test_an_edited_file_differs(hand_in, change, words):
    done = CliRunner().invoke(command, ["export", str(hand_in(change)), "--verify"])
    assert done.exit_code == 1
    assert words in done.stdout


def test_the_fitted_slope_is_checked_in_the_datas_units(hand_in):
    fit = {"surface": "line-fit", "standardize": True}
    assert descentlab.compare(hand_in(**fit)).verify()
    assert descentlab.compare(hand_in(**fit, eta=1e9)).verify()
    standardized = hand_in(lambda record: record["fit"].update(w=record["path"][-1][0]), **fit)
    assert "fitted w and b" in str(descentlab.compare(standardized).verify())


def test_a_chaotic_run_is_checked_for_as_long_as_it_can_be(hand_in):
    elsewhere = descentlab.run(**CHAOTIC, start=descentlab.run(**CHAOTIC).path[0] * (1 + 4e-16))
    numbers = {name: getattr(elsewhere, name).tolist() for name in ("path", "loss", "gradient_norm")}
    found = descentlab.compare(hand_in(lambda record: record.update(numbers), **CHAOTIC)).verify()
    assert found
    assert "cannot be checked" in str(found)
    assert not descentlab.compare(hand_in(scaled("loss", 2, 0.99), **CHAOTIC)).verify()


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_files_from_earlier_versions_agree(path):
    done = CliRunner().invoke(command, ["export", str(path), "--verify"])
    assert done.exit_code == 0
    assert "agrees with the file to within 10⁻⁶" in done.stdout


def test_files_made_without_vector_instructions_agree(tmp_path):
    script = """
import descentlab
for i, where in enumerate([{"surface": "logistic"}, {"surface": "rastrigin"}, {"formula": "exp(x/2) + tanh(y)^2 - x"}]):
    descentlab.compare("gd", "adam", "sgd", "bfgs", "gd,eta=1e9", **where, steps=200).save(f"{i}.json")
"""
    dispatched = " ".join(np._core._multiarray_umath.__cpu_dispatch__)
    environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": dispatched, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert [bool(descentlab.compare(path).verify()) for path in tmp_path.glob("*.json")] == [True] * 3


def test_what_cannot_be_verified_is_refused_with_the_reason(hand_in):
    for runs in (descentlab.compare(steps=2), descentlab.compare(hand_in(), eta=0.01)):
        with pytest.raises(BadInput, match="no setting changed"):
            runs.verify()
    for change in (
        lambda record: record.pop("loss"),
        lambda record: record.update(path="x"),
        lambda r: r.update(runs=3),
    ):
        with pytest.raises(BadInput, match="does not hold a path"):
            descentlab.compare(hand_in(change)).verify()
