import json
import subprocess
import sys

import pytest

import descentlab
from descentlab.pictures.exports import KINDS


@pytest.fixture
def lab(tmp_path):
    def call(*arguments):
        command = [sys.executable, "-m", "descentlab", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return call


def test_every_kind_is_the_file_that_python_saves(lab, tmp_path):
    outputs = [f"--output=a.{kind}" for kind in KINDS]
    done = lab("export", "?surface=ellipse&theme=dark", "--vs=adam", "--steps=5", "--panels=landscape", *outputs)
    assert (done.returncode, done.stderr) == (0, "")
    runs = descentlab.compare("gd", "adam", surface="ellipse", steps=5)
    for kind in KINDS:
        saved = runs.save(tmp_path / f"b.{kind}", theme="dark", panels="landscape")
        assert (tmp_path / f"a.{kind}").read_bytes() == saved.read_bytes(), kind


def test_an_exported_json_file_stands_in_for_a_link(lab, tmp_path):
    path = descentlab.compare("sgd", "gd,eta=1/L", surface="ellipse", steps=5).save(tmp_path / "a.json")
    assert json.loads(lab("run", "a.json", "--format=json").stdout) == json.loads(path.read_text())


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["-o", "a.csv", "-o", "a.jpg"], "output: “a.jpg”"),
        (["-o", "missing/a.csv"], "output: There is no folder"),
        (["-o", "a.csv", "--theme=pink"], "theme: "),
        (["missing.json", "-o", "a.csv"], "file: "),
        ([], "Missing option"),
    ],
)
def test_bad_input_is_one_line_and_no_file(lab, tmp_path, arguments, start):
    done = lab("export", *arguments)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert done.stderr.startswith(start)


def test_what_was_read_from_a_table_is_shown(lab, tmp_path):
    (tmp_path / "scores.csv").write_text("hours,score\n1,52.5\n2,61\n4,70\n")
    printed = lab("export", "--data=scores.csv", "--steps=1", "-o", "a.json").stdout
    assert printed.index("hours") < printed.index("52.5") < printed.index("Wrote a.json")
