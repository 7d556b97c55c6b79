import pytest

from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.theory.studies.scaling import TURNED, Growth, Trial, growth
from descentlab.tasks.pausable import finish


def measured(name, angle=0.0):
    return finish(growth(METHODS[name], angle))


@pytest.mark.parametrize(
    ("method", "steps"), [("gd", [346, 3454, 34539]), ("nesterov", [63, 165, 387]), ("armijo", [117, 1034, 7187])]
)
def test_reference_counts(method, steps):
    assert [trial.steps for trial in measured(method).trials if trial.kappa in (100, 1000, 10_000)] == steps


@pytest.mark.parametrize(
    ("method", "slope", "within"),
    [
        ("gd", 1, 0.01),
        ("momentum", 0.5, 0.06),
        ("nesterov", 0.5, 0.1),
        ("nesterov-schedule", 0.5, 0.1),
        ("newton", 0, 0),
    ],
)
def test_fitted_slopes(method, slope, within):
    assert measured(method).slope == pytest.approx(slope, abs=within)


def test_conjugate_gradients_takes_two_steps_whatever_kappa():
    assert max(trial.steps for trial in measured("cg").trials) == 2


def test_turning_the_ellipse_matters_only_to_a_method_that_scales_each_axis():
    assert measured("momentum", TURNED).trials == measured("momentum").trials
    assert measured("adam").slope == pytest.approx(0, abs=0.05)
    assert measured("adam", TURNED).slope > 0.4


def test_the_fit_leaves_out_small_kappa_and_runs_that_did_not_finish():
    points = [(1, 500), (10, 20), (100, 200), (1000, 2000), (10_000, None)]
    trials = tuple(Trial(kappa, {}, steps) for kappa, steps in points)
    assert Growth(METHODS["gd"], 0, "", trials).slope == pytest.approx(1)
    assert Growth(METHODS["gd"], 0, "", trials[:3]).slope is None


def test_it_is_measured_once():
    measured("momentum")
    assert list(growth(METHODS["momentum"])) == []
