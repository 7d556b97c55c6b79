"""What an experiment keeps, and what it suggests, when its surface changes."""

import pytest

import descentlab
from descentlab.experiment.experiment import Experiment
from descentlab.tasks.pausable import finish

BOX = {"formula": "xy + 64/x + 64/y", "window": "0,10,0,10", "start": "8,2"}


def test_a_formulas_step_comes_from_its_own_window_and_start():
    run = descentlab.run(**BOX)
    assert run.settings["eta"] == 0.05  # 0.8 over the curvature at the start, which is 16
    assert run.path[-1] == pytest.approx([4, 4], abs=1e-4)
    assert descentlab.run(**BOX, eta=0.3).steps == 46
    assert descentlab.run(**BOX, tune=True).steps <= 46


@pytest.mark.parametrize("method", ["gd", "momentum", "adam"])
def test_the_step_is_the_same_wherever_the_formula_is_moved(method):
    def opening(a):
        formula, window = f"(x-{a})^4 + cosh(y-{a})", (a - 2, a + 2, a - 2, a + 2)
        return Experiment.of({"formula": formula, "window": window, "start": (a + 1, a - 1), "method": method}).recipe()

    assert opening(0).eta == opening(500).eta


@pytest.mark.parametrize("order", [("window", "start"), ("start", "window")])
def test_typing_them_one_at_a_time_gives_the_same_experiment(order):
    experiment = Experiment.of({"formula": BOX["formula"]})
    for name in order:
        assert not experiment.update({name: BOX[name]}, is_typed=True)
    assert experiment.stated() == Experiment.of(BOX).stated()


def test_a_typed_window_leaves_a_chosen_start_and_step_alone():
    experiment = Experiment.of(BOX | {"eta": 0.3})
    experiment.update({"window": "3,5,3,5"}, is_typed=True)
    assert (experiment.start, experiment.recipe().eta) == ((8, 2), 0.3)


@pytest.mark.parametrize("window", ["3.999,4.001,3.999,4.001", "-1e4,1e4,-1e4,1e4", "50,51,50,51"])
def test_a_pan_or_zoom_changes_neither_the_run_nor_its_link_nor_tune(window):
    still, panned = Experiment.of(BOX), Experiment.of(BOX)
    panned.update({"window": window})
    runs = [finish(each.descend())[0] for each in (still, panned, Experiment.of(panned.stated()))]
    assert len({(run.path.tobytes(), run.outcome) for run in runs}) == 1
    for each in (still, panned):
        finish(each.tune())
    assert still.recipe() == panned.recipe()


def test_a_click_leaves_the_step_alone():
    experiment = Experiment.of(BOX)
    surface = experiment.objective
    experiment.update({"start": (1, 1)})
    experiment.update({"formula": BOX["formula"]})
    assert (experiment.recipe().eta, experiment.objective) == (0.05, surface)


def test_a_formula_is_found_as_it_was_left():
    experiment = Experiment.of(BOX | {"eta": 0.3, "steps": 77, "vs": ["gd,eta=0.1", "momentum,beta=0.4"]})
    experiment.update({"window": "1,9,1,9", "start": "7,3"})
    before = experiment.snapshot()
    for surface in ("rosenbrock", "line-fit"):
        experiment.update({"surface": surface})
    assert not experiment.update({"formula": BOX["formula"]})
    assert (experiment.snapshot().deciding, experiment.window) == (before.deciding, (1, 9, 1, 9))


def test_a_method_picked_meanwhile_gets_the_formulas_suggestion_and_another_formula_starts_afresh():
    experiment = Experiment.of(BOX)
    experiment.update({"surface": "bowl", "method": "momentum"})
    other = experiment.copy()
    experiment.update({"formula": BOX["formula"]})
    assert experiment.stated() == Experiment.of(BOX | {"method": "momentum"}).stated()
    other.update({"formula": "x^4 + y^2"})
    assert other.stated() == Experiment.of({"formula": "x^4 + y^2", "method": "momentum"}).stated()


def test_an_edit_keeps_the_formulas_window():
    experiment = Experiment.of(BOX)
    experiment.update({"formula": "xy + 64/x + 32/y"})
    assert experiment.stated() == Experiment.of(BOX | {"formula": "xy + 64/x + 32/y"}).stated()


TABLE = "a,b,c~" + "~".join(f"{n},{n * n % 7},{n % 5 if n % 4 else ''}" for n in range(24))


@pytest.mark.parametrize("change", [{"standardize": True}, {"columns": "b,a"}, {"columns": "a,c"}])
@pytest.mark.parametrize("method", ["gd", "sgd"])
def test_another_view_of_the_data_keeps_the_batch_and_all_else_that_was_chosen_but_the_step(change, method):
    fit = {"surface": "line-fit", "data": TABLE, "method": method}
    chosen = {"batch": 16, "steps": 321, "vs": "momentum,beta=0.4,batch=2"}
    experiment = Experiment.of(fit | chosen | {"eta": 1e-7})
    assert not experiment.update(change)
    assert experiment.stated() == Experiment.of(fit | chosen | change).stated()


@pytest.mark.parametrize("method", ["gd", "sgd"])
def test_a_batch_of_all_rows_stays_all(method):
    experiment = Experiment.of({"surface": "line-fit", "data": TABLE, "columns": "a,c", "method": method, "batch": 18})
    experiment.update({"columns": "a,b"})
    assert experiment.runs[0].batch == experiment.objective.rows == 24


@pytest.mark.parametrize("window", ["7.999,8.001,1.999,2.001", "-3,3,-3,3"])
def test_a_link_made_after_a_zoom_keeps_the_formulas_own_window(window):
    zoomed = Experiment.of(BOX)
    zoomed.update({"window": window})
    again = Experiment.of(zoomed.stated())
    assert (again.objective, again.window, again.stated()) == (zoomed.objective, zoomed.window, zoomed.stated())
