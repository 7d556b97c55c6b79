import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.course.surfaces import presets
from descentlab.mathematics.losses.from_formula import typed_surface
from descentlab.mathematics.theory.properties.estimates import backtracking, power_method
from descentlab.tasks.pausable import finish


@pytest.mark.parametrize("name", ["ellipse", "rosenbrock", "network", "saddle", "trough"])
def test_the_power_method_finds_the_largest_eigenvalue_in_size(name):
    surface = presets()[name].objective()
    largest = abs(np.linalg.eigvalsh(surface.function.hess(np.array(surface.start)))).max()
    assert finish(power_method(surface, surface.start))[-1] == pytest.approx(largest, rel=1e-6)


@given(st.floats(1e-3, 1e3), st.floats(1, 1e4), st.floats(0, 180), st.floats(0.1, 3), st.floats(-3, 3))
def test_backtracking_stays_between_mu_and_2L(L, kappa, angle, x, y):
    surface = presets()["ellipse"].objective({"L": L, "kappa": kappa, "angle": angle})
    estimates = finish(backtracking(surface, (x, y)))
    assert np.nanmin(estimates) >= L / kappa * (1 - 1e-9)
    assert np.nanmax(estimates) <= 2 * L * (1 + 1e-9)


def test_nothing_is_estimated_without_a_slope_or_a_value():
    assert np.isnan(finish(backtracking(presets()["bowl"].objective(), (0, 0)))).all()
    assert np.isnan(finish(power_method(typed_surface("ln(x) + y"), (-1, 0)))).all()
