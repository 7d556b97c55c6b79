"""The data, and the model at the playhead."""

from descentlab.pictures.chart import Chart
from descentlab.pictures.scene import Scene


def fit_chart(scene: Scene) -> Chart | None:
    return None
