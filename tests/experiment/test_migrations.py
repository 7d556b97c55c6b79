"""What was stored in format 1 gives the runs that it gave."""

import json
from pathlib import Path

import numpy as np
import pytest

import descentlab
from descentlab.experiment.course import folder
from descentlab.experiment.course.lessons import checked_lesson
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.storage.migrations import from_format_1
from descentlab.problems import BadInput

# Links, JSON files, lessons and surfaces, with where the release that wrote format 1 ended each run. Never edit one.
STORED = json.loads((Path(__file__).parents[1] / "data" / "stored_format_1.json").read_text(encoding="utf-8"))


pytestmark = pytest.mark.usefixtures("forget_folders")


@pytest.mark.parametrize("stored", STORED)
def test_what_was_stored_keeps_its_runs_and_passes_them_on(stored, tmp_path):
    if "file" in stored:
        (tmp_path / stored["file"]).write_text(stored["text"], encoding="utf-8")
        folder.use_folder(tmp_path)
    if "json" in stored:
        (tmp_path / "run.json").write_text(json.dumps(stored["json"]), encoding="utf-8")
    results = descentlab.compare(stored.get("link") or tmp_path / "run.json")
    assert [run.steps for run in results] == stored["steps"]
    np.testing.assert_allclose([run.path[-1] for run in results], stored["ends"], rtol=1e-7, atol=1e-12)
    if "formula=" in results.link:
        assert np.array_equal(descentlab.compare(results.link)[-1].path, results[-1].path)


@pytest.mark.parametrize(
    ("stored", "opened"),
    [
        ("f(x,y) = ½x² + sin 2y", "f(x,y) = ½x² + sin 2y"),
        ("f(x,y) = ½y² + x(2)", "f(x,y) = ½y² + x*2"),
        ("(x(1)-1)^2+(x(2)-3)^2", "f(x, y) = (x*1 - 1)^2+(x*2 - 3)^2"),
        ("sin pi*x", "f(x, y) = sin(pi)*x"),
        ("x[0] + x[1]", "x[0] + x[1]"),  # which format 1 refused
    ],
)
def test_only_what_is_now_read_differently_is_rewritten(stored, opened):
    assert from_format_1({"formula": stored}) == {"formula": opened, "theory": "true"}


@pytest.mark.parametrize(("surface", "columns"), [("line-fit", ("id", "hours")), ("logistic", ("id", "passed"))])
def test_a_table_without_named_columns_keeps_the_first_two_though_they_number_the_rows(surface, columns):
    link = f"?v=1&surface={surface}&data=name,id,hours,passed~a,1,2.5,no~b,2,1,yes~c,3,4,no~d,4,3,yes&steps=1"
    assert descentlab.run(link).experiment.loaded.sample.names == columns


def test_a_new_link_reads_entries_and_has_no_penalty():
    query = "formula=(x(1)-1)^2+(x(2)-3)^2&method=newton"
    assert descentlab.run(f"?{query}").path[-1] == pytest.approx([1, 3])
    assert descentlab.run(f"?v=1&{query}").path[-1][0] == pytest.approx(1.4)
    assert [descentlab.run(f"?v={v}&surface=logistic").experiment.l2 for v in (1, 2)] == [0.01, 0]


@pytest.mark.parametrize(
    ("top", "step", "name", "expected"),
    [
        ({}, {"settings": {"eta": 0.1}}, "l2", "0.01"),
        ({}, {"settings": {"l2": 0}}, "l2", "0"),
        ({}, {"settings": {"surface": "bowl"}}, "l2", None),
        ({}, {"link": "?v=2&eta=0.1"}, "l2", "0.01"),
        ({}, {"link": "?v=2&surface=logistic"}, "l2", None),
        ({}, {"link": "?v=1&data=a,b,c~1,5,y~2,6,n~3,9,y"}, "columns", "a,c"),
        ({"format": 2}, {}, "l2", None),
        ({"format": 2}, {"link": "?v=1&surface=logistic"}, "l2", "0.01"),
        ({}, {"link": "?formula=x(1)+x(2)"}, "formula", "f(x, y) = x*1+x*2"),
        ({}, {"link": "http://localhost/app?v=2&formula=x(1)+x(2)"}, "formula", "x(1)+x(2)"),
        ({"format": 2}, {"settings": {"formula": "x(1)+x(2)"}}, "formula", "x(1)+x(2)"),
    ],
)
def test_a_step_is_read_in_the_format_of_what_names_its_surface(top, step, name, expected):
    table = {"title": "A", "settings": {"surface": "logistic"}, "step": [{"notice": "B"} | step]} | top
    assert checked_lesson(table, Path("a.toml")).settings_at(1).get(name) == expected


def test_a_surfaces_floor_and_named_pieces_follow_its_format(tmp_path):
    text = 'title = "A"\nformula = "u^4"\nfloor = "x(2) - y"\nwindow = [-3, 3, -3, 3]\nstart = [1, 1]\n'
    text += '[let]\nu = "y - x(2)"\n'
    for name, top in (("old", ""), ("new", "format = 2\n")):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.toml").write_text(top + text, encoding="utf-8")
    folder.use_folder(tmp_path / "old")
    surface, point = presets()["old"].objective(), np.array([3.0, 1.0])
    assert (surface.function.value(point), surface.minima_curve.value(point)) == (625, 5)
    with pytest.raises(BadInput, match="entry of a vector or a product"):
        folder.use_folder(tmp_path / "new")


def test_an_unpenalised_logistic_fit_has_steps_enough_to_finish_but_format_1_keeps_its_budget():
    new, old = descentlab.run(surface="logistic"), descentlab.run("?v=1&surface=logistic&l2=0")
    assert (new.outcome, new.recipe.steps, old.steps) == ("minimum", 2000, 1000)
    assert descentlab.run(surface="logistic", l2=0.01).recipe.steps == 1000
    assert descentlab.run("?v=1&surface=logistic&l2=0&STEPS=7").steps == 7
