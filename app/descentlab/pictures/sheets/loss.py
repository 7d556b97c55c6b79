"""The loss along every run."""

from descentlab.pictures.chart import Chart
from descentlab.pictures.progress import effort_axis, loss_axis, tracks
from descentlab.pictures.scene import Drafting, Scene, Sheet


def sheet(scene: Scene) -> Drafting:
    yield 0.0
    axis, series = loss_axis(scene)
    return Sheet([Chart(effort_axis(scene), axis, tracks(scene, series), f"{axis.label} along each run.")])
