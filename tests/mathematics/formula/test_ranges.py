import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import lower_bound
from descentlab.problems import BadInput

in_x_and_y = partial(Formula, variables=("x", "y"))


@pytest.mark.parametrize(
    ("text", "value", "is_limit"),
    [
        ("x^2 y^2 + 5", 5, False),
        ("sin(x) cos(y)", -1, False),
        ("|x - 200| + |y|", 0, False),
        ("sqrt(1 + x^2)", 1, False),
        ("(e^x - y)^2", 0, False),
        ("-e^(-x^2)", -1, False),
        ("e^x + e^y", 0, True),
        ("tanh(x) + y^2", -1, True),
        ("1/(1 + x^2)", 0, True),
        ("x^3 + y^2", -math.inf, True),
        ("1/x", -math.inf, True),
    ],
)
def test_known_bounds(text, value, is_limit):
    assert lower_bound(in_x_and_y(text)) == (value, is_limit)


_ONE = ("-({})", "({})^2", "({})^3", "({})^-1", "({})^-2", "({})^0.5", "({})^-1.5", "2^({})", "0.5^({})")
_CALLS = ("abs", "sqrt", "ln", "exp", "sin", "tan", "cosh", "sinh", "tanh", "arctan", "arcsin", "arccos")
_TWO = ("({})+({})", "({})-({})", "({})*({})", "({})/({})", "min({},{})", "max({},{})", "({})^({})")
formulas = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "2", "0.5"]),
    lambda inner: (
        st.builds(str.format, st.sampled_from([*_ONE, *(name + "({})" for name in _CALLS)]), inner)
        | st.builds(str.format, st.sampled_from(_TWO), inner, inner)
    ),
    max_leaves=6,
)
POINTS = np.random.default_rng(0).standard_normal((2, 3000)) * np.repeat([0.1, 1, 10], 1000)


@settings(max_examples=600)
@given(formulas)
def test_no_value_is_below_the_bound(text):
    try:
        formula = in_x_and_y(text)
    except BadInput:
        return
    bound = lower_bound(formula).value
    with np.errstate(all="ignore"):
        assert not (formula.value(POINTS) < bound - 1e-12 * (1 + abs(bound))).any()
