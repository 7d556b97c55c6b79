"""No export replaces a file that it was made from, and a failed one changes nothing."""

import os
import runpy
import stat
from pathlib import Path

import pytest
from click.testing import CliRunner

import descentlab
from descentlab import BadInput
from descentlab.hosts.cli import command
from descentlab.locations import SURFACES
from descentlab.pictures.exports import KINDS, destination

TABLE = "hours,score\n1,52\n2,61\n4,70\n"
REFUSAL = "read from, and the export would replace it"


@pytest.fixture(autouse=True)
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (path := tmp_path / "scores.csv").write_text(TABLE)
    Path("sub").mkdir()
    Path("soft.csv").symlink_to(path)
    Path("soft.png").symlink_to(path)
    Path("hard.csv").hardlink_to(path)
    Path("here").symlink_to(tmp_path)
    return path


SPELLINGS = [
    "scores.csv",
    "./scores.csv",
    "sub/../scores.csv",
    "~/scores.csv",
    "soft.csv",
    "hard.csv",
    "here/scores.csv",
]


@pytest.mark.parametrize("other", [*SPELLINGS, "soft.png"])
def test_the_table_is_kept_under_any_of_its_names(scores, other):
    for data, output in (("scores.csv", other), (other, "scores.csv")):
        with pytest.raises(BadInput, match=REFUSAL):
            descentlab.run(data=data, steps=2).save(output)
        done = CliRunner().invoke(command, ["export", "--data", data, "--steps=2", "-o", "new.json", "-o", output])
        assert REFUSAL in str(done.exception)
    assert scores.read_text() == TABLE
    assert not Path("new.json").exists()


def test_all_that_comes_of_a_run_remembers_its_files_in_any_folder(scores):
    runs = descentlab.compare("gd", "adam", data=Path("scores.csv"), steps=2)
    os.chdir("sub")
    for made in (runs, runs[1], descentlab.view("table", runs), descentlab.view("loss", runs[0])):
        with pytest.raises(BadInput, match=REFUSAL):
            made.save(scores)
    assert runs.save("scores.csv").read_text().startswith("run,step")


def test_the_json_file_that_was_opened_is_kept():
    before = descentlab.run(steps=2).save("a.json").read_bytes()
    for opened in (descentlab.run("a.json", eta=0.3), descentlab.compare("a.json"), descentlab.view("loss", "a.json")):
        with pytest.raises(BadInput, match=REFUSAL):
            opened.save("here/a.json")
    assert REFUSAL in str(CliRunner().invoke(command, ["export", "a.json", "-o", "a.json"]).exception)
    assert Path("a.json").read_bytes() == before


def test_a_rules_own_file_and_a_built_in_table_are_kept():
    Path("mine.py").write_text("def mine(f, x, etas):\n    for eta in etas:\n        yield x\n")
    with pytest.raises(BadInput, match=REFUSAL):
        descentlab.run(method=runpy.run_path(str(Path("mine.py").resolve()))["mine"], steps=2).save("mine.py")
    with pytest.raises(BadInput, match=REFUSAL):
        destination(SURFACES / "data" / "study-hours.csv", descentlab.run(surface="line-fit", steps=2).experiment, ())


def test_a_picture_that_cannot_be_drawn_leaves_the_old_one(monkeypatch):
    Path("a.png").write_text("old")
    monkeypatch.setitem(KINDS, "png", KINDS["png"]._replace(write=lambda subject: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        descentlab.run(steps=2).save("a.png")
    assert Path("a.png").read_text() == "old"


def test_a_private_file_stays_private_when_it_is_replaced():
    (path := Path("a.json")).touch(0o600)
    descentlab.run(steps=2).save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
