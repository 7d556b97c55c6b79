"""Pictures as the browser receives them: one JSON text, and one block of bytes that holds every array."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart, Contours, Raster
from descentlab.pictures.charts.display import CONTOUR_LINE, depends_on_aspect, display
from descentlab.pictures.charts.shapes import Brush, Label, Shape
from descentlab.pictures.slicing import SlicedRun
from descentlab.pictures.surface_3d import SPIN, TALL, TILT, TILTS, UNDERSIDE_ALPHA, Mesh, Surface3D


def pack(message: Mapping[str, Any]) -> dict[str, Any]:
    """Bokeh would send each array as two websocket messages, and walk everything else in Python."""
    block = bytearray()

    def encode(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if not isinstance(value, np.ndarray):
            return _described(value)
        array = value if value.dtype in (np.uint8, np.uint16, np.float32) else value.astype(float, copy=False)
        block.extend(bytes(-len(block) % 8))
        reference = {"$array": array.dtype.name, "offset": len(block), "length": array.size}
        block.extend(array.tobytes())
        return reference

    return {"text": json.dumps(message, default=encode, allow_nan=False), "block": bytes(block)}


def pack_as_text(message: Mapping[str, Any]) -> dict[str, str]:
    """For writing into a page."""
    packed = pack(message)
    return packed | {"block": b64encode(packed["block"]).decode()}


def _as_shares(values: Array, low: float, high: float) -> dict[str, Any]:
    """Sixteen bits place an outline to a fiftieth of a pixel, in a quarter of the bytes. The last code is NaN."""
    shares = np.nan_to_num(np.rint((values - low) / (high - low) * 65534), nan=65535)
    return {"$shares": shares.astype(np.uint16), "low": low, "high": high}


def _narrowed(counts: Integers | None) -> NDArray[Any] | None:
    """In the fewest bytes that hold them. Steps inside a hop are fractions, and stay as they are."""
    if counts is None or counts.dtype.kind != "i":
        return counts
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _for_readout(run: Run) -> dict[str, Any]:
    return {"letter": run.objective.letter, "loss": run.loss, "gradientNorm": run.gradient_norm}


def _described(value: object) -> dict[str, Any]:
    match value:
        case Chart():
            return {
                "x": vars(value.x),
                "y": vars(value.y),
                "shapes": display(value),
                "fade": value.fade,
                "aspect": value.aspect if depends_on_aspect(value) else None,
                "description": value.description,
                "equalScales": value.equal_scales,
                "isCurve": value.is_curve,
                "pickable": value.pick is not None,
            }
        case Shape():
            x, y, has_rows = value.x, value.y, value.y.ndim > 1
            if has_rows:  # by far the largest shapes, and never read for numbers
                with np.errstate(over="ignore"):
                    x, y = x.astype(np.float32), y.astype(np.float32)
            # The browser has the whole of the selected run already.
            sent = {"x": x, "y": y, "steps": _narrowed(value.steps), "whole": value.whole is not None}
            return vars(value) | sent | {"hasRows": has_rows}
        case Brush(only=np.ndarray() as only):
            return vars(value) | {"only": _narrowed(only)}
        case Brush() | Label():
            return vars(value)
        case Contours():
            xs = [_as_shares(region[0], *value.covers[:2]) for region in value.regions]
            ys = [_as_shares(region[1], *value.covers[2:]) for region in value.regions]
            regions = {"xs": xs, "ys": ys, "heights": value.heights, "line": CONTOUR_LINE}
            return {"kind": "Contours", **regions, "covers": value.covers}
        case Raster():
            return {"kind": "Raster", "pixels": value.pixels, "shape": value.pixels.shape[:2], "covers": value.covers}
        case Surface3D():
            return {"chart": value.chart, "heights": value.heights, "runHeights": value.run_heights}
        case Mesh():
            grid = {
                "heights": value.heights,
                "shades": value.shades,
                "side": len(value.heights),
                "covers": value.covers,
            }
            view = {"tall": TALL, "spin": SPIN, "tilt": TILT, "tilts": TILTS, "undersideAlpha": UNDERSIDE_ALPHA}
            return grid | view | {"ticks": value.scale.ticks, "caption": value.caption}
        case SlicedRun(run=run):
            return {
                "slope": None,
                **dict(zip("xy", value.places, strict=True)),
                "variables": [run.objective.variables[index] for index in value.variables],
                "columns": [run.path[:, index] for index in value.variables],
                **_for_readout(run),
            }
        case Run():
            x, y = [*value.path.T, value.loss][:2]  # on a curve, the height is the loss
            with np.errstate(all="ignore"):
                slope = value.objective.function.grad(value.path.T)[0] if value.objective.dimension == 1 else None
            return {"slope": slope, "x": x, "y": y, "variables": value.objective.variables, **_for_readout(value)}
    raise TypeError(f"{type(value).__name__} cannot be sent to the browser")
