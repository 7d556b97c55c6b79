"""The menu of axes names the scale that the chart is drawn in."""

import pytest

import descentlab

NETWORK = {"surface": "neural-net", "data": "chebyshev", "steps": 20}


@pytest.mark.parametrize("settings", [NETWORK, NETWORK | {"quantity": "sharpness"}, {"surface": "ellipse"}])
@pytest.mark.parametrize("scale", ["auto", "linear", "semi-log"])
def test_it_names_what_is_drawn(settings, scale):
    view = descentlab.view("loss", **settings, scale=scale)
    assert (view.charts[0].y.scale == "log") == (view.findings.scale == "semi-log")
    assert scale in ("auto", view.findings.scale)
