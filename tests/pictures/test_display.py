import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.viewing import Viewing
from descentlab.pictures.charts.display import display
from descentlab.pictures.charts.packing import pack
from descentlab.pictures.landscape import landscape
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import finish


def chart_of(aspect=1.2, **settings):
    experiment = Experiment.of(settings)
    return finish(landscape(Scene(experiment, Viewing(), finish(experiment.descend()), aspect=aspect)))


def path_of(**settings):
    return display(chart_of(**settings))[-1]


def played_width(shape):
    return [brush.width for brush in shape.brushes if (brush.form, brush.layer) == ("line", "played")][-1]


@pytest.mark.parametrize("steps", [45, 500, 20_000])
def test_a_runaway_is_drawn_only_until_it_leaves(steps):
    shape = path_of(surface="ellipse", eta=0.23, steps=steps, window=(-3, 3, -2.5, 2.5))
    # y is multiplied by 1 − 0.23·9 at each step, and 1.8·1.07⁵ is the first above 2.5.
    assert shape.y[:-1] == pytest.approx(1.8 * (-1.07) ** np.arange(6))
    assert np.isnan(shape.y[-1])
    assert [label.text for label in shape.labels] == ["out of view from step 5"]


def test_a_zig_zag_that_settles_out_of_view_is_drawn_whole():
    shape = path_of(surface="ellipse", eta=0.21, steps=40, window=(-2.2, -1, 1, 2))
    assert len(shape.x) == 41
    assert np.isfinite(shape.x).all()


@given(st.floats(0.3, 4), st.floats(2.02, 2.5))
def test_the_step_named_is_the_first_outside_a_picture_of_that_shape(aspect, eta):
    shape = path_of(aspect=aspect, surface="bowl", eta=eta, start=(1, 0), window=(-2, 2, -2, 2), steps=200)
    reach = np.log(2 * max(aspect, 1)) / np.log(eta - 1)  # |x| is (η − 1)ᵏ
    step = int(shape.labels[0].text.split()[-1])
    assert reach <= step <= reach + 1.1


def test_a_thinned_run_does_not_claim_the_very_step():
    shape = path_of(formula="-x", eta=0.001, start=(0, 0), window=(-6, 6, -5, 5), steps=20_000, stop="budget")
    *words, step = shape.labels[0].text.split()
    assert words == ["out", "of", "view", "by", "step"]
    assert 6000 < int(step.replace(",", "")) < 6100


def test_only_a_tangle_gets_thin_lines():
    assert played_width(path_of(surface="bowl", method="sgd", sigma=5)) < played_width(path_of(surface="rosenbrock"))


def test_the_browser_is_asked_for_its_shape_only_if_a_run_leaves_the_window():
    def assumed(**settings):
        return json.loads(pack({"chart": chart_of(1.5, surface="ellipse", **settings)})["text"])["chart"]["aspect"]

    assert (assumed(eta=0.1), assumed(eta=0.23)) == (None, 1.5)
