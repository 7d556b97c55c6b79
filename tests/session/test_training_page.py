"""What the page says around a model in training."""

import asyncio

import numpy as np
import pytest
from sessions import opened

import descentlab
from descentlab.session.actions.registry import perform
from descentlab.session.parts.pictures import picture_parts


def shown(link):
    return {
        name: part for parts in picture_parts(opened(link)) if isinstance(parts, dict) for name, part in parts.items()
    }


def test_the_rows_that_are_correct_are_counted():
    run = descentlab.run(link := "?v=2&surface=neural-net&hidden=2&steps=30&holdout=0.2")
    (weights, biases, last), rows = np.split(run.path[-1], [4, 6]), run.experiment.loaded.fit.rows
    right = [
        np.sum(each.v == np.sign(np.tanh(each.features.T @ weights.reshape(2, 2).T + biases) @ last[:2] + last[2]))
        for each in (rows.training, rows.held_out)
    ]
    assert "{} of 96 rows classified correctly, and {} of the 24 held out".format(*right) in shown(link)["html:verdict"]
    assert "classed" not in shown(f"{link}&data=noisy-wave")["html:verdict"]


@pytest.mark.parametrize(
    ("link", "do", "changed"),
    [
        ("surface=neural-net&holdout=0.2", "new_draw", "the start and the held-out rows"),
        ("surface=neural-net", "new_draw", "the start"),
        ("surface=line-fit&holdout=0.2", "new_draw", "the held-out rows"),
        ("surface=line-fit", "new_draw", None),
        ("surface=neural-net&holdout=0.2", "new_weights", "the held-out rows"),
        ("surface=neural-net", "new_weights", None),
    ],
)
def test_a_new_seed_says_what_else_it_has_changed(link, do, changed):
    pending = perform(opened(f"?v=2&batch=4&{link}"), {"do": do})
    assert (pending and asyncio.run(pending)["notice"]) == (changed and f"The new seed has also changed {changed}.")


@pytest.mark.parametrize("front", ["y ~", "y ≈", "f(x) :=", "y =="])
def test_what_stands_in_front_of_a_model_is_no_parameter(front):
    assert descentlab.run(surface="curve-fit", model=f"{front} a*exp(b*x)", steps=1).objective.variables == ("a", "b")


@pytest.mark.parametrize(
    ("model", "words"),
    [("w*x + b - y", "y would be fitted"), ("y = mx + b", "I know. For a product"), ("Vmax*x/(K+x)", "one Latin")],
)
def test_a_slip_in_a_model_is_named(model, words):
    with pytest.raises(descentlab.BadInput, match=words):
        descentlab.run(surface="curve-fit", model=model)


def test_a_table_of_three_classes_needs_only_the_class():
    table = {"length": np.arange(12.0) ** 1.5, "width": np.cos(np.arange(12)), "kind": [*"abc"] * 4}
    with pytest.raises(descentlab.BadInput, match="set positive"):
        descentlab.run(surface="logistic", data=table)
    assert descentlab.run(surface="logistic", data=table, positive="b").settings["columns"] == ("length", "kind")


def test_a_model_that_does_better_on_new_rows_is_not_said_to_overfit():
    run = descentlab.run(surface="curve-fit", model="a*exp(-b*x)+c", holdout=0.2, method="adam", steps=200)
    assert 1.05 * run.held_out_loss.min() < run.held_out_loss[-1] < run.loss[-1]
    assert "overfitting" not in run.verdict


def test_a_held_out_loss_that_has_settled_is_not_given_to_sixteen_digits():
    run = descentlab.run(surface="line-fit", data="houses", standardize=True, holdout=0.2, method="armijo")
    assert "The held-out loss ends at 142, within 0.1% of its lowest." in run.verdict


@pytest.mark.parametrize("surface", ["neural-net", "curve-fit"])
def test_a_models_loss_is_known_to_be_bounded_below(surface):
    found = descentlab.view("holds", surface=surface, steps=1).findings.properties["bounded below"]
    assert (found.status, found.value) == ("known", None)
