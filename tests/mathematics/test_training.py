"""Weight decay, damped Newton, shuffled epochs and early stopping."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sessions import opened

import descentlab
from descentlab.experiment.storage.records import as_csv, as_json
from descentlab.mathematics.methods.draws import row_draws
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.stopping import Patience
from descentlab.problems import BadInput
from descentlab.session.parts.sliders import slider_for
from descentlab.tasks.pausable import finish

SHIFTED = {"formula": "(x-1)^2 + 2(y-2)^2", "start": (3, -1)}  # with decay λ it rests at (2/(2+λ), 8/(4+λ))
DECAYING = [name for name, method in METHODS.items() if not method.searches]
OVERFITTING = {"surface": "neural-net", "data": "noisy-wave", "holdout": 0.3, "method": "adam", "steps": 400}


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov", "adagrad", "adam", "newton"])
def test_weight_decay_holds_a_run_at_the_ridge_solution(method):
    eta = {"eta": 0.3} if METHODS[method].stride else {}
    run = descentlab.run(**SHIFTED, **eta, method=method, weight_decay=0.5, steps=900)
    np.testing.assert_allclose(run.path[-1], (2 / 2.5, 8 / 4.5), atol=1e-4)
    assert run.loss[-1] == pytest.approx(0.2**2 + 2 * (2 / 9) ** 2, rel=1e-3)
    assert (run.outcome, run.bounds) == ("held-by-decay", [])
    assert "settles beside the minimum, 0.3 away. Weight decay λ = 0.5" in run.verdict


def test_adamw_shrinks_the_point_apart_from_the_gradient():
    first = {
        name: descentlab.run(**SHIFTED, method=name, eta=0.1, weight_decay=0.5, steps=1) for name in ("adam", "adamw")
    }
    np.testing.assert_allclose(first["adam"].path[1], (2.9, -0.9))
    np.testing.assert_allclose(first["adamw"].path[1], (3 * 0.95 - 0.1, -0.95 + 0.1))
    assert descentlab.run(method="adamw").settings["weight_decay"] == 0.01
    plain = descentlab.run(**SHIFTED, method="adamw", weight_decay=0)
    np.testing.assert_array_equal(descentlab.run(plain.link).path, descentlab.run(**SHIFTED, method="adam").path)
    held = descentlab.run(**SHIFTED, method="adamw", weight_decay=2)  # it cannot stay beyond 1/λ
    assert (held.outcome, held.path[-1].max() < 0.5) == ("held-by-decay", True)


def test_weight_decay_comes_after_clipping():
    run = descentlab.run(start=(3, 4), eta=0.1, clip=1, weight_decay=0.5, steps=1)
    np.testing.assert_allclose(run.path[1], np.array([3, 4]) * (1 - 0.1 * (1 / 5 + 0.5)))


def test_a_run_still_on_its_way_is_not_said_to_be_held():
    assert descentlab.run(**SHIFTED, weight_decay=0.5, eta=0.001, steps=50).outcome == "unfinished"
    assert descentlab.run(weight_decay=0.5).outcome == "minimum"  # the bowl's is at 0
    balanced_on_a_ridge = descentlab.run(formula="(x-1)^2 - y^2 + y^4", start=(3, 0), weight_decay=0.5)
    assert balanced_on_a_ridge.outcome == "unfinished"


def test_a_held_run_is_placed_by_the_minimum_of_its_own_hollow():
    run = descentlab.run(surface="rastrigin", start=(0, 2), eta=0.001, weight_decay=0.5)
    assert "settles beside a minimum, 0.0025 away" in run.verdict  # λy/f″ = 0.5 · 1.99/398


def test_weight_decay_moves_the_edge_of_stability_wherever_it_is_shown():
    where = {"surface": "ellipse", "weight_decay": 1}  # L + λ = 10
    assert [descentlab.run(**where, eta=eta).outcome for eta in (0.19, 0.2, 0.21)] == ["minimum", "cycling", "diverged"]
    assert "curvature to 10, and η = 0.21 is above the edge, 0.2" in descentlab.run(**where, eta=0.21).verdict
    found = descentlab.view("maps", **where, steps=20).findings
    np.testing.assert_array_equal(found.map.ended("diverged")[0], found.map.axes["eta"] > 0.2)
    assert found.exact.largest_eta(0) == pytest.approx(0.2)
    assert descentlab.view("step", **where, eta=0.2).findings.sharpness.edge[0] == pytest.approx(9)
    assert slider_for(opened("surface=ellipse&weight_decay=1"), "eta").landmarks[-1].value == pytest.approx(0.2)
    assert descentlab.run(surface="saddle", weight_decay=2).outcome != "unbounded"


def test_tune_with_weight_decay_settles_soonest():
    assert descentlab.run(**SHIFTED, weight_decay=1, tune=True).settings["eta"] == pytest.approx(2 / 8, rel=0.05)


def test_weight_decay_voids_the_exact_floor():
    study = descentlab.view("noise", method="sgd", weight_decay=0.1, seeds=2, steps=20).findings.selected
    assert (study.floor, study.why_no_floor, study.why_no_bound) == (None, *["weight decay is on"] * 2)


@pytest.mark.parametrize("method", DECAYING)
def test_the_arrows_add_up_with_weight_decay(method):
    step = descentlab.view("step", **SHIFTED, method=method, weight_decay=0.3, sigma=1, clip=2, at=3).findings.step
    np.testing.assert_allclose(sum(piece.vector for piece in step.pieces), step.vector, atol=1e-12)
    assert "weight decay" in step.pieces[-1].name
    assert step.model is step.t is None


def test_a_line_search_refuses_weight_decay():
    with pytest.raises(BadInput, match="weight decay"):
        descentlab.run(method="bfgs", weight_decay=0.1)


def test_damped_newton_arrives_where_newton_flies_off():
    where = {"formula": "sqrt(1+x^2) + sqrt(1+y^2)", "start": (2, 3)}
    steps = [descentlab.view("step", **where, method="damped-newton", at=k).findings for k in range(5)]
    assert [each.step.parts.t for each in steps] == [1 / 8, 1, 1, 1, 1]
    assert (steps[0].step.run.steps, steps[0].step.run.outcome) == (5, "minimum")
    np.testing.assert_allclose(steps[0].step.end, (2 - 10 / 8, 3 - 30 / 8))  # Newton's step is −x(1 + x²)
    assert descentlab.run(**where, method="newton").outcome == "diverged"
    cut = steps[1].slice  # a full step lands at the bottom of the model
    assert cut.t[cut.model(cut.t).argmin()] == pytest.approx(cut.landing)


def test_the_quadratic_model_of_a_quadratic_is_its_own_contour():
    view = descentlab.view("step", surface="ellipse", angle=30, method="damped-newton")
    ring = next(mark for mark in view.marks if mark.label == "quadratic model")
    run = view.runs[0]
    np.testing.assert_allclose(run.objective.function.value(np.array([ring.x, ring.y])), run.loss[0])


@settings(max_examples=15)
@given(st.floats(-4, 4), st.floats(-4, 4))
def test_damped_newton_never_goes_uphill(x, y):
    run = descentlab.run(surface="himmelblau", method="damped-newton", start=(x, y))
    assert (np.diff(run.loss) <= 0).all()
    assert run.outcome == "minimum"


def test_a_method_with_a_matrix_is_refused_beyond_its_limit():
    with pytest.raises(BadInput, match="at most 500 variables"):
        descentlab.run(surface="spectrum", dim=600, method="newton")
    with pytest.raises(BadInput, match="at most 500 variables"):
        descentlab.compare("gd", "damped-newton", surface="spectrum", dim=600)
    session = opened("surface=spectrum&dim=10&method=newton")
    session.change({"dim": 600})
    assert (session.experiment.runs[0].method.name, len(session.problems)) == ("gd", 1)


@given(st.integers(2, 30), st.integers(1, 29), st.integers(0, 99))
def test_each_epoch_uses_every_row_once(rows, batch, seed):
    batch = min(batch, rows - 1)
    per_epoch = -(-rows // batch)
    recipe = Recipe(METHODS["sgd"], 3 * per_epoch, batch=batch, seed=seed, sampling="shuffle")
    drawn = list(row_draws(recipe, rows))
    assert (np.sort(np.concatenate(drawn).reshape(3, rows)) == np.arange(rows)).all()
    assert {len(each) for each in drawn[: per_epoch - 1]} == {batch}
    together = row_draws(replace(recipe, seed=np.array([seed + 1, seed])), rows)
    assert all((both[:, 1] == alone).all() for both, alone in zip(together, drawn, strict=True))


def test_epochs_count_the_rows_that_were_used():
    where = {"surface": "line-fit", "method": "sgd", "batch": 10, "steps": 6}  # of 24 rows
    shuffled = descentlab.run(**where, sampling="shuffle")
    np.testing.assert_allclose(shuffled.epochs * 24, [0, 10, 20, 24, 34, 44, 48])
    first, second = np.concatenate(list(row_draws(shuffled.recipe, 24))).reshape(2, 24)
    assert (first != second).any()
    np.testing.assert_array_equal(descentlab.run(shuffled.link).path, shuffled.path)
    np.testing.assert_allclose(descentlab.run(**where).epochs * 24, range(0, 70, 10))
    chart = descentlab.view("loss", shuffled, axis="epochs", theory=False).charts[0]
    assert (chart.x.label, chart.marks[-1].x[-1], shuffled.bounds) == ("epochs", 2, [])
    assert descentlab.view("loss", axis="epochs").charts[0].x.label == "step k"


@given(st.lists(st.sampled_from([0.0, 1.0, 2.0, 3.0]), min_size=2, max_size=20), st.integers(1, 5), st.integers(1, 19))
def test_patience_does_not_depend_on_how_the_steps_arrive(losses, steps, cut):
    patience, cut = Patience(steps), min(cut, len(losses) - 1)
    found = np.concatenate([patience.runs_out(np.array(part)) for part in (losses[:cut], losses[cut:])])
    assert found.tolist() == [k - np.argmin(losses[: k + 1]) >= steps for k in range(len(losses))]


def test_early_stopping_names_the_best_step():
    whole, early = descentlab.run(**OVERFITTING), descentlab.run(**OVERFITTING, stop="holdout", patience=60)
    np.testing.assert_allclose(whole.held_out_loss, whole.objective.held_out.value(whole.path.T))
    best = int(whole.held_out_loss.argmin())
    assert (early.outcome, early.best_step, early.steps) == ("stopped-early", best, best + 60)
    assert f"was best at step {best}" in early.verdict
    assert descentlab.run(early.link).steps == early.steps
    batch = replace(early.recipe, eta=np.array([0.005, early.recipe.eta]))
    assert finish(endings(early.objective, batch, early.path[0])).steps[1] == early.steps
    with pytest.raises(BadInput, match="kept out of training"):
        descentlab.run(surface="line-fit", stop="holdout")


@pytest.mark.parametrize("theory", [False, True])
@pytest.mark.parametrize(
    "where", [OVERFITTING, {"surface": "line-fit", "holdout": 0.3, "steps": 50}], ids=["net", "line"]
)
def test_the_held_out_loss_is_drawn_with_its_lowest_point(where, theory):
    view = descentlab.view("loss", **where, theory=theory)
    run, marks = view.runs[0], {mark.label: mark for mark in view.charts[0].marks}
    np.testing.assert_array_equal(marks["held out"].y, run.held_out_loss[marks["held out"].steps])
    np.testing.assert_array_equal(marks["training"].y, run.loss[marks["training"].steps])
    assert marks[f"lowest, at step {run.best_step}"].y == run.held_out_loss.min()


def test_the_held_out_loss_is_exported():
    runs = descentlab.compare("gd", {"method": "sgd", "sampling": "shuffle"}, surface="line-fit", holdout=0.25, steps=3)
    rows = list(csv.DictReader(io.StringIO(as_csv(runs))))
    assert [float(row["held_out_loss"]) for row in rows] == [*runs[0].held_out_loss, *runs[1].held_out_loss]
    assert [float(row["epoch"]) for row in rows[:4]] == [0, 1, 2, 3]
    record = json.loads(as_json(runs))["runs"][1]
    assert (record["held_out_loss"], record["best_step"]) == (runs[1].held_out_loss.tolist(), runs[1].best_step)


def test_a_lucky_short_walk_on_huber_is_no_noise_floor():
    where = {"surface": "huber", "start": (-1.93, -0.02), "steps": 100, "seed": 78}
    assert descentlab.run(**where, sigma=3, eta=1.9).outcome == "unfinished"
    assert descentlab.run(**where, sigma=0.05, eta=1).outcome == "noise-floor"


def test_in_one_variable_a_product_does_not_read_as_a_difference():
    (line,) = descentlab.view("step", surface="parabola", start=-2, eta=0.1).findings.rule
    assert line.replace("{", "").replace("}", "") == "x_1 = (-2) - 0.1 (-2) = (-1.8)"
