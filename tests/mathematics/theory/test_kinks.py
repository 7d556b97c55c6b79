"""A gradient that jumps refutes smoothness, whatever the loss is made from."""

import numpy as np
import pytest

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.theory.properties.properties import properties
from descentlab.tasks.pausable import finish


def smoothness(**settings):
    objective = Experiment.of(settings).objective
    return objective, finish(properties(objective))["smooth"]


@pytest.mark.parametrize(
    "settings",
    [
        {"surface": "neural-net", "activation": "relu"},
        {"surface": "neural-net", "activation": "relu", "data": "noisy-wave", "hidden": "4,4"},
        {"surface": "curve-fit", "model": "a*abs(x - b)"},
        {"surface": "curve-fit", "model": "max(a*x + b, c)"},
        {"formula": "abs(x) + y^2 + z^2"},
    ],
)
def test_the_gradient_jumps_at_the_witness(settings):
    objective, smooth = smoothness(**settings)
    assert smooth.status == "refuted"
    around = (
        np.array(smooth.witness.point)[:, None],
        np.random.RandomState(0).standard_normal((objective.dimension, 20)),
    )
    close, closer = (np.ptp(objective.function.grad(around[0] + h * around[1]), axis=1).max() for h in (1e-7, 1e-9))
    assert closer > 0.5 * close


@pytest.mark.parametrize(
    "settings",
    [
        {"surface": "neural-net"},
        {"formula": "max(0, x + y + z)^2 + sin(x)"},
        {"surface": "curve-fit", "model": "a + b*abs(x - 1) + c*x"},  # its kink is in the feature alone
    ],
)
def test_a_smooth_loss_has_no_crease(settings):
    assert smoothness(**settings)[1].status != "refuted"
