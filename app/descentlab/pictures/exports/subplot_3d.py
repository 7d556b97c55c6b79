"""The 3D view in a figure. It is projected as on the page, and then painted like any other chart."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Chart
from descentlab.pictures.charts.display import display
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.shapes import Brush, Shape
from descentlab.pictures.exports.lettering import width_of, write
from descentlab.pictures.exports.subplot import TICK_SIZE, TITLE_SIZE, Panel
from descentlab.pictures.surface_3d import SIDE, TALL, UNDERSIDE_ALPHA, Surface3D

_EDGE = Brush("line", "border", width=1)


class Camera:
    """A view from far away, so that equal lengths look equal wherever they are. Angles are in degrees."""

    def __init__(self, relief: Surface3D, spin: float, tilt: float) -> None:
        covers = relief.mesh.covers
        sides = np.array([covers.width, covers.height])
        self._centre, self._units = covers.centre, (np.full(2, sides.max()) if relief.chart.equal_scales else sides) / 2
        self.cos, self.rise = np.cos(np.radians([spin, tilt]))
        self.sin, self.lean = np.sin(np.radians([spin, tilt]))
        self._reach = float(np.hypot(*(sides / self._units))) / 2

    @property
    def screen(self) -> Chart:
        across, up = self._reach + 0.16, self._reach * self.lean + TALL / 2 * self.rise
        return Chart(Axis("", -across, across, ()), Axis("", -up - 0.1, up, ()), [], "", equal_scales=True)

    def project(self, x: ArrayLike, y: ArrayLike, height: ArrayLike) -> Array:
        """Across and up."""
        with np.errstate(all="ignore"):
            u, v = ((np.asarray(each) - self._centre[i]) / self._units[i] for i, each in enumerate((x, y)))
            up = (u * self.sin + v * self.cos) * self.lean + (np.asarray(height) - 0.5) * TALL * self.rise
            return np.array(np.broadcast_arrays(u * self.cos - v * self.sin, up))


class ReliefPanel(Panel):
    def __init__(self, axes: Axes, frame: Frame, colors: Mapping[str, str], relief: Surface3D, camera: Camera) -> None:
        self._relief, self._camera = relief, camera
        super().__init__(axes, frame, colors, is_landscape=True)

    def _shapes(self) -> list[Shape]:
        project, shapes = self._camera.project, []
        for shape, heights in zip(display(self._relief.chart), self._relief.heights, strict=True):
            x, y = project(shape.x, shape.y, heights[: len(shape.x)])
            whole = (
                None
                if shape.whole is None
                else project(shape.whole[:, 0], shape.whole[:, 1], self._relief.run_heights).T
            )
            shapes.append(replace(shape, x=x, y=y, whole=whole))
        return shapes

    def _draw_ground(self) -> None:
        """From the back to the front."""
        mesh, camera, colors = self._relief.mesh, self._camera, self._painter.colors
        grid = mesh.covers.grid(SIDE, SIDE)
        x, y = camera.project(grid[0], grid[1], mesh.heights)
        points = self._painter.frame.at(x.ravel(), y.ravel()).reshape(SIDE, SIDE, 2)
        cells = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2)
        order = np.s_[:: -1 if camera.cos > 0 else 1, :: -1 if camera.sin > 0 else 1]
        drawn = ~np.isnan(mesh.shades[order])
        cells, shades = cells[order][drawn], mesh.shades[order][drawn]
        one, other = cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1]
        from_below = one[:, 0] * other[:, 1] < one[:, 1] * other[:, 0]
        low, high = np.array(to_rgb(colors["mesh-low"])), np.array(to_rgb(colors["mesh-high"]))
        fills = np.column_stack([low + shades[:, None] * (high - low), np.where(from_below, UNDERSIDE_ALPHA, 1)])
        self._painter.axes.add_collection(PolyCollection(list(cells), facecolors=fills, linewidths=0, zorder=1))

    def _draw_axes(self) -> None:
        """Numbers along the two nearest edges of the floor, and the loss up its leftmost corner."""
        frame, camera, chart = self._painter.frame, self._camera, self._relief.chart
        self._painter.axes.set(xlim=(0, frame.width), ylim=(0, frame.height), autoscale_on=False)
        self._painter.axes.set_axis_off()
        left, right, bottom, top = self._relief.mesh.covers
        xs, ys = np.array([left, right, right, left, left]), np.array([bottom, bottom, top, top, bottom])
        floor = camera.project(xs, ys, 0)
        for line in self._painter.paint(Shape(floor[0], floor[1], ()), _EDGE):
            line.set_zorder(0)

        near_x, out_x = (left, -1) if camera.sin > 0 else (right, 1)
        near_y, out_y = (bottom, -1) if camera.cos > 0 else (top, 1)
        self._number_edge(chart.x, (np.nan, near_y), (-out_y * camera.sin, out_y * camera.cos))
        self._number_edge(chart.y, (near_x, np.nan), (out_x * camera.cos, out_x * camera.sin))
        if camera.rise < 0.3:  # seen from above
            return
        x, y = xs[floor[0].argmin()], ys[floor[0].argmin()]
        across, up = camera.project(x, y, [0, 1])
        self._painter.paint(Shape(across, up, ()), _EDGE)
        self._write("loss f", self._place(x, y, 1), (0, 1), 12, TITLE_SIZE)
        for height, text in self._relief.mesh.scale.ticks:
            self._write(text, self._place(x, y, height), (-1, 0), 6, TICK_SIZE)

    def _number_edge(self, axis: Axis, edge: tuple[float, float], outwards: tuple[float, float]) -> None:
        """The coordinate that varies along the `edge` is NaN."""

        def at(value: float) -> Array:
            x, y = np.nan_to_num(edge, nan=value)
            return self._place(x, y, 0)

        if np.hypot(*(at(axis.high) - at(axis.low))) < 70:  # seen end on
            return
        for value, text in axis.ticks:
            self._write(text, at(value), outwards, 6, TICK_SIZE)
        self._write(axis.label, at((axis.low + axis.high) / 2), outwards, 24, TITLE_SIZE)

    def _place(self, x: float, y: float, height: float) -> Array:
        return np.asarray(self._painter.frame.at(*self._camera.project(x, y, height))[0])

    def _write(self, text: str, at: Array, towards: tuple[float, float], gap: float, size: float) -> None:
        x, y = at + np.multiply(towards, (gap + width_of(text, size) / 2, gap + 5))
        write(
            self._painter.axes,
            x,
            y,
            text,
            size,
            self._painter.colors["ink" if size > TICK_SIZE else "muted"],
            ha="center",
        )
