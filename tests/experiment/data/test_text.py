import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.experiment.data import MOST_BYTES, choose
from descentlab.experiment.data.table import MOST_COLUMNS, MOST_ROWS
from descentlab.experiment.data.text import read_bytes, read_file, read_text
from descentlab.problems import BadInput

CLEAN = "durée,score\n1.5,52\n-2.25,61.5\n3,1070\n4.125,80\n"
U, V = [1.5, -2.25, 3, 4.125], [52, 61.5, 1070, 80]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "aligned with spaces": "# " + CLEAN.replace(",", "   "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Scores, spring term\n\n" + CLEAN,
    "padded title": "Scores;\n;\n" + EUROPEAN,
    "export details": "Exported,2024\nsep=,\n" + CLEAN,
    "units row": CLEAN.replace("score\n", "score\n(h),(points)\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "thousands": CLEAN.replace("1070", '"1,070"'),
    "european thousands": EUROPEAN.replace("1070", "1.070"),
    "spaced thousands": EUROPEAN.replace("1070", "1\u202f070"),
    "minus sign": CLEAN.replace("-", "−"),
    "percent": CLEAN.replace("\n", "%\n").replace("score%", "score"),
    "code fence": f"```csv\n{CLEAN}```",
    "padded quotes": CLEAN.replace("durée,score", '"durée" , "score"'),
}


def assert_clean(table, names=("durée", "score")):
    sample = choose(table, "line-fit")
    assert (sample.names, sample.u.tolist(), sample.v.tolist(), sample.left_out) == (names, U, V, 0)


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_clean_result(form):
    assert_clean(read_text(FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert_clean(read_bytes(EUROPEAN.encode(encoding)))


@pytest.mark.parametrize("title", ["", "Scores\n"])
@pytest.mark.parametrize("text", [CLEAN, EUROPEAN, EUROPEAN.replace(";", " ")])
def test_no_header(title, text):
    assert_clean(read_text(title + text.partition("\n")[2]), ("column 1", "column 2"))


@pytest.mark.parametrize("header", ["", "x,y\n"])
def test_missing_values_are_counted_wherever_they_are(header):
    sample = choose(read_text(header + "NA,NA\n1,\n2,3\n4,5\n#DIV/0!,1\n6\n7,8"), "line-fit")
    assert (sample.u.tolist(), sample.left_out) == ([2, 4, 7], 4)
    assert sample.left_out_note.startswith("4 of 7 rows were left out")


@pytest.mark.parametrize(
    ("text", "u"),
    [
        ("x,y\n1.234,1\n2.345,2", [1.234, 2.345]),
        ("x;y\n1,234;1\n2,345;2", [1.234, 2.345]),
        ("x\ty\n1,234\t1,5\n2,345\t2", [1.234, 2.345]),
        ("x\ty\n1,234\t1.5\n2,345\t2", [1234, 2345]),
        ("x\ty\n1.234\t1\n0.345\t2", [1.234, 0.345]),
    ],
)
def test_three_digits_after_a_mark_are_settled_by_the_rest(text, u):
    assert choose(read_text(text), "line-fit").u.tolist() == u


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n7\t1\n1,234\t2", "Line 3 has “1,234”.*write 1,2340"),
        ("x;y\n1.234;1\n2.345;2", "Line 2 has “1.234”.*1234"),
        ('x,y\n"1,234",1\n5,2', "Line 2 has “1,234”"),
        ("x;y\n1,5;1\n2,5;1\n3.5;2", "Line 4 has “3.5”.*one mark"),
        ("x,y\nabout 1,1\n2,1\n3,2", "Line 2 has “about 1”.*not a number"),
        ("x,y\nabc,NA\n2,1\n3,2", "Line 2 has “abc”"),
        ("x,y\n1,1\n10²,1\n3,2", "Line 3 has “10²”"),
        ("x,y\n1 kg,1\n2 kg,1\n300 g,2", "Line 4 has “300 g”.*unit"),
        ("x,y\n1,1\n1e999,2", "Line 3 has “1e999”"),
        ("x,y\n1e-200,1\n2e-200,2", "too tiny"),
        ("x,y\n1,5,2,5\n3,5,4,5", "Line 2 has 4 cells"),
        ('x,y,note\n1,2,a\n2,2,a\n3,4,"oops\n5,6,b', "Line 4.*quotation mark"),
        ("who,x,y\na,1,2\nb,3,4\nTotal,4,6", "Line 4.*Total"),
        ("x,y\n", "no rows"),
        ("", "no rows"),
        ("x\n1\n2", "only one column"),
    ],
)
def test_doubt_gets_a_message(text, message):
    with pytest.raises(BadInput, match=message):
        choose(read_text(text), "line-fit")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1" * (MOST_BYTES + 1), "10 MB"),
        (b"1,2\n" * (MOST_ROWS + 1), "100,000 rows"),
        (b"1," * MOST_COLUMNS + b"1,", "100 columns"),
        (b"PK\x03\x04", "CSV"),
    ],
    ids=["bytes", "rows", "columns", "workbook"],
)
def test_refusals(content, message):
    with pytest.raises(BadInput, match=message):
        read_bytes(content)


def test_the_row_limit_itself_is_accepted():
    assert read_text("x,y\n" + "1,2\n" * MOST_ROWS).rows == MOST_ROWS


def test_files(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    assert_clean(pickle.loads(pickle.dumps(read_file(tmp_path / "a.csv"))))
    with pytest.raises(BadInput, match="cannot be read"):
        read_file(tmp_path)


PIECES = [*',,;\t \n\n\n"\r\0.-e%#1230', "1,234", "NA", "yes", "é", "1e400", "٣", "1,2\n", "3;4\n"]


@settings(max_examples=300)
@given(st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode()))
def test_any_bytes_give_a_table_or_bad_input(content):
    for kind in "line-fit", "logistic":
        with suppress(BadInput):
            table = read_bytes(content)
            assert len(table.names) == len(set(table.names)) == len(table.columns)
            sample = choose(table, kind)
            assert np.isfinite([sample.u, sample.v]).all()
            assert sample.rows + sample.left_out == table.rows
