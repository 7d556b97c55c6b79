"""The same scene as a plain Panel app: a stock template and widgets, Bokeh glyphs, and a periodic callback."""

import numpy as np
import panel as pn
from bokeh.events import Pan, Tap
from bokeh.models import ColumnDataSource
from bokeh.palettes import Blues256
from bokeh.plotting import figure

STEPS = 500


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
readout = pn.pane.HTML()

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
    readout.object = f"step {k}, f = {path.data['f'][k]:.4g}"


def start_at(x, y):
    points = [np.array([x, y])]
    with np.errstate(all="ignore"):
        for _ in range(STEPS):
            points.append(points[-1] - eta.value * gradient(points[-1]))
        x, y = np.transpose(points)
        path.data = {"k": np.arange(STEPS + 1), "x": x, "y": y, "f": loss(x, y)}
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
    sidebar=[surface, method, eta, beta, sigma],
    main=[pn.Row(pn.Column(landscape, pn.Row(*buttons), readout), chart)],
).servable()
