import numpy as np
import pytest

import descentlab
from descentlab.experiment import catalogue
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.data import Upload, built_in_names, choose, reread
from descentlab.experiment.data.text import read_text
from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.losses.from_formula import ellipse
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.methods.suggestions import suggested

FITS = [(kind, name) for kind in ("line-fit", "logistic") for name in built_in_names(kind)]
BOTH = b"hours,score,result\n1,52,no\n2,55,yes\n3,61,no\n4,70,yes\n"


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("surface", "data"), FITS)
def test_every_method_opens_on_a_run_that_descends_in_view(surface, data, standardize):
    for method in METHODS:
        undecayed = {"weight_decay": 0} if method == "adamw" else {}  # its usual λ keeps every coefficient within 1/λ
        run = descentlab.run(surface=surface, data=data, standardize=standardize, method=method, **undecayed)
        assert run.objective.dimension > 2 or run.objective.scale.contains(run.path.T).mean() > 0.9, method
        if data in ("penguins", "houses") and not standardize:  # the valley is too narrow, which is the lesson
            assert run.outcome == ("minimum" if run.stopped_by == "gradient" else "unfinished"), method
        else:
            assert np.median(run.gap[-1 - run.steps // 4 :]) < 0.05 * run.gap[0], method


def test_kappa_before_and_after_is_the_hessians():
    place = Experiment.of({"surface": "line-fit", "data": "penguins"}).loaded
    X = np.column_stack([place.sample.u, np.ones(place.sample.rows)])
    assert place.kappas == pytest.approx((np.linalg.cond(X) ** 2, 1))
    assert Experiment.of({"surface": "line-fit", "data": "constant-feature"}).loaded.kappas is None


def test_an_upload_outlasts_changes_of_surface():
    upload = reread(Upload("mine.csv", BOTH), {})
    experiment = Experiment.of({"surface": "line-fit", "data": upload})
    for surface in ("logistic", "bowl", "line-fit"):
        assert not experiment.update({"surface": surface})
        assert surface == "bowl" or experiment.data is upload
    assert experiment.columns == ("hours", "score")


def test_a_fit_that_the_upload_does_not_suit_opens_its_usual_set():
    upload = reread(Upload("mine.csv", b"hours,score\n1,52\n2,55\n3,61\n"), {})
    experiment = Experiment.of({"surface": "line-fit", "data": upload})
    assert not experiment.update({"surface": "logistic"})
    assert experiment.stated()["data"] == "pass-fail"
    experiment.update({"surface": "line-fit"})
    assert experiment.data is upload


@pytest.mark.parametrize("data", [reread(Upload("mine.csv", BOTH), {}), "a,b~1,2~2,5~3,4"])
def test_a_visitors_table_stays_out_of_the_shared_cache(data):
    before = catalogue._built_in_fit.cache_info()
    Experiment.of({"surface": "line-fit", "data": data})
    assert catalogue._built_in_fit.cache_info() == before
    assert Experiment.of({"surface": "line-fit"}).loaded.own == ""


def test_prices_settle_what_a_comma_means_and_ja_is_the_positive_class():
    prices = choose(read_text("area\tprice\n1,200\t$250,000\n900\t$180,000\n"), "line-fit")
    assert (prices.u.tolist(), prices.v.tolist()) == ([1200, 900], [250_000, 180_000])
    assert choose(read_text("h;ok\n1;nein\n2;Ja\n"), "logistic").labels == ("nein", "Ja")


def test_the_ellipse_of_the_studies_is_the_one_in_the_menu():
    ours, theirs = ellipse(30.0, 10.0, 30.0), presets()["ellipse"].objective({"kappa": 30.0, "L": 10.0, "angle": 30.0})
    assert (ours.function, ours.facts, ours.scale.window) == (theirs.function, theirs.facts, theirs.scale.window)
    for method in ("nesterov-schedule", "adagrad", "rmsprop", "adam"):  # whose η the study searches for
        assert suggested(ours, METHODS[method]) == suggested(theirs, METHODS[method])
