import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import descentlab
from descentlab.mathematics.theory.guarantees.bounds import THEOREMS, examine, measured, rate_bounds
from descentlab.mathematics.theory.guarantees.rounding import rounding_level

TUNED = "(sqrt(kappa)-1)/(sqrt(kappa)+1)"
tenths = st.integers(-30, 30).map(lambda n: n / 10)


@st.composite
def quadratics(draw):
    """Convex, at times singular, at times far from the origin or raised high, and typed out term by term."""
    a, b = draw(st.integers(1, 4)), draw(st.integers(-4, 4))
    ridge, x0 = draw(st.sampled_from([0, 0, 1, 0.25, 2**-10])), draw(st.sampled_from([0, 1, -3, 100]))
    c, lift = draw(st.integers(-3, 3)), draw(st.sampled_from([0, -7, 1e6]))
    if draw(st.booleans()):
        return {"formula": f"({a}x + ({b})y - ({c}))^2 + {ridge}(x - ({x0}))^2 + ({lift})"}
    terms = {"x^2": a * a + ridge, "x*y": 2 * a * b, "y^2": b * b, "x": -2 * (a * c + ridge * x0), "y": -2 * b * c}
    return {"formula": " + ".join(f"({factor})*{name}" for name, factor in terms.items()) + f" + ({lift})"}


@st.composite
def fits(draw):
    u = draw(st.lists(tenths, min_size=4, max_size=8) | st.just([2.0] * 5))
    if draw(st.booleans()):
        v = draw(st.lists(tenths, min_size=len(u), max_size=len(u)))
        return {"surface": "line-fit", "data": {"u": u, "v": v}}
    v = [0, 1, *draw(st.lists(st.sampled_from([0, 1]), min_size=len(u) - 2, max_size=len(u) - 2))]
    return {"surface": "logistic", "data": {"u": u, "v": v}, "l2": draw(st.sampled_from([0, 0.01, 1]))}


surfaces = st.one_of(
    quadratics(),
    fits(),
    st.fixed_dictionaries(
        {
            "surface": st.just("ellipse"),
            "kappa": st.floats(1, 1e4),
            "L": st.floats(1e-3, 1e3),
            "angle": st.floats(0, 90),
        }
    ),
    st.fixed_dictionaries({"surface": st.just("huber"), "delta": st.floats(1e-3, 2)}),
    st.sampled_from(["bowl", "trough", "rastrigin"]).map(lambda name: {"surface": name}),
)
short = st.just(1) | st.floats(0.01, 1)
recipes = st.one_of(
    (short | st.floats(1, 2.1)).map(lambda share: {"method": "gd", "eta": f"{share}/L"}),
    short.map(lambda share: {"method": "nesterov-schedule", "eta": f"{share}/L"}),
    st.fixed_dictionaries(
        {
            "method": st.just("armijo"),
            "eta": st.floats(0.01, 30),
            "c": st.floats(0.01, 0.9),
            "shrink": st.floats(0.1, 0.9),
        }
    ),
    st.just({"method": "exact"}),
    st.just({"method": "nesterov", "eta": "1/L"}),
)


@settings(max_examples=400, deadline=None)
@given(surfaces, recipes, st.tuples(tenths, tenths), st.sampled_from([30, 300]))
def test_no_bound_is_crossed_beyond_rounding(where, how, start, steps):
    facts = descentlab.run(**where, steps=1).objective.facts
    if how["method"] == "nesterov" and facts.kappa:
        how = how | {"beta": TUNED}
    run = descentlab.run(**where, **how, start=start, steps=steps, stop="budget")
    for bound in rate_bounds(run):
        series, level = measured(run, bound.quantity), rounding_level(run, bound.quantity)
        assert len(bound.values) == len(series)
        # All three quantities are squares of a length, and rounding adds to the length.
        allowed = (np.sqrt(bound.values) + np.sqrt(level)) ** 2 * (1 + 1e-9) + np.finfo(float).tiny
        assert not (series > allowed).any(), bound.name
        # The allowance must not be what makes this test pass. Backtracking really does stall far sooner.
        assert level <= (1e-6 if how["method"] == "armijo" else 1e-10) * (1 + abs(run.loss).max())


def by_name(run):
    return {bound.name: bound for bound in rate_bounds(run)}


@pytest.mark.parametrize("N", [1, 2, 5, 50])
def test_huber_meets_the_tight_bound(N):
    run = descentlab.run(surface="huber", delta=1 / (2 * N + 1), eta=1, start=(1, 0), steps=N, stop="budget")
    bounds = by_name(run)
    assert bounds["tight convex rate"].values[N] == pytest.approx(1 / (4 * N + 2), rel=1e-14)
    assert run.loss[N] == pytest.approx(bounds["tight convex rate"].values[N], rel=1e-12)
    assert "PL rate" not in bounds


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("PL rate", {"surface": "bowl", "eta": 1.7}),
        ("exact search rate", {"formula": "(x^2 + 10y^2)/2", "start": (10, 1), "method": "exact"}),
    ],
)
def test_worst_cases_meet_their_bounds(name, how):
    run = descentlab.run(**how, steps=20, stop="budget")
    np.testing.assert_allclose(by_name(run)[name].values, run.gap, rtol=1e-11)


def test_values_follow_the_statements():
    # L = 10, μ = 0.1, Δ = 5.05 and R² = 2; each value is for k = 3.
    expected = {
        ("gd", 0.05): {
            "PL rate": (1 - 0.2 * 0.05 * 0.75) ** 3 * 5.05,
            "tight convex rate": 20 / 8,
            "convex rate": 2 / 0.3,
            "strongly convex rate": 0.995**3 * 2,
            "smooth rate": 5.05 / (3 * 0.05 * 0.75),
        },
        ("armijo", 1): {"backtracking rate": (1 - 0.1 * 0.05) ** 3 * 5.05},
        ("exact", 1): {"exact search rate": (99 / 101) ** 6 * 5.05},
        ("nesterov-schedule", 0.05): {"accelerated convex rate": 4 / (0.05 * 16)},
        ("nesterov", 0.1): {"accelerated rate": 0.9**3 * 5.15},
        ("sgd", 0.1): {"rate with noise": 0.99**3 * 5.05 + 1 / 0.2},
    }
    for (method, eta), values in expected.items():
        own = {"nesterov": {"eta": eta, "beta": 9 / 11}, "exact": {}}.get(method, {"eta": eta})
        run = descentlab.run(surface="ellipse", L=10, kappa=100, start=(1, 1), method=method, steps=3, **own)
        assert {name: bound.values[3] for name, bound in by_name(run).items()} == pytest.approx(values)
    assert {name for values in expected.values() for name in values} == {theorem.name for theorem in THEOREMS}


@given(st.sampled_from(["gd", "sgd", "nesterov-schedule"]), st.floats(0.05, 1), st.floats(1e-3, 10))
def test_promised_steps_are_where_the_bound_first_meets_the_target(method, eta, target):
    for bound in rate_bounds(descentlab.run(surface="bowl", method=method, eta=eta, steps=1)):
        if (k := bound.steps_to(target)) is None:
            assert bound.rate.at(10**9) >= target
        else:
            assert bound.rate.at(k) <= target * (1 + 1e-12)
            assert k == 0 or not bound.rate.at(k - 1) < target


def test_R_is_to_the_nearest_point_of_a_line_of_minima():
    run = descentlab.run(surface="trough", start=(3, 4), eta=0.1, steps=2)
    assert by_name(run)["convex rate"].values[1] == pytest.approx((3 + 8 - 1) ** 2 / 5 / 0.2)


@pytest.mark.parametrize(("eta", "floor"), [(0.2, 0.1), (0.1, 0.05), (0.05, 0.025)])
def test_noise_decides_between_gd_and_sgd(eta, floor):
    (bound,) = rate_bounds(descentlab.run(surface="bowl", method="gd", sigma=1, eta=eta, steps=900, stop="budget"))
    assert bound.on_the_mean
    assert bound.values[-1] == pytest.approx(floor)
    assert "PL rate" in by_name(descentlab.run(surface="bowl", method="sgd", sigma=0, eta=eta))


@given(st.floats(1e-3, 1e3))
def test_steps_written_in_L_count_exactly(L):
    assert len(rate_bounds(descentlab.run(surface="ellipse", L=L, eta="1/L", steps=1))) == 5
    assert not rate_bounds(descentlab.run(surface="ellipse", L=L, eta="2/L", steps=1))


@pytest.mark.parametrize(
    ("how", "hypothesis"),
    [
        ({"surface": "rosenbrock"}, "smooth"),
        ({"formula": "ln(1 + exp(x)) + x^2 + y^2"}, "smooth"),
        ({"surface": "saddle"}, "bounded below"),
        ({"eta": 2.1}, "η < 2/L"),
        ({"clip": 1}, "no clipping"),
        ({"schedule": "inverse"}, "no schedule"),
        ({"warmup": 5}, "no warm-up"),
        ({"method": "nesterov-schedule", "sigma": 1}, "no noise"),
        ({"surface": "line-fit", "method": "sgd", "eta": "0.5/L"}, "additive noise"),
        ({"surface": "ellipse", "method": "nesterov", "eta": "1/L", "beta": 0.667}, "β = (√κ − 1)/(√κ + 1)"),
        ({"surface": "logistic", "method": "exact"}, "quadratic"),
    ],
)
def test_the_failing_hypothesis_is_named(how, hypothesis):
    bounds, unmet = examine(descentlab.run(**how, steps=2))
    assert not bounds
    assert hypothesis in {each.hypothesis for each in unmet}


def test_a_rule_of_ones_own_gets_no_bound_from_its_name():
    def gd(f, x, etas):
        for eta in etas:
            x = x + eta * f.grad(x)
            yield x

    assert examine(descentlab.run(method=gd, eta=0.1, steps=2)) == ([], [])
