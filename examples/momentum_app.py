"""The lab beside your own widgets and plot. Run it with `panel serve examples/momentum_app.py`."""

import numpy as np
import panel as pn
from bokeh.plotting import figure

import descentlab

lab = descentlab.show(surface="ellipse", method="momentum", hide="insight")

plot = figure(title="Length of each step", x_axis_label="step", y_axis_type="log", width=300, height=260)
plot.toolbar_location = None
lengths = plot.line([], [], line_width=2).data_source


def draw(result):
    moves = np.linalg.norm(np.diff(result.path, axis=0), axis=1)
    lengths.data = {"x": np.arange(1, result.steps + 1), "y": moves}


draw(lab.result)
pn.bind(draw, lab.param.result, watch=True)

beta = pn.widgets.FloatSlider.from_param(lab.param.beta, label="Share of the last step kept", width=280)
best = pn.widgets.Button(label="Polyak's choice")
best.on_click(
    lambda event: lab.param.update(surface="ellipse", kappa=25, L=9, method="momentum", eta=25 / 81, beta=4 / 9)
)
summary = pn.bind(lambda result: f"**{result.steps} steps**, outcome: {result.outcome}", lab.param.result)

pn.Row(pn.Column(beta, best, summary, plot, width=320), lab).servable(title="Momentum")
