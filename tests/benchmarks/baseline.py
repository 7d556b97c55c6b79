"""The first screen as a plain Panel app: a stock template, widgets and panes, Bokeh glyphs, a periodic callback.

It shows and updates what ours does: formulas, start boxes, a scrubber, the readout, a loss chart and a verdict.
"""

import numpy as np
import panel as pn
from bokeh.events import Pan, Tap
from bokeh.models import ColumnDataSource
from bokeh.palettes import Blues256
from bokeh.plotting import figure

STEPS = 500
pn.extension("katex")


def loss(x, y):
    return (1 - x) ** 2 + 100 * (y - x**2) ** 2


def gradient(point):
    x, y = point
    return np.array([-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)])


surface = pn.widgets.RadioButtonGroup(options=["Bowl", "Ellipse", "Saddle", "Rosenbrock"], value="Rosenbrock")
method = pn.widgets.RadioButtonGroup(options=["GD", "Momentum", "SGD"])
eta = pn.widgets.EditableFloatSlider(name="η", start=1e-4, end=2e-3, step=1e-4, value=1e-3)
beta = pn.widgets.EditableFloatSlider(name="β", start=0, end=0.99, value=0.9)
sigma = pn.widgets.EditableFloatSlider(name="σ", start=0, end=3)
buttons = [pn.widgets.Button(name=name) for name in ("Animate", "Step", "Reset")]
start = [pn.widgets.FloatInput(name=f"Start {name}", width=120) for name in "xy"]
scrubber = pn.widgets.IntSlider(start=0, end=STEPS, show_value=False)
formula = pn.pane.LaTeX(r"$f = (1 - x)^2 + 100 (y - x^2)^2$")
rule = pn.pane.LaTeX(r"$x_{k+1} = x_k - \eta \nabla f(x_k)$")
readout, verdict = pn.pane.HTML(), pn.pane.HTML(width=340)

path = ColumnDataSource({"k": [], "x": [], "y": [], "f": []}, name="path")
walked = ColumnDataSource({"k": [], "x": [], "y": [], "f": []}, name="walked")
landscape = figure(width=620, height=600, x_range=(-2, 2), y_range=(-1.2, 2.6), tools="", name="landscape")
xs, ys = np.meshgrid(np.linspace(-2, 2, 240), np.linspace(-1.2, 2.6, 240))
landscape.contour(xs, ys, loss(xs, ys), 2500 * np.linspace(0, 1, 15) ** 4, fill_color=Blues256, line_color="grey")
landscape.line("x", "y", source=path, alpha=0.4, color="orangered")
landscape.line("x", "y", source=walked, color="orangered", line_width=2)
landscape.scatter("x", "y", source=walked, color="orangered")
chart = figure(width=340, height=320, y_axis_type="log", tools="")
chart.line("k", "f", source=path, alpha=0.4)
chart.line("k", "f", source=walked, line_width=2)


def show(k):
    walked.data = {name: column[: k + 1] for name, column in path.data.items()}
    x, y, f = (path.data[name][k] for name in "xyf")
    readout.object = f"step {k}, f = {f:.4g}, |∇f| = {np.hypot(*gradient((x, y))):.3g} at ({x:.3g}, {y:.3g})"
    scrubber.value = k


def start_at(x, y):
    points = [np.array([x, y])]
    with np.errstate(all="ignore"):
        for _ in range(STEPS):
            points.append(points[-1] - eta.value * gradient(points[-1]))
        x, y = np.transpose(points)
        path.data = {"k": np.arange(STEPS + 1), "x": x, "y": y, "f": loss(x, y)}
    start[0].value, start[1].value = points[0].round(3).tolist()
    verdict.object = f"<b>GD is unfinished.</b> f has gone from {path.data['f'][0]:.3g} to {path.data['f'][-1]:.3g}."
    show(0)


def advance():
    if len(walked.data["k"]) > STEPS:
        ticker.stop()
    else:
        show(len(walked.data["k"]))


def on_tap(event):
    start_at(event.x, event.y)
    if not ticker.running:
        ticker.start()


def on_drag(event):
    if ticker.running:
        ticker.stop()
    start_at(event.x, event.y)


ticker = pn.state.add_periodic_callback(advance, period=50, start=False)
landscape.on_event(Tap, on_tap)
landscape.on_event(Pan, on_drag)
start_at(-1.2, 1)
pn.template.BootstrapTemplate(
    title="Baseline",
    sidebar=[surface, formula, method, rule, eta, beta, sigma, pn.Row(*start)],
    main=[pn.Row(pn.Column(landscape, pn.Row(*buttons, scrubber), readout), pn.Column(chart, verdict))],
).servable()
