import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.catalogue import catalogue
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.viewing import Viewing
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.scene import Scene
from descentlab.pictures.surface_3d import SIDE, HeightScale, relief
from descentlab.tasks.pausable import finish


def raised(**settings):
    experiment = Experiment.of({"steps": 30} | settings)
    return finish(relief(Scene(experiment, Viewing(), finish(experiment.descend()))))


def test_a_bowl_has_its_true_heights():
    mesh = raised(surface="bowl").mesh
    x, y = mesh.covers.grid(SIDE, SIDE)
    loss = x * x + y * y
    assert mesh.heights == pytest.approx(loss / loss.max())
    assert mesh.caption == "Height is the loss f."


def test_a_steep_valley_is_compressed_by_the_formula_that_the_caption_states():
    mesh = raised(surface="rosenbrock").mesh
    x, y = mesh.covers.grid(SIDE, SIDE)
    stated = np.log(1 + (1 - x) ** 2 + 100 * (y - x * x) ** 2)
    assert "log(1 + f)" in mesh.caption
    assert mesh.heights == pytest.approx(stated / stated.max())
    assert dict(map(reversed, mesh.scale.ticks))["100"] == pytest.approx(np.log(101) / stated.max())


def test_the_caption_states_a_shifted_floor():
    assert "log(1 + (f + 3)/10)" in HeightScale(-3, 1e6, 10).statement


def test_it_is_blank_exactly_where_the_loss_is_undefined():
    mesh = raised(formula="sqrt(x) + y^2", start="1,1", window="-1.01,2,-2,2").mesh
    assert np.array_equal(np.isnan(mesh.heights), mesh.covers.grid(SIDE, SIDE)[0] < 0)
    assert "undefined" in mesh.caption


def test_each_run_is_at_the_height_of_its_own_loss():
    picture = raised(surface="saddle", vs=["momentum"])
    low, high = picture.mesh.scale.low, picture.mesh.scale.high
    tracks = [pair for pair in zip(picture.chart.marks, picture.heights, strict=True) if isinstance(pair[0], Track)]
    assert len(tracks) == 2
    for track, heights in tracks:
        assert heights == pytest.approx(((track.x**2 - track.y**2) / 2 - low) / (high - low))


@pytest.mark.parametrize(
    "settings",
    [{"surface": name} for name in catalogue()]
    + [{"formula": text} for text in ("0x + 5", "exp(x^8 + y^8)", "1/(x^2 + y^2)", "10^9 + x^8", "10^-250 x y")],
    ids=str,
)
def test_every_mesh_fits_its_box_and_has_an_axis(settings):
    mesh = raised(**settings).mesh
    assert -1e-9 <= np.nanmin(mesh.heights) <= np.nanmax(mesh.heights) <= 1 + 1e-9
    assert len(mesh.scale.ticks) >= 2


@given(st.lists(st.floats(-1e299, 1e299), min_size=1, max_size=30), st.lists(st.floats(-1e100, 1e100), max_size=9))
def test_a_higher_loss_is_never_drawn_lower(on_mesh, elsewhere):
    heights = HeightScale.suiting(np.array(on_mesh)).height(sorted(on_mesh + elsewhere))
    assert (heights[1:] >= heights[:-1]).all()
