"""A picture shows the view that was open, framed as the page frames it."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageSequence
from sessions import opened

import descentlab
from descentlab.pictures.export_limits import MOST_STEPS_WORKED
from descentlab.session.parts.controls import control_parts

FAR = {"formula": "(x-8)^2+3(y-6)^2", "start": "12,10", "eta": 0.1}


def texts(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("settings", [FAR, {"surface": "bowl", "start": "40,-7"}])
def test_a_far_start_is_framed_as_on_the_page(settings, tmp_path):
    run = descentlab.run(**settings)
    window = run._subject({}).landscape.window
    assert window == opened("?" + "&".join(f"{name}={value}" for name, value in settings.items())).experiment.window
    assert window == descentlab.show(run).dispatcher.session.experiment.window
    assert window.contains(run.path.T).all()
    assert "start" in texts(run.save(tmp_path / "a.svg"))


def test_a_window_that_was_chosen_is_kept():
    assert descentlab.run(**FAR, window=(0, 1, 0, 1))._subject({}).landscape.window == (0, 1, 0, 1)


def test_the_table_is_drawn_round_the_playhead(tmp_path):
    run = descentlab.run(surface="bowl", eta=0.5, start=(3, 4), steps=30, stop="budget")
    for panels in ("all", "charts"):
        shown = texts(run.save(tmp_path / "a.svg", view="table", at=7, panels=panels))
        at = shown.index("step size") + 1
        assert shown[at : at + 5] == ["2", "0.75", "1", "0.78125", "1.25"]
        assert "step k" not in shown


@pytest.mark.parametrize("view", ["step", "table"])
def test_an_animation_of_a_view_that_follows_the_playhead_shows_that_view(view, tmp_path):
    run = descentlab.run(surface="ellipse", method="momentum", steps=3)
    looks = {"view": view, "panels": "charts"}
    frames = [each.convert("L") for each in ImageSequence.Iterator(Image.open(run.save(tmp_path / "a.gif", **looks)))]
    still = Image.open(run.save(tmp_path / "a.png", at=1, **looks)).convert("L")
    assert len(frames) == 4
    assert frames[1].width / frames[1].height == pytest.approx(still.width / still.height, rel=0.03)
    assert np.mean(np.asarray(ImageChops.difference(frames[1], frames[2]))[60:-60] > 8) > 0.003


def test_3d_is_drawn_from_where_it_is_seen(tmp_path):
    def minimum_across(**looks):
        run.save(path, relief=True, panels="landscape", **looks)
        (label,) = (each for each in ElementTree.parse(path).iterfind(".//{*}text") if each.text == "minimum")
        return float(label.get("x"))

    path, run = tmp_path / "a.svg", descentlab.run(surface="rosenbrock", steps=5)
    assert minimum_across(spin=0) > minimum_across(spin=180) + 100  # it lies right of the centre
    assert {"loss f", "100"} <= {*texts(path)}
    assert "Height is compressed to log(1 + f)" in " ".join(texts(run.save(path, relief=True, caption=False)))


def test_a_replay_without_title_and_verdict_has_neither(tmp_path):
    run = descentlab.run(surface="ellipse", eta="1/L")
    for caption in (True, False):
        page = run.save(tmp_path / "a.html", caption=caption).read_text(encoding="utf-8")
        assert [words in page for words in ("Ellipse, κ", "reaches the minimum", "Guarantee (")] == [caption] * 3
        assert "GD (η = " in page


def test_how_far_a_replay_works_out_one_step_is_said_beforehand(tmp_path):
    said = f"A replay works out One step up to step {MOST_STEPS_WORKED}."
    assert said in control_parts(opened("?view=step"))["html:exports"]
    with pytest.warns(UserWarning, match=said):
        descentlab.run(surface="rosenbrock", steps=101).save(tmp_path / "a.html", view="step")


def test_a_standardized_fit_gives_its_coefficients_in_the_datas_units_too(tmp_path):
    # score = 5·hours + 40, and the hours have mean 3 and standard deviation 2.
    run = descentlab.run(data={"hours": [1, 1, 5, 5], "score": [44, 46, 64, 66]}, standardize=True, method="newton")
    said = "w = 5, b = 40 in the data’s units; w = 10, b = 55 standardized."
    shown = texts(run.save(tmp_path / "a.svg", caption=False))
    assert {"w (standardized)", "b (standardized)"} <= {*shown}
    assert said in " ".join(shown)
    assert said in run.save(tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("rivals", [[], ["adam"]])
def test_the_python_file_runs_on_a_stream_without_greek(rivals, tmp_path):
    path = descentlab.compare(surface="ellipse", eta=0.23, steps=50, vs=rivals).save(tmp_path / "a.py")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.run([sys.executable, path], env=environment, capture_output=True, check=True).stdout
    assert rb"\u03b7 = 0.23" in printed
