import numpy as np
import pandas
import pytest

from descentlab.experiment.data import choose, read
from descentlab.problems import BadInput

U, V = [1.234, 2.345, 3.456, 4.567], [1.0, float("nan"), 0.1 + 0.2, 4.0]


def assert_read(source):
    sample = choose(read(source), "line-fit")
    assert (sample.u.tolist(), sample.v.tolist(), sample.left_out) == ([1.234, 3.456, 4.567], [1, 0.1 + 0.2, 4], 1)


@pytest.mark.parametrize(
    "source",
    [
        (U, V),
        [np.array(U), np.ma.masked_invalid(V)],
        (np.array(U)[:, None], V),
        list(zip(U, V, strict=True)),
        np.column_stack([U, V]),
        {"when": np.arange(4).astype("datetime64[ns]"), "u": U, "v": V},
        np.rec.fromarrays([U, V], names="u,v"),
        "u,v\n1.234,1\n2.345,\n3.456,0.30000000000000004\n4.567,4",
        "u,v~1.234,1~2.345,~3.456,0.30000000000000004~4.567,4",
    ],
)
def test_every_source_gives_the_same_sample(source):
    assert_read(source)


def test_a_data_frame_whatever_its_index_and_types():
    when = pandas.date_range("2024-01-01", periods=4)
    assert_read(pandas.DataFrame({"when": when, "u": U, "v": pandas.array(V, dtype="Float64")}, index=[7, 5, 3, 1]))
    assert_read(pandas.DataFrame(np.column_stack([U, V])))
    with pytest.raises(BadInput, match="same name"):
        read(pandas.DataFrame([[1, 2], [3, 4]], columns=["u", "u"]))


def test_a_string_names_a_set_or_a_file(tmp_path):
    (tmp_path / "a.csv").write_text("p,q\n1,2")
    assert read(str(tmp_path / "a.csv")).names == ("p", "q")
    assert read("Penguins").rows == 344


@pytest.mark.parametrize(
    "source", [None, 3, [], [1, 2, 3], ([1, 2], [1]), [[1, 2], [3], [4, 5]], {"a": 1}, np.zeros((3, 3, 3)), "pengins"]
)
def test_other_things_are_refused(source):
    with pytest.raises(BadInput):
        read(source)


MARKS = {"hours": [1.5, 2, 3, 5, 8, 6, 4, 7], "score": [52, 55, 61, 70, 88, 73, 64, 80], "age": [19, 22, 20, 21] * 2}


@pytest.mark.parametrize("summary", ["sum", "mean"])
def test_a_frame_with_a_summary_row_is_refused_and_its_columns_are_not(summary):
    frame = pandas.DataFrame(MARKS)
    frame = pandas.concat([frame, frame.agg([summary])], ignore_index=True)
    with pytest.raises(BadInput, match="Row 9 holds the sums or means"):
        choose(read(frame), "line-fit")
    assert len(choose(read(frame.to_dict("list")), "line-fit").u) == 9


def test_a_transposed_frame_is_questioned():
    with pytest.raises(BadInput, match="row 1 may hold a variable"):
        choose(read(pandas.DataFrame(MARKS).T), "line-fit")


def test_a_frame_of_an_unknown_kind_is_not_read_as_rows():
    class Columns(list):
        columns = tuple(MARKS)

    with pytest.raises(BadInput, match="Give a dict of its columns"):
        read(Columns(MARKS.values()))
