"""The Bokeh plots under the page's canvas: axes, grid, contours and rasters.

They are built empty, once for all visitors. The browser fills them from the same message that brings the runs, so
background and paths change together, and neither a visitor nor a drag costs the server any Bokeh models.
"""

import json
from functools import cache
from typing import Any

from bokeh.embed import json_item
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    CustomJSTickFormatter,
    FixedTicker,
    Grid,
    ImageRGBA,
    LinearAxis,
    Patches,
    Plot,
    Range1d,
)


@cache
def blank_plots() -> dict[str, str]:
    """Each kind of plot as a Bokeh document in JSON."""
    plots = {"landscape": _landscape(), "chart": _chart()}
    # Without the definitions of Panel's data models, which would need Panel's script.
    return {kind: json.dumps({**json_item(plot)["doc"], "defs": []}) for kind, plot in plots.items()}


def _landscape() -> Plot:
    """Edge to edge, with the tick labels inside: each axis is pinned to the edge opposite its own side."""
    plot = _plot()
    regions = ColumnDataSource({"xs": [], "ys": [], "color": []}, name="contours")
    outline = Patches(xs="xs", ys="ys", fill_color="color")
    plot.add_glyph(regions, outline, name="contour-renderer")
    _add_raster(plot)
    plot.add_layout(_axis("x", ticker=BasicTicker(desired_num_ticks=5, num_minor_ticks=0), fixed_location=0), "above")
    plot.add_layout(_axis("y", ticker=BasicTicker(desired_num_ticks=5, num_minor_ticks=0), fixed_location=0), "right")
    return plot


def _chart() -> Plot:
    plot = _plot()
    _add_raster(plot)
    across, up = (_axis(name, ticker=FixedTicker(ticks=[]), formatter=CustomJSTickFormatter()) for name in "xy")
    plot.add_layout(across, "below")
    plot.add_layout(up, "left")
    plot.add_layout(Grid(dimension=1, ticker=up.ticker, name="grid"))
    return plot


def _plot() -> Plot:
    return Plot(
        x_range=Range1d(start=0, end=1),
        y_range=Range1d(start=0, end=1),
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
    )


def _add_raster(plot: Plot) -> None:
    source = ColumnDataSource({"image": [], "x": [], "y": [], "dw": [], "dh": []}, name="raster")
    plot.add_glyph(source, ImageRGBA(image="image", x="x", y="y", dw="dw", dh="dh"))


def _axis(name: str, **properties: Any) -> LinearAxis:
    return LinearAxis(
        name=f"{name}-axis",
        axis_line_color=None,
        major_tick_line_color=None,
        minor_tick_line_color=None,
        major_tick_in=0,
        major_tick_out=0,
        major_label_standoff=7,
        **properties,
    )
