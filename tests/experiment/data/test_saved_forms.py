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
    if function := {"Max": max, "Suurin": max, "Min": min, "Count": len, "N": len}.get(label):
        return function(values)
    if label in ("Std dev", "Hajonta", "SD"):
        return (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
    return mean if label in ("Average", "Keskiarvo", "All") else sum(values)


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


def fitted_columns(content, reading, columns=None):
    sample = choose(read_bytes(content, reading), "line-fit", columns)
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


def measured(rng):
    return [random_column(rng, count)[0] for count in [rng.choice([5, 8, 30])] * 2]


def as_file(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


@pytest.mark.parametrize("seed", range(3))
def test_an_index_is_never_fitted_however_it_is_spelled_filtered_or_named(seed):
    rng = random.Random(seed)
    for _ in range(100):
        u, v = measured(rng)
        numbers = sorted(rng.sample(range(len(u) * rng.choice([1, 3])), len(u)))
        spelling, depth = rng.choice(["{}", '"{}"', "{:.1f}", "{:.18e}"]), rng.choice([1, 1, 2])
        keys = [[spelling.format(part) for part in (divmod(n, 3) if depth == 2 else [n])] for n in numbers]
        name = rng.choice([None, "", "id", "Unnamed: 0", "X", "V1"] if depth == 1 else [None, ""])
        header = [[*[name] * depth, "a", "b"]] * (name is not None)
        content = as_file([*header, *([*key, x, y] for key, x, y in zip(keys, u, v, strict=True))])
        try:
            assert fitted_columns(content, Reading()) == (u, v), content
        except BadInput as problem:
            is_answerable = isinstance(problem, Doubt) or f"{depth + 1},{depth + 2} without it" in problem.reason
            assert is_answerable, content
            assert name in (None, "X", "V1"), content
            assert fitted_columns(content, Reading(header="1" if header else "none"), (depth + 1, depth + 2)) == (u, v)


@pytest.mark.parametrize("seed", range(3))
def test_summary_rows_are_asked_about_and_the_first_answer_leaves_just_the_observations(seed):
    rng = random.Random(seed)
    for _ in range(100):
        u, v = measured(rng)
        depth, absent = rng.choice([1, 3]), rng.choice([[], [7]])
        rows = [[*[f"s{n}"] * depth, x, y] for n, (x, y) in enumerate(zip(u, v, strict=True))]
        rows[2:2] = [[*["away"] * depth, x, ""] for x in absent]
        some = rng.sample(["Max", "Min", "SD", "Count", "N", "All"], rng.randint(1, 3))
        labels = rng.choice([some, some, [""], ["Suurin"], ["Subtotal"], ["Points Possible"]])
        block = [[*[""] * (depth - 1), label, summary(label, u + absent), summary(label, v)] for label in labels]
        at = {"Subtotal": 2, "Points Possible": 0}.get(labels[0], len(rows))
        rows[at:at] = [[]] * (labels == ["Suurin"] or rng.random() < 0.3) + block
        content = as_file([[*["who", "class", "group"][:depth], "a", "b"], *rows])
        with pytest.raises(Doubt) as raised:
            fitted_columns(content, Reading())
        assert fitted_columns(content, Reading(**next(iter(raised.value.answers.values())))) == (u, v), content


def test_a_matrix_saved_by_rows_is_never_fitted_and_a_clean_table_is_never_questioned():
    rng = random.Random(0)
    for _ in range(100):
        u, v = measured(rng)
        labels = rng.choice([[], ["x"]])
        with pytest.raises(BadInput, match="Transpose"):
            fitted_columns(as_file([[*labels, *u], [*labels, *v]]), Reading(header="none"))
        u = rng.choice([u, sorted(rng.sample(range(99), len(u)))])
        rows = [[f"s{n}", x, y, rng.random()] for n, (x, y) in enumerate(zip(u, v, strict=True))]
        assert fitted_columns(as_file([["who", "age", "score", "sleep"], *rows]), Reading()) == (u, v)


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
        ('"","a","b"\n"1",5,11\n"1.1",5,11\n"2",2,5', [5, 5, 2]),
        (",a,b\n0.0,5,11\n1.0,2,5\n2.0,9,19", [5, 2, 9]),
        ("id,a,b\n1.0,5,11\n2.0,2,5\n7.0,9,19", [5, 2, 9]),
        (",,a,b\n0,0,5,11\n0,1,2,5\n1,0,9,19", [5, 2, 9]),
        ("level_0,index,a,b\n0,0,5,11\n1,1,2,5\n2,2,9,19", [5, 2, 9]),
        ("X.1,X,x,y\n1,1,5,11\n2,2,2,5\n3,3,9,19", [5, 2, 9]),
        ("year,a,b\n2001,5,11\n2004,2,5\n2005,9,19", [2001, 2004, 2005]),
        ("x1,x2,y\n1,5,11\n3,2,5\n4,9,19", [1, 3, 4]),
        ("1,5\n3,2\n4,9", [1, 3, 4]),
        ("who,a,b\nAl,2,5\nBo,9,19\nMax,5,11\nMin,4,9", [2, 9, 5, 4]),
        ("state,a,b\nRI,52,5\nSC,59,19\nSD,55,11", [52, 59, 55]),
        ("who,a,b,remark\nAl,5,11,good\nBo,2,5,below average\nCy,9,19,best", [5, 2, 9]),
        ('who,a,b\nAl,5,11\n"Bo\nLi",2,5\nCy,9,19', [5, 2, 9]),
        ("a,b\n5,11\n2,5\n\n9,19", [5, 2, 9]),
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
        ("0,5,11\n1,2,5\n2,9,19", "Column 1 may only number the rows", None),
        ("2,5,11\n0,2,5\n3,9,19\n1,4,9", "Column 1 may only number the rows", None),
        ("1.0e+00 5 11\n2.0e+00 2 5\n3.0e+00 9 19", "Column 1 .*2,3 without it", None),
        ('"X","a","b"\n1,5,11\n3,2,5\n4,9,19\n8,4,9', "Column 1 .*2,3 without it", None),
        ("0,5.0,11.0\n2,9.0,19.0\n3,4.0,9.0", "Column 1 .*2,3 without it", None),
        (",a\n1,5\n1.1,5\n2,2", "“column 1” holds numbers with no name", None),
        ("5,2,9,4,7,3\n11,5,19,9,15,7", "6 columns of numbers but only 2 rows.*Transpose", None),
        ("who,Al,Bo,Cy\nhours,5,2,9\nscore,11,5,19", "line 2 may hold a variable", None),
        ("who,a,b\np,5,11\nq,2,5\n\nMax,5,11\nCount,2,2", "Line 5 .*“Max”.*5-6", [[5, 2], [5, 2, 5, 2]]),
        ("who,a,b\nPoints Possible,10,100\np,5,11\nq,2,5", "Line 2 .*“Points Possible”", [[5, 2], [10, 5, 2]]),
        ("who,a,b\np,5,11\nq,2,5\nr,3,\n,10,16", "Line 5 holds the sums", [[5, 2], [5, 2, 10]]),
        ("who,a,b\np,5,11\nq,2,5\nr,9,19\n,16,12", "Line 5 .*no label", [[5, 2, 9], [5, 2, 9, 16]]),
        ("p,q,r,a,b\nA,A,x,5,11\nB,A,x,2,5\n,,Subtotal,7,16\nC,B,y,9,19", "skip=4\\)", [[5, 2, 9], [5, 2, 7, 9]]),
        ("a,b,note\n5,11,\n5,11,Subtotal\n2,5,\n9,19,", "Line 3 .*“Subtotal”", [[5, 2, 9], [5, 5, 2, 9]]),
        ("id,score\n7,5\n8,2\n9,9", "“id” holds row numbers", None),
    ],
)
def test_a_doubtful_table_gets_a_message_and_each_answer_settles_it(text, message, answers):
    with pytest.raises(BadInput, match=message) as raised:
        fitted_columns(text.encode(), Reading())
    if answers:
        readings = [replace(Reading(), **values) for values in raised.value.answers.values()]
        assert [fitted_columns(text.encode(), reading)[0] for reading in readings] == answers


def test_an_index_beside_a_feature_and_a_class_of_words_is_asked_about():
    with pytest.raises(BadInput, match="2,3 without it or 1,3 with it"):
        choose(read_bytes(b"0,5,no\n2,9,yes\n3,4,yes\n7,6,no"), "logistic")


def test_a_stated_decimal_mark_is_never_overruled():
    with pytest.raises(BadInput, match=r"Line 2 has “1\.5”.*decimal is set to “,”"):
        fitted_columns(b"a;b\n1.5;1\n2.5;2", Reading(decimal="comma"))
