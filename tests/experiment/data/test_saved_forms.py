"""A table of three numeric columns, saved in the ways that people and programs save one, is never misread."""

import csv
import io
import random
from dataclasses import replace

import pytest

from descentlab.experiment.data import Doubt, Reading, choose
from descentlab.experiment.data.text import read_bytes
from descentlab.problems import BadInput

WORDS = [("hours", "score", "sleep"), ("Größe (m)", "Preis, netto", "Zimmer"), ("x", "y", "z")]
NUMERALS = [("0", "1", "2"), ("2022", "2023", "2024")]
FOOTERS = [
    ("Total",),
    ("Class total",),
    ("Summe",),
    ("Yhteensä",),
    ("",),
    ("Average", "Std dev"),
    ("Keskiarvo", "Hajonta"),
]


def random_column(rng, rows):
    scale, decimals = rng.choice([(9, 1), (9, 3), (90, 0), (90, 2), (9000, 0), (9000, 2)])
    return [round(rng.uniform(rng.choice([-scale, 0]), scale), decimals) for _ in range(rows)], decimals


def summary(label, values):
    mean = sum(values) / len(values)
    if label in ("Std dev", "Hajonta"):
        return (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
    return mean if label in ("Average", "Keskiarvo") else sum(values)


def saved(rng):
    """The file; its first two columns; and the settings with which its owner would answer any question."""
    count = rng.choice([4, 7, 30])
    columns, decimals = zip(*(random_column(rng, count) for _ in range(3)), strict=True)
    separator = rng.choice(",,;\t ")
    mark = rng.choice(".,") if separator in ";\t" else "."
    grouping = rng.choice(["", "", {".": ",", ",": "."}[mark], "\xa0"]) if separator != " " else ""
    signs = [rng.choice(["", "", "", "£", "€", "$"]) for _ in columns]

    def written(value, column, extra=0):
        digits = f"{value:,.{decimals[column] + extra}f}".translate({ord(","): grouping, ord("."): mark})
        return signs[column] + digits

    names = rng.choice([None, *WORDS, *WORDS, *NUMERALS])
    rows = [[written(value, column) for column, value in enumerate(row)] for row in zip(*columns, strict=True)]
    index = rng.choice([None, None, "", "id", "rownames", "Unnamed: 0", "student", "R"]) if names else None
    if index is not None:
        first = rng.choice([0, 1])
        rows = [[f"s{n}" if index == "student" else str(n), *row] for n, row in enumerate(rows, first)]
    header = [[*[index] * (index not in (None, "R")), *names]] if names else []
    has_labels = index not in (None, "R") and separator != " "
    footer = [
        [label] * has_labels + [written(summary(label, values), column, 2) for column, values in enumerate(columns)]
        for label in (rng.choice(FOOTERS) if index is None or has_labels else ())
        if count > 4
    ] * (rng.random() < 0.3)

    def lines_of(cells):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(cells)
        return text.getvalue().splitlines()

    above = rng.choice(
        [[], [], ["Results"], ["Results of the spring term", ""], ["# Created by a program", "# rows: 9"]]
    )
    head = lines_of(header)
    if index is None and names in WORDS and separator != " " and '"' not in head[0] and rng.random() < 0.2:
        head = [f"# {head[0]}"]
    body = lines_of(rows)
    if index == "R":
        body = [f'"{line.partition(separator)[0]}"{separator}{line.partition(separator)[2]}' for line in body]
    lines = [*above, *head, *body, *lines_of(footer)]
    skip = f"{len(lines) - len(footer) + 1}-{len(lines)}" if footer else ""
    lines += rng.choice([[], [], ["", "Source: the class list"]]) if separator != " " else []
    content = rng.choice(["\n", "\r\n"]).join(lines).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    truth = Reading(
        header=str(len(above) + 1) if names else "none", skip=skip, decimal="point" if mark == "." else "comma"
    )
    return content, tuple(columns[:2]), truth


def fitted_columns(content, reading):
    sample = choose(read_bytes(content, reading), "line-fit")
    return sample.u.tolist(), sample.v.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_a_saved_table_is_read_as_meant_or_asks_a_question_that_its_owner_can_answer(seed):
    rng, asked = random.Random(seed), 0
    for _ in range(100):
        content, columns, truth = saved(rng)
        try:
            assert fitted_columns(content, Reading()) == columns, content
        except Doubt:
            asked += 1
        try:
            assert fitted_columns(content, truth) == columns, content
        except BadInput as problem:
            pytest.fail(f"{problem} {content} {truth}")
    assert asked < 50


@pytest.mark.parametrize(
    ("text", "u"),
    [
        ('"","a","b"\n"1",5,11\n"2",2,5\n"7",9,19', [5, 2, 9]),
        (",a,b\n0,5,11\n1,2,5\n2,9,19", [5, 2, 9]),
        ('"X","a","b"\n1,5,11\n2,2,5\n3,9,19', [5, 2, 9]),
        ("StudentID,a,b\n1007,5,11\n1001,2,5\n1020,9,19", [5, 2, 9]),
        ('"a" "b"\n"1" 5 11\n"2" 2 5\n"3" 9 19', [5, 2, 9]),
        ('"a";"b, net"\n"1";5;1,5\n"2";2;2,5\n"3";9;4,5', [5, 2, 9]),
        ("   a   b\n0  5  11\n1  2   5\n2  9  19", [5, 2, 9]),
        ("# Created by Octave\n# name: d\n# rows: 3\n# columns: 2\n 5 11\n 2 5\n 9 19\n\n", [5, 2, 9]),
        ("| a | b |\n|---|---|\n| 5 | 11 |\n| 2 | 5 |\n| 9 | 19 |", [5, 2, 9]),
        ("#,a,b\n1,5,11\n2,2,5\n3,9,19", [5, 2, 9]),
        ("when,a,b\n2024-01-05,5,11\n2024-01-06,2,5\n2024-01-07,9,19", [5, 2, 9]),
        ("date,a,b\n45296,5,11\n45333,2,5\n45366,9,19", [5, 2, 9]),
        ("hours,a,b\n1,5,11\n2,2,5\n3,9,19", [1, 2, 3]),
        ("X,Y,Z\n1,5,11\n2,2,5\n3,9,19", [1, 2, 3]),
        ("grade,a,b\naverage,5,11\ngood,2,5\naverage,9,19", [5, 2, 9]),
    ],
)
def test_the_feature_is_the_first_column_of_measurements(text, u):
    assert fitted_columns(text.encode(), Reading())[0] == u


@pytest.mark.parametrize("header", ["# a,b", "#a,b", "# Made today\n# a,b"])
def test_names_in_a_comment_can_be_chosen(header):
    assert choose(read_bytes(f"{header}\n5,11\n2,5\n9,19".encode()), "line-fit", "b,a").u.tolist() == [11, 5, 19]


@pytest.mark.parametrize("encoding", ["", "cp1252", "cp1250", "cp1251", "cp932"])
def test_a_pound_sign_is_a_currency_in_whichever_code_page_it_is_read(encoding):
    content = "Area,Price,Rooms\r\n11,£430,4\r\n12,£460,1\r\n14,£520,2".encode("cp1252")
    assert fitted_columns(content, Reading(encoding=encoding)) == ([11, 12, 14], [430, 460, 520])


@pytest.mark.parametrize(
    ("text", "message", "answers"),
    [
        ("0,1\n1.5,8\n2.5,6", "Line 1 .*header=1", [[1.5, 2.5], [0, 1.5, 2.5]]),
        ("region,2023,2024\nnorth,3,6\nsouth,5,10", "Line 1 .*header=1", [[3, 5], [2023, 3, 5]]),
        ("100,250\n1.5,8.5\n2.5,6.5\n3.5,1.5", "Line 1", [[1.5, 2.5, 3.5], [100, 1.5, 2.5, 3.5]]),
        ("who,a,b\ns1,absent,absent\ns2,50,55\ns3,60,64", "Line 2 .*“absent”", [[50, 60], [50, 60]]),
        ("who,a,b\np,1,45\nq,2,50\nTotal,3,95\nSource: us", "Line 4 .*“Total”.*skip=4\\)", [[1, 2], [1, 2, 3]]),
        ("who,a,b\np,1,4\nq,3,6\nAverage,2,5\nSpread,1,1", "skip=4-5", [[1, 3], [1, 3, 2, 1]]),
        ("who,a,b\np,1,4\nSubtotal,1,4\nq,3,6\nr,7,1\ns,2,2", "Line 3", [[1, 3, 7, 2], [1, 1, 3, 7, 2]]),
        ("a,b\n1,4\n3,6\n7,2\n11,12", "Line 5 holds the sums", [[1, 3, 7], [1, 3, 7, 11]]),
        ("a\tb\n1,234\t1\n7\t2", "Line 2 .*decimal", [[1234, 7], [1.234, 7]]),
        ("a;b\n575;1\n5,805;2", "Line 3 .*decimal", [[575, 5805], [575, 5.805]]),
        ("a,b,c\n1.5,12kg,3\n2.5,14kg,4\n4.5,17kg,9", "Line 2 has “12kg”", None),
        ("a,b,c\n1.5,Rs.4300,3\n2.5,Rs.4600,4\n4.5,Rs.5200,9", "Line 2 has “Rs.4300”", None),
        ("a b c\n1 2 3\n4   6\n7 8 9\n5 5 5", "Line 3 has 2 cells", [[1, 7, 5]]),
        ("# name: p\n 1 2\n 3 4\n# name: q\n 5 6", "Line 4 is a comment", [[1, 3, 5]]),
        ("0,5,11\n1,2,5\n2,9,19", "Column 1 counts up by one", None),
        ("id,score\n7,5\n8,2\n9,9", "“id” holds row numbers", None),
    ],
)
def test_a_doubtful_table_gets_a_message_and_each_answer_settles_it(text, message, answers):
    with pytest.raises(BadInput, match=message) as raised:
        fitted_columns(text.encode(), Reading())
    if answers:
        readings = [replace(Reading(), **values) for values in raised.value.answers.values()]
        assert [fitted_columns(text.encode(), reading)[0] for reading in readings] == answers


def test_a_stated_decimal_mark_is_never_overruled():
    with pytest.raises(BadInput, match=r"Line 2 has “1\.5”.*decimal is set to “,”"):
        fitted_columns(b"a;b\n1.5;1\n2.5;2", Reading(decimal="comma"))
