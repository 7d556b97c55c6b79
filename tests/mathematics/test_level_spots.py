import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.mathematics.formula import Formula
from descentlab.mathematics.judging.minima_search import find_minima
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import eigenvalues, pseudo_solve
from descentlab.tasks.pausable import finish

HALF_PI = np.pi / 2


@pytest.mark.parametrize(
    ("formula", "minima"),
    [
        ("(1-x)^2 + 100(y-x^2)^2", [(1, 1)]),
        ("(x^2-1)^2 + y^4", [(-1, 0), (1, 0)]),
        ("|x - 0.123| + 2|y + 1.1|", [(0.123, -1.1)]),
        ("sqrt((x-0.31)^2 + y^2)", [(0.31, 0)]),
        ("sin(x) + sin(y)", [(-HALF_PI, -HALF_PI)]),
        ("x ln(x) + y^2", [(1 / np.e, 0)]),
        ("x^3 + y^2", []),
        ("x^4 - y^4", []),
        ("e^x + y^2", []),
        ("ln(x) + y^2", []),
        ("-1/(x^2 + y^2)", []),
        ("sqrt(-1 - x^2)", []),
    ],
)
def test_found_minima(formula, minima):
    found = finish(find_minima(Formula(formula).as_surface(), Box((-3, -3), (3, 3))))
    np.testing.assert_allclose(np.reshape(sorted(found), (-1, 2)), np.reshape(minima, (-1, 2)), atol=1e-5)


entries = st.integers(-6, 6).map(float)


@given(entries, entries, entries, entries, entries)
def test_two_by_two_algebra_matches_numpy(a, b, c, gx, gy):
    hessian, g = np.array([[a, b], [b, c]]), np.array([gx, gy])
    np.testing.assert_allclose(eigenvalues(hessian), np.linalg.eigvalsh(hessian), atol=1e-12)
    np.testing.assert_allclose(pseudo_solve(hessian, g), np.linalg.pinv(hessian) @ g, atol=1e-10)
