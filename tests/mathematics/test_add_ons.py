"""Noise, batches, schedules, warm-up and clipping."""

import numpy as np
import pytest

import descentlab
from descentlab.mathematics.methods.rules import METHODS

K = np.arange(40)
SLOPE = {"formula": "3x + 4y", "start": (0, 0), "eta": 0.1, "stop": "budget"}  # so a step shows η and the noise


def steps_of(**settings):
    return -np.diff(descentlab.run(**SLOPE | settings).path, axis=0)


@pytest.mark.parametrize(
    ("settings", "factor"),
    [
        ({"schedule": "inverse", "period": 7}, 1 / (1 + K / 7)),
        ({"schedule": "inverse-sqrt", "period": 7}, (1 + K / 7) ** -0.5),
        ({"schedule": "halving", "period": 7}, 2.0 ** -(K // 7)),
        ({"schedule": "cosine"}, np.cos(np.pi * K / 80) ** 2),
        ({"warmup": 5}, np.minimum(1, (K + 1) / 5)),
        ({"warmup": 5, "schedule": "halving", "period": 3}, np.minimum(1, (K + 1) / 5) * 2.0 ** -(K // 3)),
        ({"clip": 2}, np.full(40, 2 / 5)),
        ({"clip": 6}, np.ones(40)),
    ],
)
def test_step_lengths(settings, factor):
    np.testing.assert_allclose(steps_of(steps=40, **settings), np.outer(factor, [0.3, 0.4]), atol=1e-13)


@pytest.mark.parametrize("batch", [1, 16])
def test_noise_has_variance_sigma_squared_over_batch(batch):
    noise = steps_of(steps=20_000, sigma=2, batch=batch) / 0.1 - [3, 4]
    assert (noise**2).sum(axis=1).mean() == pytest.approx(4 / batch, rel=0.03)
    assert abs(np.corrcoef(noise.T)[0, 1]) < 0.03


def test_a_growing_batch_scales_the_same_draws():
    plain, growing = (
        steps_of(steps=40, sigma=1, period=10, schedule=s) - [0.3, 0.4] for s in ("constant", "grow-batch")
    )
    np.testing.assert_allclose(growing, plain / np.sqrt(2.0 ** (K // 10))[:, None], atol=1e-13)


def test_clipping_comes_after_noise():
    np.testing.assert_allclose(np.linalg.norm(steps_of(steps=40, sigma=1, clip=1), axis=1), 0.1)


def test_compared_runs_share_their_draws_and_a_new_seed_changes_them():
    sgd, momentum = descentlab.compare("sgd", "momentum,beta=0,sigma=1,eta=0.2", seed=5)
    np.testing.assert_allclose(sgd.path, momentum.path)
    assert not np.allclose(descentlab.run(method="sgd", seed=6).path, sgd.path)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("add_on", [{"sigma": 0.3}, {"schedule": "cosine"}, {"warmup": 4}, {"clip": 0.1}])
def test_an_add_on_changes_the_run_or_is_refused_with_a_reason(name, add_on):
    settings = {"surface": "rosenbrock", "method": name, "steps": 5}
    if METHODS[name].searches:
        with pytest.raises(descentlab.BadInput, match=f"^{next(iter(add_on))}: {METHODS[name].label} "):
            descentlab.run(**settings, **add_on)
    else:
        assert not np.array_equal(descentlab.run(**settings, **add_on).path, descentlab.run(**settings).path)
