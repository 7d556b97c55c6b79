import pickle
from math import isnan, sqrt

import numpy as np
import pytest

from descentlab.mathematics.formula import evaluate, in_step, names_used, uses_step
from descentlab.problems import BadInput

CONSTANTS = {"L": 9.0, "mu": 1.0, "kappa": 9.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1", 0.1),
        ("1e-3", 0.001),
        ("−2", -2),
        ("η = 1/l", 1 / 9),
        ("2/(L+mu)", 0.2),
        ("2/(L+μ)", 0.2),
        ("1/(2L\u00b5)", 1 / 18),
        ("((sqrt(kappa)-1)/(sqrt(kappa)+1))^2", 0.25),
        ("((√κ−1)/(√κ+1))²", 0.25),
        (r"\frac{4}{(\sqrt{L}+\sqrt{\mu})^2}", 0.25),
    ],
)
def test_evaluates_exactly(text, expected):
    assert evaluate(text, CONSTANTS, "eta") == expected


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("1/2L", 3, "“1/(2L)” or “(1/2)*L”"),
        ("1/2(L+mu)", 3, "two ways"),
        ("0,1", 2, "“0.1”"),
        ("1/kapa", 3, "Did you mean kappa?"),
        ("2x", 2, "not a name"),
        ("nan", 1, "not a name"),
        ("1/(L-kappa)", 3, "divides by zero"),
        ("", 1, "0.1"),
    ],
)
def test_faults_carry_the_settings_name(text, column, words):
    with pytest.raises(BadInput) as caught:
        evaluate(text, CONSTANTS, "eta")
    assert (caught.value.setting, caught.value.column) == ("eta", column)
    assert words in caught.value.reason


def test_names_used():
    assert names_used("2pi/(l + 0μ)", CONSTANTS, "eta") == {"L", "mu"}
    assert names_used("0.5", CONSTANTS, "eta") == frozenset()
    with pytest.raises(BadInput, match="beta, column 2"):
        names_used("1/", CONSTANTS, "beta")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/(k+1)", lambda k: 1 / (k + 1)),
        ("0.5/(L sqrt(k+1))", lambda k: 0.5 / (9 * sqrt(k + 1))),
        ("η_k = 0.9^k/κ", lambda k: 0.9**k / 9),
        (r"\frac{2}{\mu(k+2)}", lambda k: 2 / (k + 2)),
        ("min(1, k/10)/kappa", lambda k: min(1, k / 10) / 9),
    ],
)
def test_an_expression_in_the_step(text, expected):
    eta = in_step(text, CONSTANTS, "eta")
    assert uses_step(text, CONSTANTS, "eta")
    assert [eta(k) for k in range(30)] == pytest.approx([expected(k) for k in range(30)], rel=1e-14)
    assert [eta(k) for k in range(30)] == eta.over(np.arange(30)).tolist()


def test_an_expression_in_the_step_is_a_value():
    eta = in_step("1/(L + k)", CONSTANTS, "eta")
    copy = pickle.loads(pickle.dumps(eta))
    assert (copy, hash(copy), copy(1)) == (eta, hash(eta), 0.1)
    assert eta == in_step("1/(L + k)", {"L": 9}, "eta") != in_step("1/(L + k)", {"L": 8}, "eta")


def test_faults_in_an_expression_in_the_step():
    assert not uses_step("1/kappa + κ", CONSTANTS, "eta")
    assert isnan(in_step("1/k", {}, "eta")(0))
    with pytest.raises(BadInput, match="eta, column 3: This divides by zero"):
        in_step("k/(L-9)", CONSTANTS, "eta")
