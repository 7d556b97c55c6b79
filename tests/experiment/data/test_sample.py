import pickle

import pytest

from descentlab.experiment.data import choose, read
from descentlab.experiment.data.text import read_text
from descentlab.problems import BadInput

TABLE = read_text("who,Body mass,2024,passed\na,1,5,yes\nb,2,6,no\nc,3,8,no\n")


@pytest.mark.parametrize("columns", [None, "", "BODY MASS, 2024", "body_mass,3", (2, 3), ["2", "2024"]])
def test_columns_by_default_name_or_position(columns):
    assert choose(TABLE, "line-fit", columns).names == ("Body mass", "2024")


@pytest.mark.parametrize(
    ("kind", "columns", "message"),
    [
        ("line-fit", "bodi mass,3", "Did you mean Body mass"),
        ("line-fit", (0, 2), "from 1 to 4"),
        ("line-fit", "2", "two names"),
        ("line-fit", "2,2", "different"),
        ("line-fit", "who,2", "no numbers"),
        ("logistic", "2,who", "3 values"),
    ],
)
def test_a_bad_choice_of_columns(kind, columns, message):
    with pytest.raises(BadInput, match=message) as raised:
        choose(TABLE, kind, columns)
    assert raised.value.setting == "columns"


@pytest.mark.parametrize(
    "labels", [("no", "yes"), ("0", "1"), ("-1", "1"), ("9", "10"), ("-", "+"), ("None", "Some"), ("échoué", "réussi")]
)
@pytest.mark.parametrize("columns", ["{u},{label}", "{label},{u}"])
def test_labels_are_any_two_values(labels, columns):
    rows = [columns.format(u=u, label=labels[u % 2]) for u in (1, 2, 3, 4)]
    sample = choose(read_text("\n".join(["a,b", *rows])), "logistic")
    assert (sample.labels, sample.u.tolist(), sample.v.tolist()) == (labels, [1, 2, 3, 4], [1, -1, 1, -1])


def test_spellings_of_a_label_merge_and_missing_labels_are_counted():
    sample = choose(read({"u": range(6), "c": ["yes", "Yes", "yes", "no", "NA", None]}), "logistic")
    assert (sample.labels, sample.v.tolist(), sample.left_out) == (("no", "yes"), [1, 1, 1, -1], 2)


def test_a_mistyped_label_is_located():
    with pytest.raises(BadInput, match="Row 9 has “yse”"):
        choose(read({"u": range(9), "c": ["yes", "no"] * 4 + ["yse"]}), "logistic", "u,c")


def test_logistic_has_its_own_row_limit():
    table = read((range(10_001), [0, 1] * 5_000 + [None]))
    assert choose(table, "logistic").rows == 10_000
    with pytest.raises(BadInput, match="at most 10,000"):
        choose(read((range(10_002), [0, 1] * 5_001)), "logistic")


def test_a_sample_is_a_value():
    sample, swapped = choose(TABLE, "line-fit"), choose(TABLE, "line-fit", "3,2")
    assert len({sample, pickle.loads(pickle.dumps(sample)), swapped}) == 2
    assert sample.digest != swapped.digest
    assert sample.digest == choose(read(([1, 2, 3], [5, 6, 8])), "line-fit").digest
    with pytest.raises(ValueError, match="read-only"):
        sample.u[0] = 0
