"""The landscape in three dimensions: a mesh of heights, and the height of everything drawn on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.function import values_on
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.window import Window
from descentlab.numerals import numeral
from descentlab.pictures.charts.axes import Tick, linear_axis
from descentlab.pictures.charts.chart import Chart, Line, Mark, Track
from descentlab.pictures.contours import rough_side, shows_a_minimum
from descentlab.pictures.landscape import landscape
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task
from descentlab.tasks.shared_cache import SharedCache

SIDE = 49  # points, so 48 cells: the window's centre lines, where minima and kinks tend to lie, are among them
_FLAT_SHARE = 0.12  # with half of the surface below this share of its height, true heights would show only walls
_TICK_GAP = 0.15
TALL = 0.9  # the mesh's height, where its longer side is 2
SPIN, TILT = -24.0, 46.0  # the opening view, in degrees: about the upright axis, and above the horizon
TILTS = (6.0, 90.0)
UNDERSIDE_ALPHA = 0.3  # a near wall is seen through, since the runs behind it are drawn anyway


@dataclass(frozen=True)
class HeightScale:
    """Puts the losses `low` and `high` at heights 0 and 1. With a `knee` it is logarithmic from that far above low."""

    low: float
    high: float
    knee: float | None = None

    @classmethod
    def suiting(cls, loss: Array) -> "HeightScale":
        if not loss.size:
            return cls(0, 1)
        low, near, middle, high = map(float, np.quantile(loss, [0, 0.1, 0.5, 1]))
        if not high - low > max(1e-11 * abs(high), 1e-300):
            return cls(low, low + max(abs(low), 1))
        if middle - low >= _FLAT_SHARE * (high - low) or near - low < 1e-300:
            return cls(low, high)
        return cls(low, high, 10.0 ** math.floor(math.log10(near - low)))

    def height(self, loss: ArrayLike) -> Array:
        """Rises with the loss everywhere, since a run may go below or above the mesh."""
        with np.errstate(all="ignore"):
            return np.asarray(self._rise(np.asarray(loss) - self.low) / self._rise(self.high - self.low))

    def _rise(self, above: Array | float) -> Array:
        if self.knee is None:
            return np.asarray(above)
        return np.asarray(np.copysign(np.log(self.knee + np.abs(above)) - np.log(self.knee), above))

    @property
    def ticks(self) -> list[Tick]:
        """Heights, each with the loss there."""
        wanted = list(linear_axis("", self.low, self.high, snug=True).ticks)
        if self.knee:
            powers = range(round(math.log10(self.knee)), math.ceil(math.log10(self.high - self.low)) + 1)
            wanted = [(loss, numeral(loss)) for loss in (0, *(10.0**power for power in powers))] + wanted
        ticks: list[Tick] = []
        for height, (_, text) in zip(self.height([loss for loss, _ in wanted]).tolist(), wanted, strict=True):
            if -0.01 <= height <= 1.01 and all(abs(height - other) > _TICK_GAP for other, _ in ticks):
                ticks.append((height, text))
        return sorted(ticks)

    @property
    def statement(self) -> str:
        if self.knee is None:
            return "Height is the loss f."
        above = f"(f {'−' if self.low > 0 else '+'} {numeral(abs(self.low))})" if self.low else "f"
        divided = "" if self.knee == 1 else f"/{numeral(self.knee)}"
        return f"Height is compressed to log(1 + {above}{divided}), so the walls are steeper than they look."


@dataclass(frozen=True, eq=False)
class Mesh:
    heights: Array  # square, the bottom row first; NaN is blank
    covers: Window
    scale: HeightScale
    is_slice: bool = False

    @property
    def caption(self) -> str:
        blank = " It is blank where f is undefined or overflows." if np.isnan(self.heights).any() else ""
        floating = " A run is drawn at its own loss, so it may lie above or below the slice." * self.is_slice
        return self.scale.statement + blank + floating

    @property
    def shades(self) -> Array:
        """Of each cell, from 0 for the darkest: by height as on the flat picture, and lit from one side."""
        a, b, c, d = self.heights[:-1, :-1], self.heights[:-1, 1:], self.heights[1:, :-1], self.heights[1:, 1:]
        east, north = (rise * len(self.heights) * TALL / 4 for rise in (b + d - a - c, c + d - a - b))
        light = (east - 0.4 * north) / np.sqrt(east**2 + north**2 + 1)
        return np.asarray(np.clip(0.12 + 0.7 * np.maximum(0, (a + b + c + d) / 4) ** 0.6 + 0.14 * light, 0, 1))


@dataclass(frozen=True, eq=False)
class Surface3D:
    mesh: Mesh
    chart: Chart  # the landscape as seen from above
    heights: Sequence[Array]  # of the points of each of its marks
    run_heights: Array  # of every iterate of the selected run


_meshes: SharedCache[Mesh] = SharedCache(24)


def relief(scene: Scene) -> Task[Surface3D]:
    objective, plane, window = scene.objective, scene.plane, scene.window
    inputs, side = (objective, plane, window), SIDE
    if scene.is_rough and not scene.cache.latest(f"mesh {SIDE}", inputs):
        side = min(rough_side(objective, plane) or SIDE, SIDE)
    shared = partial(_meshes.get, objective, (plane, window, side), partial(_mesh, *inputs, side))
    mesh = yield from scene.cache.result(f"mesh {side}", inputs, shared)
    flat = yield from landscape(scene)
    marks = [_on_mesh(mark, window) for mark in flat.marks]
    heights = []
    for mark in marks:
        heights.append(mesh.scale.height((yield from _loss_along(scene, mark))))
    what = f"A slice of {objective.title}" if scene.is_sliced else objective.title
    description = f"{what} in three dimensions, with the runs{' on it' * (not scene.is_sliced)}. {mesh.caption}"
    chart = replace(flat, marks=marks, description=description, background=None, aspect=None)
    return Surface3D(mesh, chart, heights, mesh.scale.height(scene.run.loss))


def _mesh(objective: Objective, plane: Plane, window: Window, side: int) -> Task[Mesh]:
    loss = yield from values_on(plane.restrict(objective.function), window.grid(side, side))
    usable = abs(loss) < 1e300
    scale = HeightScale.suiting(loss[usable])
    if objective.facts.f_star is not None and shows_a_minimum(objective, plane, window):
        scale = replace(scale, low=objective.facts.f_star)  # the grid may pass either side of the minimum
    return Mesh(scale.height(np.where(usable, loss, np.nan)), window, scale, objective.dimension > 2)


def _on_mesh(mark: Mark, window: Window) -> Mark:
    if mark.color == "white":  # the mesh is pale
        mark = replace(mark, color="ink")
    if isinstance(mark, Track):  # one that has left is still in view, in the air
        return replace(mark, bow=0.0, exit_words=mark.exit_words and "off the edge")
    if isinstance(mark, Line):  # a curve of minima reaches past the window, and here would hang in the air
        points = np.array([mark.x, mark.y], dtype=float)
        x, y = np.where(window.contains(points), points, np.nan)
        return replace(mark, x=x, y=y)
    return mark


def _loss_along(scene: Scene, mark: Mark) -> Task[Array]:
    if isinstance(mark, Track):
        run = next(run for index, run in enumerate(scene.runs) if scene.color_of(index) == mark.color)
        return np.asarray(run.loss[mark.steps])
    return (
        yield from values_on(scene.plane.restrict(scene.objective.function), np.array([mark.x, mark.y], dtype=float))
    )
