"""The Bokeh plots under the page's canvas: axes, grid, contours and rasters.

They are built empty. The browser fills them from the same message that brings the runs, so ground and paths change
together and a drag costs the server no Bokeh work. Nothing in them is synced back.
"""

from typing import Any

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

CHART_MARGINS = {"left": 50, "right": 14, "top": 26, "bottom": 42}


def landscape_plot() -> Plot:
    """Edge to edge, with the tick labels inside: each axis is pinned to the edge opposite its own side."""
    plot = _plot(min_border=0)
    regions = ColumnDataSource({"xs": [], "ys": [], "color": []}, name="contours")
    outline = Patches(xs="xs", ys="ys", fill_color="color", line_alpha=0.16)
    plot.add_glyph(regions, outline, name="contour-renderer")
    _add_raster(plot)
    plot.add_layout(_axis("x", ticker=BasicTicker(desired_num_ticks=5, num_minor_ticks=0), fixed_location=0), "above")
    plot.add_layout(_axis("y", ticker=BasicTicker(desired_num_ticks=5, num_minor_ticks=0), fixed_location=0), "right")
    return _private(plot)


def chart_plot() -> Plot:
    plot = _plot(**{f"min_border_{side}": pixels for side, pixels in CHART_MARGINS.items()})
    _add_raster(plot)
    across, up = (_axis(name, ticker=FixedTicker(ticks=[]), formatter=CustomJSTickFormatter()) for name in "xy")
    plot.add_layout(across, "below")
    plot.add_layout(up, "left")
    plot.add_layout(Grid(dimension=1, ticker=up.ticker, name="grid"))
    return _private(plot)


def _plot(**borders: Any) -> Plot:
    return Plot(
        x_range=Range1d(start=0, end=1),
        y_range=Range1d(start=0, end=1),
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        **borders,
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


def _private(plot: Plot) -> Plot:
    for model in plot.references():
        model.syncable = False
    return plot
