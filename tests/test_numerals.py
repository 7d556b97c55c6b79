import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.numerals import in_a_sentence, numeral, rounded_down, rounded_up

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def as_read(shown):
    mantissa, ten, exponent = shown.rpartition("10") if shown[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" else (shown, "", "")
    if ten and not mantissa.endswith("·"):
        mantissa += "1"
    return float(f"{mantissa.rstrip('·')}e{exponent or 0}".translate(PLAIN))


@pytest.mark.parametrize(
    ("value", "down", "up"),
    [(-0.36788, "−0.368", "−0.367"), (0.1, "0.1", "0.1"), (1375.2, "1,375", "1,376"), (9.991e8, "9.99·10⁸", "10⁹")],
)
def test_a_bound_is_rounded_outwards_and_no_further(value, down, up):
    assert (numeral(rounded_down(value)), numeral(rounded_up(value))) == (down, up)


@given(st.floats(-1e300, 1e300), st.integers(1, 6))
def test_a_bound_stays_true_as_shown(value, figures):
    down, up = (as_read(numeral(towards(value, figures), figures)) for towards in (rounded_down, rounded_up))
    assert down <= value <= up


def test_a_long_list_is_cut_short_and_still_counts_everything():
    assert [in_a_sentence("abcd"[:n], most=3) for n in (1, 3, 4)] == ["a", "a, b and c", "a, b and 2 more"]
    assert in_a_sentence(map(str, range(1_202)), "or", 3, "; ") == "0; 1 or 1,200 more"
