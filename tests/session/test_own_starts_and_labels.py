import csv
import io
import runpy
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sessions import opened

import descentlab
from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.storage.links import read_link, write_link
from descentlab.experiment.storage.records import as_text
from descentlab.pictures.charts.chart import Track
from descentlab.problems import BadInput
from descentlab.session.actions.experiment import add_run, change, own_start, place_start, remove_run, undo
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import picture_parts
from descentlab.tasks.pausable import finish

MARKUP = '=1, eta=2 "</script><b>$x$&?'


def starts(session):
    return [tuple(run.path[0]) for run in finish(session.scene()).runs]


def all_parts(session):
    parts = control_parts(session)
    for each in picture_parts(session):
        parts |= each if isinstance(each, dict) else {}
    return parts


def test_a_click_moves_the_selected_runs_own_start_or_else_the_shared_one():
    session = opened("?start=1,1&vs=gd,start=2,-2&vs=adam&run=2")
    place_start(session, 0.5, 0.5)
    assert starts(session) == [(1, 1), (0.5, 0.5), (1, 1)]
    parts = control_parts(session)
    assert parts["start"] == [0.5, 0.5]
    assert 'value="0.5"' in parts["html:start"]
    change(session, {"run": 3})
    place_start(session, -1, 0)
    assert starts(session) == starts(opened(session.link)) == [(-1, 0), (0.5, 0.5), (-1, 0)]
    assert "from (−1, 0)" in control_parts(session)["html:runs"]


def test_a_run_takes_and_gives_up_its_own_start_and_undo_follows():
    session = opened("?surface=double-well&start=1&vs=gd&run=2")
    own_start(session, True)
    change(session, {"start": "-30"}, typed=True)
    session.record()
    assert session.experiment.window.left < -30
    own_start(session, False)
    session.record()
    assert starts(session) == [(1,), (1,)]
    undo(session)
    assert starts(session) == [(1,), (-30,)]
    change(session, {"surface": "bowl"})
    assert len(set(starts(session))) == 1


def test_removing_a_run_moves_and_recolours_no_other():
    session = opened("?start=1,1&vs=gd,start=2,-2&vs=adam")
    remove_run(session, 0)
    for each in (session, opened(session.link)):
        assert starts(each) == [(2, -2), (1, 1)]
        parts = all_parts(each)
        for slot in ("landscape", "first"):
            assert {mark.color for mark in parts[f"chart:{slot}"].marks if isinstance(mark, Track)} == {"run1", "run2"}
    add_run(session)
    assert [session.experiment.look_of(run) for run in range(3)] == [1, 2, 0]


@pytest.mark.parametrize("view", ["loss", "step", "noise", "scaling", "table", "holds"])
def test_no_view_uses_a_colour_that_no_run_has(view):
    parts = all_parts(opened(f"?view={view}&sigma=0.1&steps=20&color=4&vs=momentum,color=6,start=1,1&theory=true"))
    charts = [chart for name, chart in parts.items() if name.startswith("chart:") and chart]
    assert not {mark.color for chart in charts for mark in chart.marks} & {"run0", "run1"}
    assert "--run0" not in str([html for name, html in parts.items() if name.startswith("html:")])


def test_each_run_is_what_it_would_be_alone():
    runs = descentlab.compare({"start": (3, 4)}, "gd", "gd,start=-1,2,label=why?", surface="ellipse", tune=True)
    assert [run.settings["start"] for run in runs] == [(3, 4), Experiment.of({"surface": "ellipse"}).start, (-1, 2)]
    for run in runs:
        alone = descentlab.run(**run.settings)
        assert run.path.tolist() == alone.path.tolist()
        assert [each.values[-1] for each in run.bounds] == [each.values[-1] for each in alone.bounds]
    assert runs[2].verdict.startswith("why? ")
    assert "from" not in as_text(runs).splitlines()[0]


@pytest.mark.parametrize(("run", "words"), [("gd,start=1", "2 numbers"), ("gd,label=" + "x" * 41, "40 fit")])
def test_a_bad_start_or_label_is_refused(run, words):
    with pytest.raises(BadInput, match=words):
        descentlab.compare("gd", run)


@given(st.lists(st.sampled_from([*'ab1 ,;+=:"&%?#η', "label=", "%2B"]), max_size=6).map("".join))
def test_any_label_survives_a_link(label):
    experiment = Experiment.of({"label": label, "vs": [{"label": label, "start": (1, 2)}]})
    assert Experiment.of(read_link(write_link(experiment.stated()))[0]).snapshot().runs == experiment.snapshot().runs


def test_a_lesson_gives_a_run_its_label_and_start():
    settings = {"vs": [{"method": "gd", "label": "slow: eta=1", "start": [1, -2]}]}
    lesson = Lesson.of({"title": "Starts", "format": 2, "step": [{"notice": "Look.", "settings": settings}]})
    experiment = Experiment.of(lesson.settings_at(1))
    assert (experiment.run_names()[1], experiment.starts()[1]) == ("slow: eta=1", (1, -2))


def test_a_label_stays_text_on_the_page_and_in_exports(tmp_path):
    runs = descentlab.compare({"label": MARKUP}, {"label": "b", "start": (1, 2)}, steps=5)
    html = str([text for name, text in all_parts(opened(runs.link)).items() if name.startswith("html:")])
    assert "&lt;/script&gt;" in html
    assert "</script><b>" not in html + runs.save(tmp_path / "runs.html").read_text(encoding="utf-8")
    ElementTree.parse(runs.save(tmp_path / "runs.svg"))
    rows = csv.reader(io.StringIO(runs.save(tmp_path / "runs.csv").read_text(encoding="utf-8")))
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    for again in (
        descentlab.compare(runs.save(tmp_path / "runs.json")),
        runpy.run_path(runs.save(tmp_path / "runs.py"))["runs"],
    ):
        assert [run.settings for run in again] == [run.settings for run in runs]


def test_the_csv_names_labelled_runs_and_keeps_a_label_as_text(tmp_path):
    runs = descentlab.compare({"label": "just right"}, {"label": "=1+1"}, {"eta": 0.3}, steps=1)
    rows = csv.DictReader(runs.save(tmp_path / "runs.csv").read_text("utf-8-sig").splitlines())
    assert [row["label"] for row in rows if row["step"] == "1"] == ["just right", "'=1+1", ""]
