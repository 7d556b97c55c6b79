"""One step in detail: its arrows, the loss along its line, and the curvature that the run meets."""

import math
from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array, norm
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import pseudo_solve
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.hypotheses import NO_L
from descentlab.mathematics.theory.properties.properties import obstacle, properties
from descentlab.mathematics.theory.studies.line_slice import LineSlice, slice_along
from descentlab.mathematics.theory.studies.one_step import Step, step_at
from descentlab.mathematics.theory.studies.replay import Replay
from descentlab.mathematics.theory.studies.sharpness import Sharpness
from descentlab.numerals import at_least, at_most, numeral, told_apart
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis
from descentlab.pictures.charts.chart import Arrow, Chart, Dots, Line, Mark, Track
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.sharpness import curvature_axis, edge_marks, sharpness_of
from descentlab.pictures.update_rule import with_named_point

_PIECE_COLORS = {"gradient": "ink", "memory": "run6", "turn": "run6", "noise": "run4", "decay": "run2"}
_LEGIBLE = 0.1  # of the window: arrows that span less are magnified
_MOST_CROSSES, _MOST_ENTRIES = 40, 4
_MODEL_COLOR, _MODEL_DASH = "run3", (6, 3)


@dataclass(frozen=True, eq=False)
class Findings:
    sharpness: Sharpness
    step: Step | None = None  # None if the run ends at its start
    slice: LineSlice | None = None
    rule: tuple[str, ...] = ()  # LaTeX
    magnification: float = 1.0  # of the arrows on the landscape
    why_no_lemma: str = ""  # a clause, for a slice that has no L

    @property
    def edge_name(self) -> str | None:
        """Such as 2/η."""
        return self.sharpness.edge_name

    @property
    def caption(self) -> list[str]:
        step, cut = self.step, self.slice
        if not (step and cut and cut.actual is not None):
            return []
        if cut.promised is None:
            promise = f"the descent lemma gives no promise: {self.why_no_lemma}"
        elif cut.promised > 0:
            promise = f"the descent lemma promises a fall of at least {self.promise}"
        else:
            promise = "the descent lemma promises no fall"
        change = f"{'falls' if cut.actual >= 0 else 'rises'} by {self.change}"
        result = "is undefined or overflows" if math.isnan(cut.actual) else change
        return [f"From step {step.k:,} to {step.k + 1:,}, {promise}. Here f {result}."]

    @property
    def promise(self) -> str:
        """The least fall or else the greatest rise, rounded so that it stays true."""
        assert self.slice
        assert self.slice.promised is not None
        return at_least(fall) if (fall := self.slice.promised) > 0 else at_most(-fall)

    @property
    def change(self) -> str:
        """The size of the change in f. Where the lemma is exact, it is rounded as the promise is."""
        assert self.slice
        actual, promised = self.slice.actual or 0.0, self.slice.promised
        return self.promise if promised and math.isclose(actual, promised) else numeral(abs(actual))

    @property
    def kept_by_clipping(self) -> str:
        return told_apart(self.step.kept_by_clipping if self.step else 1, 1)[0]

    @staticmethod
    def entries(vector: Array) -> list[float]:
        """A row of the table of arrows. Of a long vector, only its length."""
        return vector.tolist() if len(vector) <= _MOST_ENTRIES else [float(norm(vector))]

    @property
    def headings(self) -> tuple[str, ...]:
        names = self.step.run.objective.variables if self.step else ()
        return names if len(names) <= _MOST_ENTRIES else ("length",)

    @property
    def colors(self) -> dict[str, str]:
        return _PIECE_COLORS


def draw(scene: Scene) -> DrawingTask:
    run, color = scene.run, scene.color
    along_run = yield from sharpness_of(scene, scene.selected)
    replay = scene.cache.value("replay", run, lambda: Replay(run))
    curvature_chart = scene.cache.value("curvature", (run, color), lambda: _curvature_chart(run, along_run, color))
    step = yield from step_at(replay, scene.playhead)
    if step is None:
        charts = [_no_slice("The run ends at its start."), curvature_chart]
        return DrawnView(charts, Findings(along_run))

    cut, times = slice_along(step), magnification(step, scene)
    why_no_lemma = "" if run.objective.facts.L else obstacle((yield from properties(run.objective)), "smooth", NO_L)
    variables = run.objective.variables
    rule = tuple(with_named_point(line, variables) for line in step.worked_rule)
    why_not = "This step is too extreme to draw." if step.vector.any() else "This step has no length."
    return DrawnView(
        [_slice_chart(cut, color, variables) if cut else _no_slice(why_not), curvature_chart],
        Findings(along_run, step, cut, rule, times, why_no_lemma),
        [*_model(scene, step, times), *_arrows(scene, step, times, color)],
        follows_playhead=True,
    )


def magnification(step: Step, scene: Scene) -> float:
    """1, or the least of 2, 5, 10, 20, … that makes the arrows easy to see."""
    if not step.pieces:
        return 1.0
    tips = np.cumsum([0 * step.start, *(piece.vector for piece in step.pieces)], axis=0)
    if len(step.explanation.trials):  # rejected trials are drawn to the same scale
        tips = np.vstack([tips, step.explanation.trials - step.start])
    sides = scene.plane.box_in(scene.window).sides
    if len(sides) > 2:  # only what lies along the slice is seen
        tips, sides = tips @ np.transpose(scene.plane.directions), Box.of(scene.window).sides
    span = float((np.ptp(tips, axis=0) / sides).max())
    if not 1e-300 < span < _LEGIBLE:
        return 1.0
    wanted = 1.5 * _LEGIBLE / span
    unit = 10.0 ** math.floor(math.log10(wanted))
    return next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= wanted)


def _model(scene: Scene, step: Step, times: float) -> list[Mark]:
    """The quadratic model: over one variable its graph, and over two its contour through the step's start."""
    if (H := step.model) is None or len(H) > 2 or not step.gradient.any():
        return []
    with np.errstate(all="ignore"):
        way = -pseudo_solve(H, step.gradient)
        if len(H) == 1:
            window = scene.window
            s = np.linspace(window.left, window.right, 121) - step.start[0]
            heights = step.run.loss[step.k] + step.gradient[0] * s + H[0, 0] / 2 * s * s
            return [Line(step.start[0] + s, heights, _MODEL_COLOR, "quadratic model", dash=_MODEL_DASH)]
        curvatures, directions = np.linalg.eigh(H)
        if not curvatures[0] * curvatures[1] > 0:  # it has no closed contour
            return []
        angles, radii = np.linspace(0, 2 * np.pi, 121), np.sqrt(way @ H @ way / curvatures)
        ring = way[:, None] + (directions * radii) @ [np.cos(angles), np.sin(angles)]
        (x, y), centre = step.start[:, None] + times * ring, step.start + times * way
    return [
        Line(x, y, _MODEL_COLOR, "quadratic model", width=2, dash=_MODEL_DASH),
        Dots(centre[:1], centre[1:], _MODEL_COLOR, radius=6, shape="ring"),
    ]


def _arrows(scene: Scene, step: Step, times: float, color: str) -> list[Mark]:
    gap = scene.window.height / 22

    def places(points: Array | list[Array], row: int = 0) -> Array:
        """On a curve the arrows lie level with the ball, each in a row of its own."""
        across = np.transpose(points)
        if len(across) == 1:
            return np.array([across[0], 0 * across[0] + step.run.loss[step.k] + row * gap])
        return across if len(across) == 2 else scene.plane.places_of(across)

    marks: list[Mark] = []
    if len(step.explanation.trials) > 1:
        with np.errstate(all="ignore"):
            x, y = places(step.start + times * (step.explanation.trials[:-1][-_MOST_CROSSES:] - step.start))
        marks.append(Dots(x[::-1], y[::-1], "bad", "rejected", radius=4, shape="cross"))
    pieces = [piece for piece in step.pieces if piece.vector.any()]
    scale = f" (drawn ×{numeral(times)})" if times > 1 else ""
    tail = step.start
    for row, piece in enumerate(pieces, len(pieces) > 1):
        tip = tail + times * piece.vector
        x, y = places([tail, tip], row)
        marks.append(Arrow(x, y, _PIECE_COLORS[piece.kind], piece.name + scale * (len(pieces) == 1), width=2.5))
        tail = tip
    if len(pieces) > 1:
        x, y = places([step.start, tail])
        marks.insert(0, Arrow(x, y, color, "step" + scale))
    return marks


def _no_slice(reason: str) -> Chart:
    """An empty chart, which keeps its place on the page."""
    return Chart(
        Axis("", 0, 1, ()), Axis("change in f", 0, 1, ()), [Dots([0], [0.5], "muted", reason, radius=0)], reason
    )


def _slice_chart(cut: LineSlice, color: str, variables: tuple[str, ...]) -> Chart:
    along = "t in x − t∇f" if variables == ("x", "y") else "step size t"
    across = linear_axis(along if cut.against_gradient else "distance along the step", 0, cut.t[-1], snug=True)
    up = _change_axis(cut)
    marks: list[Mark] = [Line([0, across.high], [0, 0], "border", width=1)]
    if cut.safest:
        names = ("1/L", "2/L") if cut.against_gradient else ("slope/L", "2·slope/L")
        inset = (up.high - up.low) / 9
        heights = up.high - inset, up.high - inset if cut.against_gradient else up.low + inset  # long names keep apart
        for t, name, height in zip((cut.safest, 2 * cut.safest), names, heights, strict=True):
            marks.append(Line([t, t], [up.low, up.high], "muted", width=1, dash=(2, 3)))
            marks.append(Dots([t], [height], "muted", name, radius=0))
    if cut.landing is not None:
        marks.append(Dots([cut.landing], [-(cut.actual or 0)], color, "lands", radius=5))
    marks.append(Line(cut.t, cut.change, color, "f", width=2.5))
    if cut.L is not None:
        marks.append(Line(cut.t, cut.parabola(cut.t), "ink", "lemma", dash=(5, 4)))
        if cut.promised is not None:
            marks.append(Dots([cut.landing or 0], [-cut.promised], "ink", radius=2.5))
    if cut.model_curvature is not None:
        with np.errstate(all="ignore"):
            marks.append(Line(cut.t, cut.model(cut.t), _MODEL_COLOR, "quadratic model", width=2, dash=_MODEL_DASH))
    if cut.trials:
        marks += _search_marks(cut, across, up)
    return Chart(across, up, marks, "The change in f along the line of this step.")


def _change_axis(cut: LineSlice) -> Axis:
    """The dip and the landing fill the chart. The walls may leave through its top."""
    low, high = finite_range([cut.change]) or (0.0, 0.0)
    rise = -float(np.nan_to_num(cut.actual or 0.0))
    if cut.model_curvature is not None and (promised := finite_range([cut.model(cut.t)])):
        low = max(min(low, promised[0]), 8 * low)  # the model's own dip shows too, unless it would flatten f's
    top = max(1.25 * rise, -low * (1.2 if cut.trials else 0.6)) or high
    # Clamped, because a runaway's last step can come near the largest float.
    return linear_axis("change in f", max(1.1 * low, -1e300), min(top, 1e300), snug=True)


def _search_marks(cut: LineSlice, across: Axis, up: Axis) -> list[Mark]:
    """A trial that is too high for the chart, or undefined, is pinned under its top."""
    ends = np.array([0, across.high])
    marks: list[Mark] = [Line(ends, cut.armijo(ends), "good", "Armijo’s line")]
    near = [trial for trial in cut.trials[:-1] if trial.t <= across.high]
    ceiling = up.high - (up.high - up.low) / 25
    if inside := [trial for trial in near if trial.change <= ceiling]:
        t, change, _ = np.transpose(inside)
        marks.append(Dots(t, change, "bad", "rejected", radius=4, shape="cross"))
    if above := [trial.t for trial in near if not trial.change <= ceiling]:
        marks.append(Dots(above, [ceiling] * len(above), "bad", "rejected ↑", radius=4, shape="cross"))
    if farther := len(cut.trials) - 1 - len(near):
        marks.append(Dots([across.high], [(up.high + up.low) / 2], "bad", f"{farther:,} more →", radius=0))
    return marks


def _curvature_chart(run: Run, found: Sharpness, color: str) -> Chart:
    across = linear_axis("step k", 0, max(run.steps, 4), whole=True)
    up = curvature_axis("largest curvature", [found])
    marks = edge_marks(found, found.steps, across, up)
    marks.append(Track(found.steps, found.curvature, color, steps=found.steps, selected=True))
    return Chart(across, up, marks, "The largest curvature of f at each step of the run.")
