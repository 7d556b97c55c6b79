import base64
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.storage.sources import set_up
from descentlab.pictures.charts.chart import Flipbook
from descentlab.pictures.charts.packing import pack
from descentlab.pictures.fit import MOST_RESIDUALS, fit_picture
from descentlab.pictures.rows import MOST_DOTS, MOST_LIT
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import finish


def scene_of(**settings):
    experiment, viewing = set_up(None, settings)
    return Scene(experiment, viewing, finish(experiment.descend()))


def drawn(scene):
    """The chart, and functions from its positions back to the data's units, found from where the rows were put."""
    chart, sample = finish(fit_picture(scene)), scene.experiment.loaded.sample
    dots, v = chart.marks[0], (sample.v > 0) * 1.0 if sample.labels else sample.v
    return chart, np.polynomial.Polynomial.fit(dots.x, sample.u, 1), np.polynomial.Polynomial.fit(dots.y, v, 1)


def test_other_surfaces_have_no_such_chart():
    assert finish(fit_picture(scene_of(surface="bowl"))) is None


@pytest.mark.parametrize("standardize", [False, True])
def test_the_last_line_is_the_least_squares_line_either_way(standardize):
    scene = scene_of(surface="line-fit", data="penguins", method="newton", standardize=standardize)
    chart, to_u, to_v = drawn(scene)
    line, sample = chart.marks[-1], scene.experiment.loaded.sample
    expected = np.polyval(np.polyfit(sample.u, sample.v, 1), to_u(line.x[-1]))
    assert to_v(line.y[-1]) == pytest.approx(expected)
    assert np.ptp(line.x[-1]) > 0.9


def test_ticks_stand_where_their_values_do():
    chart, to_u, to_v = drawn(scene_of(surface="line-fit"))
    for axis, to_value in ((chart.x, to_u), (chart.y, to_v)):
        assert len(axis.ticks) >= 2
        assert [to_value(at) for at, _ in axis.ticks] == pytest.approx(
            [float(text) for _, text in axis.ticks], abs=1e-9
        )


@given(st.floats(-300, 300), st.floats(-6, 6))
def test_the_curve_is_true_however_steep(w, middle):
    chart, to_u, to_p = drawn(scene_of(surface="logistic", start=(w, -w * middle), steps=1))
    order = np.argsort(chart.marks[-1].x[0], kind="stable")
    x, y = chart.marks[-1].x[0][order], chart.marks[-1].y[0][order]
    across = np.linspace(0, 1, 2001)
    truth = (1 + np.tanh(w * (to_u(across) - middle) / 2)) / 2
    assert (x[0], x[-1]) == (0, 1)
    assert to_p(np.interp(across, x, y)) == pytest.approx(truth, abs=0.007)


def test_the_lit_rows_are_those_that_make_the_next_step():
    scene = scene_of(surface="line-fit", method="sgd", batch=3, eta=0.05, steps=30, seed=7)
    chart, to_u, to_v = drawn(scene)
    (lit,) = (mark for mark in chart.marks if isinstance(mark, Flipbook) and mark.radius)
    u, v, path = to_u(lit.x[:-1]), to_v(lit.y[:-1]), scene.run.path
    residuals = path[:-1, :1] * u + path[:-1, 1:] - v
    steps = -0.05 * np.column_stack([(residuals * u).mean(1), residuals.mean(1)])
    assert np.diff(path, axis=0) == pytest.approx(steps)
    assert np.isnan(lit.x[-1]).all()


def residuals_in(chart):
    return [mark for mark in chart.marks if isinstance(mark, Flipbook) and np.ndim(mark.x) == 1]


@pytest.mark.parametrize("standardize", [False, True])
def test_residuals_join_each_row_to_the_selected_runs_line_at_every_step(standardize):
    scene = scene_of(surface="line-fit", standardize=standardize, vs="momentum,eta=0.02", run=2)
    chart, to_u, to_v = drawn(scene)
    (strokes,), loaded = residuals_in(chart), scene.experiment.loaded
    u, v = np.array(sorted(zip(loaded.sample.u, loaded.sample.v, strict=True))).T
    assert to_u(strokes.x) == pytest.approx(np.repeat(u, 3), abs=0.005)
    assert len(strokes.steps) < scene.run.steps / 2
    for step, (w, b) in enumerate(loaded.in_data_units(scene.runs[1].path.T).T):
        row, line, gap = to_v(strokes.y[np.searchsorted(strokes.steps, step, "right") - 1]).reshape(-1, 3).T
        assert row == pytest.approx(v, abs=0.01)
        assert line == pytest.approx(np.clip(w * u + b, to_v(0), to_v(1)), abs=0.03)
        assert np.isnan(gap).all()


def test_an_exports_residuals_tell_no_more_of_the_rows_than_its_dots(tmp_path):
    run = descentlab.run(data={"hours": [4.7319, 1.2583, 9.0467], "score": [83.1947, 52.6071, 71.3829]}, steps=1)
    replay = run.save(tmp_path / "a.html").read_text(encoding="utf-8")
    packed = json.loads(re.search(r'id="packed">(.*?)</script>', replay)[1])
    block, (dots, _, strokes, _) = base64.b64decode(packed["block"]), json.loads(packed["text"])["charts"][1]["shapes"]
    for axis in "xy":
        seen = np.frombuffer(block, float, 3, dots[axis]["offset"])
        assert np.frombuffer(block, np.float32, 9, strokes[axis]["offset"])[::3] == pytest.approx(seen, abs=1e-6)


def test_classes_and_crowded_tables_get_no_residuals():
    u = np.arange(MOST_RESIDUALS + 1.0)
    scenes = scene_of(surface="logistic"), scene_of(data=(u, u * u)), scene_of(data=(u[1:], u[1:] ** 2))
    assert [len(residuals_in(finish(fit_picture(scene)))) for scene in scenes] == [0, 0, 1]


def test_a_growing_batch_lights_more_rows_until_it_is_all_of_them():
    scene = scene_of(surface="line-fit", method="sgd", batch=4, schedule="grow-batch", period=2, steps=8)
    lit = finish(fit_picture(scene)).marks[-2]
    assert np.isfinite(lit.x).sum(1).tolist() == [4, 4, 8, 8, 16, 16, 0, 0, 0]


def test_a_timestamp_survives_single_precision():
    u = 1.7e9 + np.arange(20.0)
    chart = finish(fit_picture(scene_of(data=(u, np.sin(u)), standardize=True, method="sgd", steps=20)))
    lit = np.float32(chart.marks[-2].x[:-1]).ravel()
    assert np.abs(lit[:, None] - chart.marks[0].x).min(1).max() < 1e-6
    assert len(set(lit)) > 10


@pytest.mark.parametrize("settings", [{"eta": 1e100}, {"start": (0, 1e60)}, {"data": "constant-feature"}])
@pytest.mark.parametrize("surface", ["line-fit", "logistic"])
def test_awkward_runs_can_be_sent(surface, settings):
    chart = finish(fit_picture(scene_of(surface=surface, standardize=True, steps=20, **settings)))
    assert np.isfinite(chart.marks[-1].x[0]).all()
    assert pack({"chart": chart})["block"]


def test_the_largest_table_and_a_long_run_make_a_bounded_chart():
    u = np.random.default_rng(0).normal(size=100_000)
    scene = scene_of(data=(u, u * u), method="sgd", batch=100, steps=20_000, stop="budget")
    chart = finish(fit_picture(scene))
    assert len(chart.marks[0].x) == MOST_DOTS
    assert "1,000 of 100,000" in chart.x.label
    assert chart.marks[-2].x.shape[1] == MOST_LIT
    assert len(pack({"chart": chart})["block"]) < 1_200_000
    assert finish(fit_picture(scene)) is chart
