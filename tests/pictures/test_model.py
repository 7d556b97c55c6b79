"""The model's picture shows what the run predicts, in a bounded number of frames."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

import descentlab
from descentlab.experiment.settings.viewing import Viewing
from descentlab.pictures.charts.chart import Counter, Dots, Flipbook, Shading
from descentlab.pictures.charts.packing import pack
from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.exports.formats import KINDS
from descentlab.pictures.exports.subject import Subject
from descentlab.pictures.fit import fit_picture
from descentlab.pictures.model import MOST_FRAMES
from descentlab.pictures.rows import Scatter
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import finish


def drawn(*methods, exact_at=None, **settings):
    runs = descentlab.compare(*methods or ["gd"], **settings)
    return runs[0], finish(fit_picture(Scene(runs.experiment, Viewing(), runs), exact_at))


def of_kind(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def in_units(axis, shares):
    return axis.low + np.asarray(shares) * (axis.high - axis.low)


@pytest.mark.parametrize(
    "settings",
    [{"surface": "curve-fit"}, {"surface": "neural-net", "data": "study-hours", "standardize": True}],
    ids=str,
)
def test_the_curve_is_the_models_in_the_datas_units(settings):
    run, chart = drawn(steps=30, **settings)
    scatter, [curve] = Scatter.of(run.experiment.loaded), of_kind(chart, Flipbook)
    assert curve.steps.tolist() == [*range(31)]
    assert in_units(scatter.y, curve.y[-1]) == pytest.approx(run.fit.predict(in_units(scatter.x, curve.x)))
    assert not of_kind(chart, Counter)


def test_a_logistic_boundary_is_its_straight_line():
    run, chart = drawn(surface="logistic", data="moons", standardize=True, steps=20)
    scatter, [line] = Scatter.of(run.experiment.loaded), of_kind(chart, Flipbook)
    log_odds = np.dot(run.fit.w, [in_units(scatter.x, line.x[-1]), in_units(scatter.y, line.y[-1])]) + run.fit.b
    assert np.isfinite(log_odds).sum() > 20
    assert np.nanmax(abs(log_odds)) < 1e-9


def test_each_row_lies_on_ground_of_its_own_colour_once_it_is_learnt():
    _, chart = drawn(surface="neural-net", data="xor", steps=400, holdout=0.25)
    [shading], dots = of_kind(chart, Shading), of_kind(chart, Dots)
    assert [sum(len(each.x) for each in dots if each.shape == shape) for shape in ("disc", "hollow")] == [90, 30]
    for each in (each for each in dots if each.shape == "disc"):
        row, column = np.rint(np.array([each.y, each.x]) * (shading.chances.shape[1] - 1)).astype(int)
        assert ((shading.chances[-1, row, column] > 127) == (each.color == "class1")).all()


def test_with_more_features_predictions_stand_against_the_truth():
    run, chart = drawn(surface="line-fit", data="houses", standardize=True, holdout=0.2)
    diagonal, (training, held) = chart.marks[0], of_kind(chart, Flipbook)
    assert (len(training.x), len(held.x), held.is_hollow) == (32, 8, True)
    rows, slope = run.experiment.loaded.fit.rows.training, diagonal.y[1] - diagonal.y[0]
    errors = (training.y[-1] - diagonal.y[0]) / slope - training.x
    assert errors * np.ptp(rows.v) / np.ptp(training.x) == pytest.approx(run.fit.predict(rows.features.T) - rows.v)


def test_long_runs_share_a_bounded_number_of_frames_and_say_which_is_shown():
    _, chart = drawn("gd", "adam", "sgd", surface="neural-net", hidden=4, steps=1500, stop="budget", exact_at=777)
    [counter], [shading] = of_kind(chart, Counter), of_kind(chart, Shading)
    assert counter.steps.tolist() == shading.steps.tolist()
    assert {0, 1, 2, 777, 1500} <= {*counter.steps.tolist()}
    assert len(counter.steps) < MOST_FRAMES / 2
    assert len(pack({"chart": chart})["block"]) < 500_000


@pytest.mark.parametrize("data", ["moons", "chebyshev", "houses"])
def test_a_run_that_blows_up_is_still_drawn(data):
    run, chart = drawn(surface="neural-net", data=data, activation="relu", eta=1e30, steps=20)
    assert run.loss.max() > 1e20
    assert pack({"chart": chart})["block"]


@pytest.mark.parametrize(("kind", "theme"), [("png", "dark"), ("gif", "light")])
def test_a_figure_gives_the_shaded_model_its_largest_panel(kind, theme):
    runs = descentlab.compare("adam,eta=1", surface="neural-net", data="circles", steps=25)
    image = Image.open(io.BytesIO(KINDS[kind].write(Subject.of(runs, Viewing(), {"theme": theme}))))
    image.seek(getattr(image, "n_frames", 1) - 1)
    pixels = np.asarray(image.convert("RGB"), float)
    outside = (abs(pixels - 255 * np.array(to_rgb(THEMES[theme]["class0-wash"]))).max(axis=2) < 12).mean()
    assert outside > 0.12


def test_an_exported_model_gives_no_more_of_a_users_rows_than_the_eye_gets():
    draws = np.random.RandomState(0)
    runs = descentlab.compare("gd", surface="line-fit", data=draws.rand(20, 4), columns="1,2,3,4", steps=3)
    [dots] = of_kind(Subject.of(runs, Viewing(), {}).model, Flipbook)
    assert (np.diff(dots.x) >= 0).all()
    assert dots.x * 500 == pytest.approx(np.rint(dots.x * 500))
