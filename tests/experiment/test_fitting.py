"""Fits as a user sets them up: columns, classes, held-out rows, models and their limits."""

import json

import numpy as np
import pytest

import descentlab
from descentlab.experiment.data import built_in_names
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE
from descentlab.experiment.storage.records import as_csv, as_json
from descentlab.experiment.storage.saved import read_saved
from descentlab.problems import BadInput

SPECIES = {"data": "penguins", "columns": "bill_length_mm,flipper_length_mm,species", "standardize": True}
DRAWS = np.random.RandomState(0)
X = DRAWS.uniform(0, [100, 5, 1], (30, 3)).round(2)
Y = (X @ [0.5, -3, 8] + 20 + DRAWS.standard_normal(30)).round(2)


@pytest.mark.parametrize("data", built_in_names("neural-net"))
def test_a_network_learns_each_of_its_sets_as_it_opens(data):
    run = descentlab.run(surface="neural-net", data=data)
    assert run.loss[-1] < 0.15 * run.loss[0]
    assert run.fit.accuracy is None or run.fit.accuracy > 0.98


def test_the_noisy_wave_is_overfitted():
    run = descentlab.run(surface="neural-net", data="noisy-wave", holdout=0.5, method="adam")
    assert run.loss[-1] < 0.2 * run.loss[run.best_step]
    assert run.held_out_loss[-1] > 1.5 * run.held_out_loss[run.best_step]


def test_several_features_are_fitted_in_the_datas_own_units():
    run = descentlab.run(surface="line-fit", data=(X, Y), standardize=True, tol=1e-10)
    best = np.linalg.lstsq(np.column_stack([X, np.ones(30)]), Y, rcond=None)[0]
    assert run.objective.variables == ("w₁", "w₂", "w₃", "b")
    assert (*run.fit.w, run.fit.b) == pytest.approx(best) == run.fit.best
    assert run.fit.predict(X[:2]) == pytest.approx(X[:2] @ best[:3] + best[3])
    with pytest.raises(BadInput, match="3 numbers"):
        run.fit.predict([[1, 2]])


def test_scaling_the_houses_turns_a_crawl_into_a_short_run():
    raw, scaled = (descentlab.run(surface="line-fit", data="houses", standardize=each) for each in (False, True))
    assert raw.objective.facts.kappa > 1e5 > 20 > scaled.objective.facts.kappa
    assert (raw.outcome, scaled.outcome) == ("unfinished", "minimum")
    assert raw.fit.best == pytest.approx(scaled.fit.best)


def test_a_standardized_network_predicts_in_the_datas_own_units():
    run = descentlab.run(surface="neural-net", data=(X, Y), columns="1,2,3,4", standardize=True, steps=300)
    errors = run.fit.predict(X) - Y
    assert np.mean(errors**2) / 2 == pytest.approx(run.loss[-1] * Y.var())
    assert errors.std() < 0.1 * Y.std()


@pytest.mark.parametrize("surface", ["logistic", "neural-net"])
def test_one_class_is_told_from_the_rest(surface):
    with pytest.raises(BadInput, match=r"3 values.*positive"):
        Experiment.of({"surface": surface, **SPECIES})
    with pytest.raises(BadInput, match="Did you mean Gentoo"):
        Experiment.of({"surface": surface, "positive": "Gento", **SPECIES})
    experiment = Experiment.of({"surface": surface, "positive": "gentoo", **SPECIES})
    assert experiment.loaded.sample.labels == ("not Gentoo", "Gentoo")
    assert (experiment.loaded.sample.v > 0).sum() == 123
    assert not experiment.update({"columns": "body_mass_g,species"})
    assert not experiment.update({"columns": "body_mass_g,sex"})
    assert experiment.loaded.sample.labels == ("female", "male")


def test_a_few_numbers_are_a_quantity_until_one_is_named():
    given = {"surface": "neural-net", "data": "x,y~" + "~".join(f"{i},{i % 3}" for i in range(9))}
    experiment = Experiment.of(given | {"positive": "2"})
    assert experiment.loaded.sample.v.tolist() == [-1, -1, 1] * 3
    assert not experiment.update({"positive": ""})
    assert experiment.loaded.sample.v.tolist() == [0, 1, 2] * 3


@pytest.mark.parametrize("columns", ["1,4", "1,2,3,4"])
def test_held_out_rows_take_no_part_in_training(columns):
    given = {"surface": "line-fit", "data": (X, Y), "columns": columns, "standardize": True, "start": None}
    run = descentlab.run(**given, holdout="20%", seed=5, steps=20)
    is_held = np.isin(Y, run.experiment.loaded.fit.rows.held_out.v)
    alone = descentlab.run(**given | {"data": (X[~is_held], Y[~is_held])}, steps=20)
    assert is_held.sum() == 6
    assert (run.path == alone.path).all()
    errors = run.fit.predict(X[is_held, : len(run.path[0]) - 1]) - Y[is_held]
    assert run.held_out_loss[-1] == pytest.approx(np.mean(errors**2) / 2)


def test_the_held_out_loss_has_no_penalty():
    run = descentlab.run(surface="neural-net", l2=0.1, holdout=0.25, steps=5)
    held = run.experiment.loaded.fit.rows.held_out
    chance = run.fit.predict(held.features.T)
    assert run.held_out_loss[-1] == pytest.approx(-np.log(np.where(held.v > 0, chance, 1 - chance)).mean())


def test_the_seed_draws_the_split_and_any_start_that_was_not_given():
    experiment = Experiment.of({"surface": "neural-net", "hidden": 2, "holdout": 0.2})
    first, held = experiment.start, experiment.loaded.fit.rows.held_out.digest
    experiment.update({"seed": 1})
    assert first != experiment.start == Experiment.of({"surface": "neural-net", "hidden": 2, "seed": 1}).start
    assert experiment.loaded.fit.rows.held_out.digest != held
    experiment.update({"start": first})
    experiment.update({"seed": 2})
    assert experiment.start == first


@pytest.mark.parametrize(
    "given",
    [
        {"surface": "neural-net", "hidden": (3, 2), "activation": "ReLU", "seed": 4, "holdout": 0.3, "batch": 5},
        {"surface": "logistic", "positive": "Adelie", **SPECIES},
        {"surface": "curve-fit", "model": "f(x) = a + b x", "data": (X[:, 2], Y), "holdout": 0.2},
        {"surface": "line-fit", "data": (X, Y), "columns": "3,1,4", "standardize": True},
        {"surface": "neural-net", "data": (X, [*"abc"] * 10), "columns": "2,3,4", "positive": "b"},
    ],
    ids=lambda given: given["surface"],
)
def test_links_and_files_give_the_same_run(given, tmp_path):
    runs = descentlab.compare("gd", **given, steps=6)
    (file := tmp_path / "run.json").write_text(as_json(runs), encoding="utf-8")
    for source in runs[0].link_with_rows, file:
        assert (descentlab.run(source).path == runs[0].path).all()
    assert "fit" in json.loads(as_json(runs))
    assert read_saved(as_json(runs))["surface"] == given["surface"]
    assert len({line.count(",") for line in as_csv(runs).splitlines()}) == 1


@pytest.mark.parametrize(
    ("given", "setting", "words"),
    [
        ({"surface": "neural-net", "hidden": "4,4,4"}, "hidden", "one or two"),
        ({"surface": "neural-net", "hidden": 0}, "hidden", "one or two"),
        ({"surface": "neural-net", "hidden": "999999,999999"}, "hidden", "limit is 5,000"),
        ({"surface": "neural-net", "data": "chebyshev", "positive": "a"}, "positive", "does not hold classes"),
        ({"surface": "curve-fit", "model": "a t + b"}, "model", "Write x"),
        ({"surface": "curve-fit", "model": "2 x"}, "model", "nothing to fit"),
        ({"surface": "curve-fit", "model": "y = a x +"}, "model", ""),
        ({"surface": "curve-fit", "model": "a ln(x)"}, "model", "no value"),
        ({"surface": "curve-fit", "data": "houses", "columns": "1,2,3"}, "columns", "one feature"),
        ({"surface": "line-fit", "data": "houses", "columns": "1,1,3"}, "columns", "different"),
        ({"surface": "line-fit", "holdout": 20}, "holdout", "out of range"),
        ({"surface": "line-fit", "data": "u,v~1,2", "holdout": 0.5}, "holdout", "only one row"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(given, setting, words):
    with pytest.raises(BadInput, match=words or None) as caught:
        Experiment.of(given)
    assert caught.value.setting == setting


def test_the_page_keeps_its_network_when_a_larger_one_is_refused():
    experiment = Experiment(MOST_STEPS_ON_PAGE)
    assert not experiment.update({"surface": "neural-net", "hidden": "32,32"})
    [problem] = experiment.update({"hidden": "33,33"})
    assert "the page takes 1,200" in problem.reason
    assert experiment.objective.dimension == 1185
