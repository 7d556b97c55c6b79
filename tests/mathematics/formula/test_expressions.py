import pytest

from descentlab.mathematics.formula import evaluate, names_used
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
