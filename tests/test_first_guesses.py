"""What people try before they have read the manual."""

import warnings

import numpy as np
import pytest

import descentlab
from descentlab import BadInput
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.mathematics.losses.from_formula import typed_surface


@pytest.mark.parametrize("place", ["surface", "formula", "f", "loss", "grad"])
def test_a_function_in_the_wrong_place_is_shown_the_right_one(place):
    with pytest.raises(BadInput, match=f"^{place}: .*function=… with gradient=…"):
        descentlab.run(**{place: np.sum})


def test_a_function_given_first_is_not_taken_for_a_link():
    with pytest.raises(BadInput, match="function=… with gradient=…"):
        descentlab.run(np.sum)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("target", "columns"), ("test_size", "holdout"), ("layers", "hidden"), ("random_state", "seed")],
)
def test_another_librarys_name_leads_to_ours(theirs, ours):
    with pytest.raises(BadInput, match=f"Did you mean {ours}"):
        descentlab.run(**{theirs: 1})


def test_runs_may_come_as_one_list():
    race = descentlab.compare([{"eta": eta} for eta in (0.1, 0.5)], steps=3)
    assert [run.settings["eta"] for run in race] == [0.1, 0.5]


def test_results_cannot_be_compared_afterwards():
    run = descentlab.run(steps=1)
    with pytest.raises(BadInput, match="takes no results"):
        descentlab.compare(run, run)


def test_a_float32_is_read_without_a_warning():
    with warnings.catch_warnings(action="error"):
        assert descentlab.run(eta=np.float32(0.5), steps=1).settings["eta"] == 0.5


def test_a_column_is_told_from_the_parameter_of_the_same_name():
    assert descentlab.run(data={"a": [1, 2, 3], "b": [2, 4, 7]}, steps=1).fit.model == "“b” = w·a + b"


def test_the_help_of_view_names_every_view():
    assert all(f'"{name}"' in descentlab.view.__doc__ for name in VIEWING["view"].options())


@pytest.mark.parametrize(
    ("typed", "head"),
    [
        ("J(w,b) = w^2 + b^2", "f = J(w, b)"),
        (r"J(\theta) = \theta^2", r"f = J(\theta)"),
        (r"\mathcal{L}(x, y) = x^2 + y^2", "f = L(x, y)"),
        ("f(w,b) = w^2 + b^2", "f(w, b)"),
        ("cost(w,b) = w^2 + b^2", "f(w, b)"),
        ("z = x^2 + y^2", "f"),
    ],
)
def test_a_loss_keeps_the_letter_that_it_was_typed_with(typed, head):
    assert typed_surface(typed).head == head
