"""A loss that the user writes in Python."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der, rosen_hess

import descentlab
from descentlab.mathematics.losses.own_function import own_surface
from descentlab.problems import BadInput

WEIGHTS = np.array([1.0, 2.0, 3.0])


def wells(x):
    return np.sum((x * x - 1) ** 2)


def slopes(x):
    return 4 * x * (x * x - 1)


@pytest.mark.parametrize("method", ["gd", "adam", "armijo", "newton"])
@pytest.mark.parametrize("variables", [1, 2, 4])
def test_it_takes_the_steps_of_the_same_formula(variables, method):
    settings = {"start": np.linspace(1.5, 2, variables), "method": method, "eta": 0.05, "steps": 20}
    typed = descentlab.run(formula="+".join(f"(x_{i + 1}^2-1)^2" for i in range(variables)), **settings)
    np.testing.assert_allclose(descentlab.run(function=wells, gradient=slopes, **settings).path, typed.path, rtol=1e-7)


def test_thousands_of_variables_and_a_comparison():
    runs = descentlab.compare("bfgs", "cg", function=rosen, gradient=rosen_der, start=np.zeros(6), steps=2000)
    assert [run.outcome for run in runs] == ["minimum"] * 2
    run = descentlab.run(function=wells, gradient=slopes, start=np.full(3000, 1.5), eta=0.05)
    assert (run.stopped_by, run.path.shape) == ("gradient", (run.steps + 1, 3000))
    np.testing.assert_allclose(run.path[-1], 1)


@given(st.integers(0, 10_000), st.sampled_from([2, 5, 80]), st.sampled_from([1e-3, 1, 1e3]))
def test_a_right_gradient_passes_and_one_wrong_by_a_little_does_not(seed, variables, size):
    start = size * np.random.default_rng(seed).standard_normal(variables)
    function = own_surface(rosen, rosen_der, tuple(start)).function
    product = rosen_hess(start) @ start
    np.testing.assert_allclose(function.hessian_times(start, start), product, atol=1e-5 * abs(product).max())
    with pytest.raises(BadInput, match="disagrees"):
        own_surface(rosen, lambda x: 1.05 * rosen_der(x), tuple(start))


@pytest.mark.parametrize(
    ("function", "gradient"),
    [
        (lambda x: abs(x).sum(), np.sign),
        (lambda x: np.float32(wells(x.astype(np.float32) + 2)), lambda x: slopes(x.astype(np.float32) + 2)),
        (lambda x: [wells(x)], lambda x: slopes(x)[:, None]),
        (lambda x: 1e9 + wells(x), lambda x: slopes(x).tolist()),
        (lambda x: np.square(x, out=x).sum(), lambda x: np.multiply(x, 2, out=x)),
    ],
)
def test_kinks_single_precision_columns_and_changes_in_place_are_harmless(function, gradient):
    run = descentlab.run(function=function, gradient=gradient, start=[0, 0, 1], eta=0.01, steps=1, stop="budget")
    np.testing.assert_allclose(
        run.path, [[0, 0, 1], [0, 0, 1] - 0.01 * np.ravel(gradient(np.array([0.0, 0, 1])))], 1e-6
    )


def test_leaving_the_domain_of_the_math_module_is_an_outcome():
    run = descentlab.run(function=lambda x: math.log(x[0]), gradient=lambda x: 1 / x, start=[1], eta=2)
    assert run.outcome == "undefined"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"gradient": None}, "gradient: It is missing"),
        ({"function": "x^2"}, "use formula"),
        ({"start": None}, "start: .* how many variables"),
        ({"function": lambda x: x * x}, r"function: It returns an array of shape \(3,\). It should return one number"),
        ({"function": lambda x: None}, "function: It returns .None."),
        ({"function": lambda x, y, z: x}, "TypeError.* one NumPy array of 3 numbers"),
        ({"gradient": lambda x: slopes(x)[:2]}, r"shape \(2,\). It should return 3 numbers"),
        ({"gradient": lambda x: slopes(x) * [1, -1, 1]}, "disagrees .* along x₂ it gives the slope −"),
        ({"function": lambda x: np.log(-x[0])}, "no finite value"),
        ({"surface": "bowl"}, "not both"),
    ],
)
def test_mistakes_are_named(changes, words):
    with pytest.raises(BadInput, match=words):
        descentlab.run(**{"function": wells, "gradient": slopes, "start": [2, 2, 2]} | changes)


def test_links_and_json_need_the_function_again_and_the_snippet_holds_it(tmp_path):
    run = descentlab.run(function=wells, gradient=slopes, start=[2, 0.3, -2], method="momentum", steps=9)
    for source in run.link, run.save(tmp_path / "run.json"):
        with pytest.raises(BadInput, match="made with a Python function"):
            descentlab.run(source)
        np.testing.assert_array_equal(descentlab.run(source, function=wells, gradient=slopes).path, run.path)
    exec(run.save(tmp_path / "run.py").read_text(encoding="utf-8"), names := {})
    np.testing.assert_array_equal(names["run"].path, run.path)


def test_a_snippet_that_would_not_run_is_refused(tmp_path):
    def tilted(x):
        return WEIGHTS @ x

    for gradient, words in (lambda x: WEIGHTS, "written with def"), (lambda x: WEIGHTS, "uses WEIGHTS from outside"):
        gradient.__name__ = "tilt" if "WEIGHTS" in words else gradient.__name__
        with pytest.raises(BadInput, match=words):
            descentlab.run(function=tilted, gradient=gradient, start=[1, 1, 1], steps=2).save(tmp_path / "run.py")


def test_the_component_follows_changes():
    lab = descentlab.show(function=wells, gradient=slopes, start=[2, 0.3, -2], steps=5)
    lab.eta = 0.01
    np.testing.assert_allclose(lab.result.path[1], [2, 0.3, -2] - 0.01 * slopes(np.array([2, 0.3, -2])))


@pytest.mark.parametrize(
    ("kappa", "odd_one", "outcome"),
    [
        (1, (1, 2), "minimum"),
        (500, (1, 2), "minimum"),
        (1e5, (1, 2), "level-spot"),  # too narrow for a few hundred products to rule out a way down
        (5, (-1e-3, 2), "saddle"),
        (5, (1, 3), "saddle or level-spot"),
        (5, (-1, 4), "saddle or level-spot"),
        (500, (-1e-6, 2), "saddle or level-spot"),
    ],
)
def test_among_many_variables_only_a_minimum_is_called_one(kappa, odd_one, outcome):
    """One term in 600 is c·xᵖ, and the run starts on the level spot."""
    weights, powers = np.geomspace(1, 1 / kappa, 600), np.full(600, 2)
    weights[300], powers[300] = odd_one
    run = descentlab.run(
        function=lambda x: weights @ x**powers,
        gradient=lambda x: weights * powers * x ** (powers - 1),
        start=np.zeros(600),
    )
    assert run.outcome in outcome.split(" or ")


def test_the_usual_eta_does_not_shrink_with_the_number_of_variables():
    few, many = (descentlab.run(function=wells, gradient=slopes, start=np.full(n, 1.5)) for n in (30, 3000))
    assert (many.settings["eta"], many.outcome) == (few.settings["eta"], "minimum")


def test_an_export_is_verified_against_the_function_that_is_given_again(tmp_path):
    descentlab.run(function=wells, gradient=slopes, start=(2, 1.5, 0.5), steps=9).save(file := tmp_path / "run.json")
    assert descentlab.compare(file, function=wells, gradient=slopes).verify()
    assert not descentlab.compare(file, function=lambda x: 2 * wells(x), gradient=lambda x: 2 * slopes(x)).verify()
