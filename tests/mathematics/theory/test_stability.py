from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.theory.guarantees.stability import stability
from descentlab.tasks.pausable import finish

WITH_AN_EDGE = st.sampled_from(["gd", "momentum", "nesterov"])


def spectral_radius(method, eta, beta, curvatures):
    """Of the matrix that takes (xₖ, xₖ₋₁) to (xₖ₊₁, xₖ)."""
    radii = []
    for curvature in curvatures:
        kept = 1 - eta * curvature
        row = [(1 + beta) * kept, -beta * kept] if method == "nesterov" else [kept + beta, -beta]
        radii.append(abs(np.linalg.eigvals([row, [1, 0]])).max())
    return max(radii)


@given(WITH_AN_EDGE, st.floats(0.01, 100), st.floats(1, 1000), st.floats(-60, 30), st.floats(0, 0.95))
def test_measured_growth_begins_at_the_exact_edge(method, L, kappa, angle, beta):
    given = {"surface": "ellipse", "L": L, "kappa": kappa, "angle": angle, "method": method, "beta": beta}
    experiment = Experiment.of(given | {"stop": "budget", "steps": 1500})
    surface, recipe, start = experiment.objective, experiment.recipe(), np.array([0.1, 1.0])
    etas = stability(surface, recipe).largest_eta(recipe.beta) * np.array([0.995, 1.005])
    inside, outside = np.hypot(*finish(endings(surface, replace(recipe, eta=etas), start)).points)
    assert inside < 1
    assert outside > 1e3


@given(WITH_AN_EDGE, st.floats(0.01, 100), st.floats(1.1, 1e4))
def test_no_nearby_setting_has_a_better_rate_than_the_optimum(method, L, kappa):
    best = METHODS[method].linear.optimum(L, L / kappa)
    eta, beta = best.settings["eta"], best.settings.get("beta", 0.0)
    assert spectral_radius(method, eta, beta, (L, L / kappa)) == pytest.approx(best.rate, abs=1e-6)
    for nudge, other in np.random.default_rng(0).uniform(0.7, 1.3, (20, 2)):
        assert spectral_radius(method, eta * nudge, beta * other, (L, L / kappa)) >= best.rate - 1e-6


def test_a_zero_eigenvalue_is_left_out():
    experiment = Experiment.of({"surface": "trough"})
    exact = stability(experiment.objective, experiment.recipe())
    assert (exact.largest_eta(0), exact.optimum.settings["eta"]) == pytest.approx((0.4, 0.2))


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"surface": "huber"}, "not a quadratic"),
        ({"surface": "saddle"}, "no valley floor"),
        ({"method": "adam"}, "Nesterov only"),
        ({"clip": 1}, "clipping"),
        ({"schedule": "inverse"}, "η changes"),
        ({"warmup": 100}, "η changes"),
        ({"surface": "line-fit", "method": "sgd"}, "batch of rows"),
    ],
)
def test_no_edge_where_its_hypotheses_fail(given, reason):
    experiment = Experiment.of(given)
    assert reason in stability(experiment.objective, experiment.recipe())


def test_added_noise_keeps_the_edge_but_not_the_optimum():
    experiment = Experiment.of({"method": "sgd"})
    exact = stability(experiment.objective, experiment.recipe())
    assert (exact.largest_eta(0), exact.optimum) == (2, None)
