"""A network's trials are costly, so there are few of them."""

import pytest

import descentlab
from descentlab.mathematics.running import tuning


@pytest.mark.parametrize("method", ["gd", "momentum"])
def test_a_few_trials_beat_the_usual_settings(method, monkeypatch):
    settings, tried, scores = {"surface": "neural-net", "method": method, "steps": 60}, [], tuning._scores

    def counted(judge, trial, *rest):
        tried.extend(trial.eta)
        return scores(judge, trial, *rest)

    monkeypatch.setattr(tuning, "_scores", counted)
    assert descentlab.run(tune=True, **settings).loss[-1] < descentlab.run(**settings).loss[-1] / 2
    assert len(tried) == 75
