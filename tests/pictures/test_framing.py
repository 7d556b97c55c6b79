import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.experiment import Experiment
from descentlab.pictures.framing import frame_start, window_around_runs
from descentlab.tasks.pausable import finish

far = st.floats(-1e12, 1e12)


@given(far, far)
def test_any_start_is_framed(x, y):
    experiment = Experiment.of({"start": (x, y)})
    frame_start(experiment, aspect=1)
    assert experiment.window.contains(np.array([x, y]))


@given(far, far)
def test_the_window_round_the_runs_is_valid_and_holds_the_whole_path(x, y):
    experiment = Experiment.of({"surface": "ellipse", "method": "momentum", "start": (x, y), "steps": 30})
    runs = finish(experiment.descend())
    assert not experiment.update({"window": window_around_runs(experiment.loaded.plane, experiment.start, runs)})
    assert experiment.window.contains(runs[0].path.T).all()
