"""What every method and every preset must satisfy. A new one is picked up by itself."""

import numpy as np
import pytest

import descentlab
from descentlab.mathematics.arrays import finish
from descentlab.mathematics.methods import METHODS
from descentlab.mathematics.minima_search import find_minima
from descentlab.mathematics.oracle import launch
from descentlab.mathematics.presets import presets
from descentlab.page.markup import typeset


@pytest.mark.parametrize("name", METHODS)
def test_method(name):
    method = METHODS[name]
    assert method.summary.endswith(".")
    assert all("\\" not in typeset(line) for line in method.equations)
    assert method.equations

    run = descentlab.run(surface="ellipse", method=name, angle=25, steps=2000)
    assert run.path.shape == (run.steps + 1, 2)
    assert run.outcome == ("noise-floor" if method.stochastic else "minimum")
    assert run.gradients >= run.steps
    np.testing.assert_array_equal(descentlab.run(run.link).path, run.path)

    resting = descentlab.run(method=name, start=(0, 0), sigma=0, stop="budget", steps=5)
    np.testing.assert_array_equal(resting.path, np.zeros((6, 2)))

    curved = descentlab.run(surface="himmelblau", method=name, stop="budget", steps=12)
    starts = np.array([[1.0, -0.5, 3.0], [2.5, -0.5, 2.0]])
    with np.errstate(all="ignore"):
        batch = np.array(list(launch(curved.surface, curved.recipe, starts)[1]))
    np.testing.assert_array_equal(batch[:, :, 1], curved.path[1:])
    assert starts[0, 0] == 1, "a rule must not write into its start"


@pytest.mark.parametrize("name", presets())
def test_preset(name):
    surface = presets()[name].surface()
    f, facts, window = surface.function, surface.facts, surface.scale.window
    rng = np.random.default_rng(0)
    x = rng.uniform([[window.left], [window.bottom]], [[window.right], [window.top]], (2, 400))
    assert window.contains(np.array(surface.start))
    assert "\\" not in typeset(surface.tex)

    for axis, h in enumerate(1e-6 * np.eye(2)[:, :, None]):
        np.testing.assert_allclose(f.grad(x)[axis], (f.value(x + h) - f.value(x - h)) / 2e-6, rtol=1e-5, atol=1e-5)
        np.testing.assert_allclose(f.hess(x)[axis], (f.grad(x + h) - f.grad(x - h)) / 2e-6, rtol=1e-5, atol=1e-5)

    curvatures = np.linalg.eigvalsh(np.moveaxis(f.hess(x), -1, 0))
    if facts.L:
        assert 0.98 * facts.L <= abs(curvatures).max() <= facts.L * (1 + 1e-12)
    assert facts.convex == (curvatures.min() >= -1e-12)
    assert facts.strongly_convex == (curvatures.min() > 1e-12)
    if facts.mu:
        assert ((f.grad(x) ** 2).sum(axis=0) >= 2 * facts.mu * (f.value(x) - facts.f_star) * (1 - 1e-9)).all()
    if facts.f_star is not None:
        assert f.value(x).min() >= facts.f_star
        lowest = [point for point in finish(find_minima(f, window)) if f.value(np.array(point)) < facts.f_star + 1e-9]
        if surface.minima_curve:
            assert abs(surface.minima_curve.value(np.transpose(lowest))).max() < 1e-6
        else:
            np.testing.assert_allclose(sorted(lowest), sorted(surface.minima), atol=1e-8)


@pytest.mark.parametrize("name", presets())
def test_every_method_opens_on_a_run_worth_seeing(name):
    for method in METHODS:
        run = descentlab.run(surface=name, method=method)
        assert run.outcome not in ("diverged", "undefined"), method
        if method != "newton":  # it is meant to be seen going astray, and Huber's slopes give it no curvature
            assert run.loss.min() < run.loss[0] / 2, method
            assert run.surface.scale.window.contains(run.path[:3].T).any()
