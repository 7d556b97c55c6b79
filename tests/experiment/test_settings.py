import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import read_number, write_number


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        *(
            ("eta", text, 0.05)
            for text in (" 0.05 ", ".05", "0,05", "5e-2", "5E-2", "1/20", "5*10^-2", np.float64(0.05))
        ),
        *(("steps", text, 10_000) for text in ("10000", "10,000", "10 000", "1e4", "10^4", "10_000", 1e4, "10000.0")),
        *(
            ("start", text, (-2, 1.5))
            for text in ("-2,1.5", "(−2, 1.5)", "[-2 1.5]", "-2; 1,5", "-2, 1,5", [-2, "1.5"])
        ),
        ("start", np.array([1, 2]), (1, 2)),
        ("start", ["(1, 2)", "1.8"], (1, 2)),
        ("start", ["1,5", "2"], (1.5, 2)),
        ("surface", " RosenBrock", "rosenbrock"),
        ("surface", "Line Fit", "line-fit"),
        ("standardize", "FALSE", False),
        ("clip", "off", None),
        ("eta", "2/(L+mu)", "2/(L+mu)"),
    ],
)
def test_values_as_people_type_them(name, typed, meant):
    assert SETTINGS[name].read(typed) == meant


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"eta": float("nan")}, "^eta: .*not a finite number"),
        ({"eta": "inf"}, "^eta: .*not a finite number"),
        ({"eta": 10**400}, "^eta: .*not a finite number"),
        ({"eta": True}, "^eta: .*not a finite number"),
        ({"eta": -1}, "^eta: .*out of range"),
        ({"eta": 0}, "^eta: .*out of range"),
        ({"eta": "1,000"}, "^eta: .*decimal or thousands"),
        ({"eta": "1/(L-mu)"}, "^eta"),
        ({"eta": "1/L", "surface": "rosenbrock"}, "^eta: .*needs L"),
        ({"beta": "kappa"}, "^beta: .*out of range"),
        ({"beta": 1}, "^beta: .*out of range"),
        ({"steps": 2.5}, "^steps: .*whole"),
        ({"steps": "10.000"}, "^steps: .*thousands"),
        ({"steps": 10**7}, "^steps: .*1,000,000"),
        ({"start": "1"}, "^start: .*2 numbers"),
        ({"start": (1, float("nan"))}, "^start: "),
        ({"window": "1,0,0,1"}, "^window: .*left below right"),
        ({"surface": "rosenbrok"}, "^surface: .*Did you mean rosenbrock"),
        ({"method": "adm"}, "^method: .*Did you mean adam"),
        ({"sigm": 1}, "Did you mean sigma"),
        ({"kappa": 10}, "^kappa: It is a setting of ellipse"),
        ({"surface": "bowl", "formula": "x"}, "^surface: .*not both"),
        ({"surface": "saddle", "stop": "gap"}, "^stop: .*f\\*"),
        ({"surface": "huber", "stop": "certificate"}, "^stop: .*μ"),
        ({"schedule": "grow-batch"}, "^schedule: .*noise"),
        ({"formula": "x + sinn(y)"}, "^formula, column 5: .*sin"),
        ({"formula": "+".join(f"x_{i}" for i in range(1, 22))}, "formula: This has 21 variables"),
        ({"vs": "gd,steps=3"}, "^steps: All runs share"),
        ({"vs": ["gd"] * 8}, "^vs: At most 8"),
    ],
)
def test_bad_input_names_the_setting(settings, message):
    with pytest.raises(descentlab.BadInput, match=message):
        descentlab.run(**settings)


def test_good_values_beside_bad_ones_are_kept():
    experiment = Experiment()
    problems = experiment.update({"surface": "ellipse", "kappa": "0", "L": "4", "eta": "nan", "method": "momentum"})
    assert sorted(problem.setting for problem in problems) == ["eta", "kappa"]
    assert (experiment.kappa, experiment.L, experiment.runs[0].method.name) == (25, 4, "momentum")
    assert experiment.runs[0].eta == 0.18 / 4


def test_a_dial_keeps_a_number_and_moves_an_expression():
    experiment = Experiment.of({"surface": "ellipse", "start": "1,1", "vs": "gd,eta=1/L"})
    assert not experiment.update({"L": 20})
    assert [recipe.eta for recipe in experiment.recipes()] == [0.2, 0.05]
    assert experiment.start == (1, 1)


def test_a_new_surface_brings_its_own_start_and_step_but_keeps_what_still_applies():
    experiment = Experiment.of({"eta": "1/L", "clip": 3, "stop": "certificate", "start": "1,1"})
    assert not experiment.update({"surface": "ellipse"})
    assert (experiment.recipe().eta, experiment.stop) == (1 / 9, "certificate")
    assert not experiment.update({"surface": "rosenbrock"})
    recipe = experiment.recipe()
    assert (recipe.eta, recipe.clip, recipe.stop, recipe.steps) == (0.001, 3, "gradient", 2000)
    assert experiment.start == (-1.2, 1)


def test_a_bad_formula_keeps_the_last_good_surface():
    experiment = Experiment.of({"formula": "x^4 + y^2"})
    before = experiment.stated()
    assert experiment.update({"formula": "x^4 + "})
    assert experiment.stated() == before


def test_a_typed_formula_starts_where_it_is_defined_and_in_view():
    assert descentlab.run(formula="x ln(x) + y ln(y)").outcome == "minimum"
    x, y = descentlab.run(formula="(x-100)^2 + y^4", window="98,102,-2,2").path[0]
    assert 98 < x < 102
    assert -2 < y < 2
    experiment = Experiment.of({"formula": "x^2 + y^4"})
    experiment.update({"formula": "x ln(x) + y^2"})
    assert experiment.start[0] > 0


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300))
def test_numbers_survive_being_written(number):
    assert read_number(write_number(number), "any") == number


def test_a_method_racing_itself_survives_a_change_of_surface():
    experiment = Experiment.of({"surface": "ellipse", "eta": 0.05, "vs": ["gd,eta=0.2", "momentum,eta=0.1,beta=0.5"]})
    experiment.update({"surface": "rosenbrock"})
    assert [(recipe.eta, recipe.beta) for recipe in experiment.recipes()] == [(0.00025, 0), (0.001, 0), (0.001, 0.9)]


def test_editing_a_formula_keeps_a_chosen_step():
    experiment = Experiment.of({"formula": "x^2 + y^4", "eta": 0.0123})
    experiment.update({"formula": "2x^2 + y^4"})
    assert experiment.recipe().eta == 0.0123


def test_another_librarys_name_for_a_setting_is_recognised():
    with pytest.raises(descentlab.BadInput, match="Did you mean eta"):
        descentlab.run(learning_rate=0.1)


@pytest.mark.parametrize(
    ("name", "bad"),
    [("eta", -5), ("beta", "banana"), ("sigma", False), ("batch", 1.5), ("method", "adm"), ("schedule", None)],
)
def test_assigning_a_bad_value_raises_and_changes_nothing(name, bad):
    run, seen = Experiment().runs[0], []
    before = run.param.values()
    run.param.watch(seen.append, name)
    with pytest.raises(descentlab.BadInput, match=f"^{name}"):
        setattr(run, name, bad)
    assert (run.param.values(), seen) == (before, [])


def test_an_assigned_value_is_read_and_can_be_watched():
    run, seen = Experiment().runs[0], []
    run.param.watch(lambda event: seen.append(event.new), ["eta", "batch"])
    run.eta, run.batch, run.eta = "1/20", "1,000", "1/L"
    assert seen == [0.05, 1000, "1/L"]


def test_panels_widgets_read_the_declared_bounds_and_choices():
    import panel as pn

    run = Experiment().runs[0]
    beta, batch, method = map(pn.Param(run).widget, ["beta", "batch", "method"])
    assert (beta.start, beta.end, type(batch)) == (0, 0.99, pn.widgets.IntSlider)
    beta.value, method.value = 0.5, method.options["adam"]
    assert (run.beta, run.method.name) == (0.5, "adam")


def test_a_step_carried_to_another_surface_stays_in_range():
    experiment = Experiment.of({"surface": "rosenbrock", "eta": 1e120, "vs": "gd"})
    assert not experiment.update({"surface": "bowl"})
    assert experiment.runs[0].eta == 1e120
