import pytest
from sweep.experiments import PRESETS, Loss
from sweep.referee import Referee
from sweep.verdicts import try_one


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_a_slice_of_the_sweep_has_no_false_statement(first):
    assert [line for seed in range(first, first + 20) for line in try_one(seed)[2]] == []


@pytest.mark.parametrize("seed", [1063, 1923])
def test_batches_that_feed_their_own_noise_have_no_floor(seed):
    assert try_one(seed)[::2] == ("unfinished", [])


@pytest.mark.parametrize(
    ("claim", "settings"),
    [
        ("minimum", {"surface": "rosenbrock", "eta": 0.002095, "steps": 4000}),
        ("minimum", {"surface": "saddle", "start": (-2, 0)}),
        ("saddle", {"surface": "bowl"}),
        ("cycling", {"surface": "huber", "method": "momentum", "beta": 0.99, "steps": 100}),
        ("diverged", {"surface": "bowl", "eta": 2.2, "schedule": "halving", "steps": 100}),
        ("unbounded", {"surface": "huber", "start": (1000, 0)}),
        ("noise_floor", {"surface": "rosenbrock", "method": "sgd", "eta": 0.005}),
    ],
    ids=str,
)
def test_the_referee_rejects_a_false_outcome(claim, settings):
    referee = Referee(Loss(*PRESETS[settings["surface"]]), {"method": "gd", "stop": "gradient"} | settings)
    assert not getattr(referee, f"is_{claim}")()


def test_a_run_stopped_at_its_noise_floor_is_not_advised_to_go_on_there():
    assert try_one(4683) == ("noise-floor", False, [])
