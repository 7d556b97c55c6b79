from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import descentlab
from descentlab.mathematics.methods.rules import METHODS

CHAIN = {"surface": "worst-case", "dim": 101, "L": 4, "steps": 50, "stop": "budget"}


@pytest.mark.parametrize(("method", "gap"), [("gd", 0.0511676), ("nesterov-schedule", 0.0155898), ("cg", 0.00490196)])
def test_the_gap_after_fifty_steps(method, gap):
    assert descentlab.run(**CHAIN, method=method, eta="1/L").gap[-1] == pytest.approx(gap, rel=2e-6)


def test_conjugate_gradients_meet_it_until_it_ends():
    run = descentlab.run(**CHAIN | {"steps": 101}, method="cg")
    bound = run.lower_bound
    np.testing.assert_allclose(run.gap[:101], bound[:101], rtol=1e-8)
    assert np.isnan(bound[101])


@settings(max_examples=30)
@given(
    st.sampled_from([name for name, method in METHODS.items() if method.is_zero_respecting]),
    st.integers(2, 20),
    st.floats(0.01, 1),
    st.sampled_from([{}, {"clip": 0.1}, {"weight_decay": 0.1}, {"schedule": "cosine"}]),
)
def test_a_covered_run_gains_one_variable_a_step(method, dim, eta, add_ons):
    add_ons = {} if METHODS[method].searches else add_ons | {"sigma": 0}
    run = descentlab.run(**CHAIN | {"dim": dim, "steps": dim - 1}, method=method, eta=eta, **add_ons)
    assert not np.triu(run.path).any()
    assert (run.gap >= run.lower_bound * (1 - 1e-9)).all()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"method": "newton"}, "uses the Hessian"),
        ({"method": replace(METHODS["gd"], stays_in_span=False)}, "not known to be combinations"),
        ({"sigma": 0.1}, "noise"),
        ({"start": (0.5,) * 101}, "does not start at 0"),
    ],
)
def test_it_is_not_drawn_under_a_run_that_it_does_not_cover(change, reason):
    view = descentlab.view("loss", **CHAIN, **change)
    assert "lower bound" not in [mark.label for mark in view.charts[0].marks]
    assert view.runs[0].lower_bound is None
    assert reason in view.findings.lower.sentences[0]


def test_in_a_race_it_names_whom_it_covers():
    view = descentlab.view("loss", descentlab.compare("gd", "newton", **CHAIN | {"dim": 20}))
    line = next(mark for mark in view.charts[0].marks if mark.label == "lower bound")
    assert (view.findings.lower.covered, line.x[-1]) == (("GD",), 19)
    assert view.runs[1].gap[1] < 1e-12 < line.y[1]
    assert descentlab.view("loss", surface="spectrum").findings.lower is None


def test_the_edge_comes_from_the_largest_curvature_and_not_from_its_bound():
    small = CHAIN | {"dim": 3}
    edge = 2 / np.linalg.eigvalsh([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])[-1]  # 0.586, where 2/L is 0.5
    assert descentlab.view("maps", **small).findings.exact.largest_eta(0) == pytest.approx(edge)
    assert descentlab.view("noise", **small, eta=0.55, sigma=1, seeds=2).findings.selected.floor
    assert "valley floor" not in descentlab.run(**small | {"stop": "gradient", "steps": 500}, eta=0.55).verdict
