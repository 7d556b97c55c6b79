import csv
import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import descentlab
from descentlab import BadInput

STORED = sorted(Path(__file__).with_name("stored").glob("*.json"))
FEATURE = np.random.default_rng(0).normal(size=400)
ODD_NAME = "=1+1 $a$ <b>'\"\\, ''') #"
EXPERIMENTS = {
    "expression": {"surface": "ellipse", "angle": 30, "method": "momentum", "eta": "1/L", "window": (-1, 1, -1, 2)},
    "formula": {"formula": "x^2 + y^4", "start": (1 / 3, 1e-7), "clip": 0.1, "schedule": "cosine"},
    "overflow": {"surface": "rosenbrock", "eta": 5},
    "comparison": {"surface": "bowl", "method": "sgd", "seed": 7, "vs": ["adam", "gd,eta=2/(L+mu)", "newton"]},
    "built-in set": {"surface": "logistic", "data": "penguins", "standardize": True},
    "small table": {"data": {ODD_NAME: [1, 2, 3.5], "2024": [2, 4, 7]}},
    "large table": {"data": {ODD_NAME: [*FEATURE, None], "1": [*FEATURE**3, 1]}, "method": "sgd"},
    "large classes": {"surface": "logistic", "data": {"u": FEATURE, "v": np.where(FEATURE**3 > FEATURE, "yes", "no")}},
}


@pytest.fixture(params=EXPERIMENTS)
def runs(request):
    return descentlab.compare(**EXPERIMENTS[request.param], steps=30)


def assert_same(again, runs):
    assert again[0].experiment.stated() == runs.experiment.stated()
    assert again[0].experiment.loaded.sample == runs.experiment.loaded.sample
    for one, other in zip(again, runs, strict=True):
        assert np.array_equal(one.path, other.path)
        assert one.verdict == other.verdict


def test_a_json_file_opens_as_the_same_experiment(runs, tmp_path):
    path = runs.save(tmp_path / "a.json")
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert_same(descentlab.compare(path), runs)
    assert_same(descentlab.compare(str(path)), runs)


def test_the_python_file_makes_the_same_numbers(runs, tmp_path, capsys):
    made = runpy.run_path(str(runs.save(tmp_path / "a.py")))
    assert_same(made.get("runs") or [made["run"]], runs)
    assert runs[-1].verdict in capsys.readouterr().out


def test_the_csv_file_is_a_plain_table_with_its_link_in_one_cell(runs, tmp_path):
    with runs.save(tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    converted = ["w_in_data_units", "b_in_data_units"] * runs.experiment.standardize
    at = header.index("step") + 1
    assert header[at:] == [*runs[0].objective.variables, "loss", "gradient_norm", *converted, "link", "step_size"]
    assert {len(row) for row in rows} == {len(header)}
    assert [row[-2] for row in rows] == [runs.link] + [""] * (len(rows) - 1)
    assert np.array_equal([[*map(float, row[at : at + 2])] for row in rows], np.vstack([run.path for run in runs]))


def test_an_expression_still_follows_the_surface_once_opened(tmp_path):
    path = descentlab.run(surface="ellipse", eta="1/L").save(tmp_path / "a.json")
    assert descentlab.run(path, L=4).settings["eta"] == 0.25


def test_bounds_are_listed_with_a_value_for_each_iterate(tmp_path):
    run = descentlab.run(surface="ellipse", eta="1/L", steps=20)
    bounds = json.loads(run.save(tmp_path / "a.json").read_text())["bounds"]
    assert [bound["name"] for bound in bounds] == [bound.name for bound in run.bounds]
    assert {bound["quantity"] for bound in bounds} == {"gap", "distance", "gradient"}
    assert {len(bound["values"]) for bound in bounds} == {21}
    assert None in [bound["values"][0] for bound in bounds]
    assert pytest.approx(15.3 * (1 - 1 / 25) ** np.arange(21)) in [
        b["values"] for b in bounds if None not in b["values"]
    ]
    assert json.loads(descentlab.run(surface="ellipse", eta=1).save(tmp_path / "a.json").read_text())["bounds"] == []


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_files_exported_by_earlier_versions_still_open(path):
    """Never make these files again: people hold ones like them."""
    saved = json.loads(path.read_text())
    for run, record in zip(descentlab.compare(path), saved.get("runs", [saved]), strict=True):
        assert run.path == pytest.approx(np.array(record["path"]), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not a JSON file that Descent Lab exported"),
        ('{"format": 1, "experiment": {"surface": "bo', "cut short"),
        ("[" * 100_000, "not a JSON file"),
        ('{"format": 1, "experiment": []}', "not a JSON file"),
        ('{"format": 3, "experiment": {}}', "needs a newer"),
        ('{"format": 1, "experiment": {"vs": 3}}', "did not write"),
        ('{"format": 1, "experiment": {"link": "x"}}', "did not write"),
        ('{"format": 1, "experiment": {"eta": [1]}}', "eta: "),
        ('{"format": 1, "experiment": {"data": {"a": 1, "b": 2}}}', "not a column"),
        ('{"format": 1, "experiment": {"data": "table.csv"}}', "data: "),
    ],
    ids=lambda value: value[:40],
)
def test_a_faulty_file_is_named(content, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text("a,b\n1,2\n3,5\n")
    Path("a.json").write_text(content)
    with pytest.raises(BadInput, match=words):
        descentlab.run("a.json")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.docx", "End it in one of .png"),
        ("a", "End it in one of"),
        ("missing/a.csv", "There is no folder"),
        ("folder.csv", "cannot be written"),
        ("a" * 300 + ".csv", "cannot be written"),
        ("a\0.csv", "cannot be written"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_path_is_one_sentence_and_leaves_nothing(name, words, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(BadInput, match=words):
        descentlab.run(steps=2).save(tmp_path / name)
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.csv"]


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def write_half(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(BadInput, match="No space left"):
        descentlab.run(steps=2).save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_saving_cannot_change_the_experiment(tmp_path):
    with pytest.raises(BadInput, match="not one of the ways an export can look"):
        descentlab.run(steps=2).save(tmp_path / "a.png", eta=1)
