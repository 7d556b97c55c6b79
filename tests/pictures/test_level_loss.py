"""A loss that has no known level to fall to hides convergence, and the notes say where to look instead."""

import pytest

import descentlab

WELLS = {"formula": "x^4 - 2x^2 + y^2 + z^2 + sin(x z)/5 - 3", "start": (2, 1, 1), "eta": 0.02}


@pytest.mark.parametrize(
    ("settings", "is_said"),
    [(WELLS, True), (WELLS | {"steps": 6}, False), (WELLS | {"quantity": "gradient"}, False), ({}, False)],
)
def test_only_a_level_line_points_to_the_gradient(settings, is_said):
    assert ("chart the gradient" in " ".join(descentlab.view("loss", **settings).findings.remarks)) == is_said
