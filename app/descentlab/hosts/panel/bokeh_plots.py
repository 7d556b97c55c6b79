"""The Bokeh plot under the landscape's canvas: its axes and contours.

It is built empty, once for all visitors. The browser fills it from the same message that brings the runs, so
background and paths change together, and neither a visitor nor a drag costs the server any Bokeh models.
"""

import json
from functools import cache

from bokeh.embed import json_item
from bokeh.models import BasicTicker, ColumnDataSource, LinearAxis, Patches, Plot, Range1d


@cache
def blank_plots() -> dict[str, str]:
    """By slot, as Bokeh documents in JSON."""
    # Without the definitions of Panel's data models, which would need Panel's script.
    return {"landscape": json.dumps({**json_item(_landscape())["doc"], "defs": []})}


def _landscape() -> Plot:
    """Edge to edge, with the tick labels inside: each axis is pinned to the edge opposite its own side."""
    plot = Plot(
        x_range=Range1d(start=0, end=1),
        y_range=Range1d(start=0, end=1),
        sizing_mode="stretch_both",
        min_border=0,
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
    )
    regions = ColumnDataSource({"xs": [], "ys": [], "color": []}, name="contours")
    plot.add_glyph(regions, Patches(xs="xs", ys="ys", fill_color="color"), name="contour-renderer")
    plot.add_layout(_axis("x"), "above")
    plot.add_layout(_axis("y"), "right")
    return plot


def _axis(name: str) -> LinearAxis:
    return LinearAxis(
        name=f"{name}-axis",
        axis_line_color=None,
        major_tick_line_color=None,
        minor_tick_line_color=None,
        major_tick_in=0,
        major_tick_out=0,
        major_label_standoff=7,
        ticker=BasicTicker(desired_num_ticks=5, num_minor_ticks=0),
        fixed_location=0,
    )
