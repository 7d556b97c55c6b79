"""Pictures as the browser receives them: one JSON text, and one block of bytes that holds every array."""

import json
from base64 import b64encode
from dataclasses import fields
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.run import Run
from descentlab.pictures.chart import Chart, Contours, Flipbook, Mark, Raster


def pack(message: dict[str, Any]) -> dict[str, Any]:
    """Bokeh would send each array as two websocket messages, and walk everything else in Python."""
    block = bytearray()

    def stow(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            return _described(value)
        array = value if value.dtype in (np.uint8, np.uint16, np.float32) else value.astype(float, copy=False)
        block.extend(bytes(-len(block) % 8))
        reference = {"$array": array.dtype.name, "offset": len(block), "length": array.size}
        block.extend(array.tobytes())
        return reference

    return {"text": json.dumps(message, default=stow, allow_nan=False), "block": bytes(block)}


def pack_as_text(message: dict[str, Any]) -> dict[str, str]:
    """For writing into a page."""
    packed = pack(message)
    return packed | {"block": b64encode(packed["block"]).decode()}


def _as_shares(values: Array, low: float, high: float) -> dict[str, Any]:
    """Sixteen bits place an outline to a fiftieth of a pixel, in a quarter of the bytes. The last code is NaN."""
    shares = np.nan_to_num(np.rint((values - low) / (high - low) * 65534), nan=65535)
    return {"$shares": shares.astype(np.uint16), "low": low, "high": high}


def _described(value: object) -> dict[str, Any]:
    match value:
        case Chart():
            return {
                "x": vars(value.x),
                "y": vars(value.y),
                "marks": [_placed(mark, value) for mark in value.marks],
                "description": value.description,
                "equalScales": value.equal_scales,
                "pickable": value.pick is not None,
            }
        case Contours():
            xs = [_as_shares(region[0], *value.covers[:2]) for region in value.regions]
            ys = [_as_shares(region[1], *value.covers[2:]) for region in value.regions]
            return {"kind": "Contours", "xs": xs, "ys": ys, "heights": value.heights, "covers": value.covers}
        case Raster():
            return {"kind": "Raster", "pixels": value.pixels, "shape": value.pixels.shape[:2], "covers": value.covers}
        case Run():
            x, y = value.path.T
            return {"x": x, "y": y, "loss": value.loss, "gradientNorm": value.gradient_norm}
    raise TypeError(f"{type(value).__name__} cannot be sent to the browser")


def _placed(mark: Mark, chart: Chart) -> dict[str, Any]:
    described = {field.name: getattr(mark, field.name) for field in fields(mark)}
    x, y = np.atleast_1d(chart.x.place(mark.x)), np.atleast_1d(chart.y.place(mark.y))
    if isinstance(mark, Flipbook):  # by far the largest marks, and never read for numbers
        with np.errstate(over="ignore"):
            x, y = x.astype(np.float32), y.astype(np.float32)
    return described | {"kind": type(mark).__name__, "x": x, "y": y}
