"""Finding answers and names in files as mail, course systems and spreadsheets leave them."""

import html
import io
import os
import quopri
import textwrap
import zipfile
from email.message import EmailMessage
from urllib.parse import quote

import pytest

from descentlab.experiment.homework import submissions
from descentlab.experiment.homework.found_links import find_links
from descentlab.experiment.homework.roster import read_roster
from descentlab.experiment.homework.submissions import files_in, read_submissions
from descentlab.experiment.storage.links import read_link
from descentlab.problems import BadInput

SITE = "https://example.org/lab/"
LINK = f"{SITE}?v=2&lesson=sheet-2&part=1&student=Zo%C3%AB%20Li&eta=0.12345&start=-1.5,2e-3&theory=false"
ANSWER = {"lesson": "sheet-2", "part": "1", "student": "Zoë Li", "eta": "0.12345", "start": "-1.5,2e-3"}
SHORT = f"{SITE}?lesson=sheet-2&part=1&student=s17&eta=0.2"


def answers(text):
    return [{name: read_link(query)[0].get(name) for name in ANSWER} for query, _ in find_links(text)]


def read(path):
    return read_submissions(path, files_in(path))


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n> ", "\n    ", "\u200b", "\u00ad"])
def test_a_link_wrapped_at_any_width_is_whole(between):
    for width in range(8, len(LINK)):
        wrapped = between.join(LINK[at : at + width] for at in range(0, len(LINK), width))
        assert answers(f"My answers:\n{wrapped}\n{wrapped}\n2 tries, Zoë") == [ANSWER] * 2, wrapped


def test_a_link_with_a_space_put_in_anywhere_is_whole():
    for at in (at for at in range(len(LINK)) if not LINK.index("Zo") < at <= LINK.index("Li&") + 1):
        assert answers(f"See {LINK[:at]} {LINK[at:]} please") == [ANSWER], LINK[:at]


@pytest.mark.parametrize(
    "text",
    [
        "{}.",
        "({}).",
        "<{}>",
        "[mine]({})",
        "“{}”",
        "{}, 3 tries",
        "{}\n2. The next",
        "{}\nQ&A",
        "{}\n\n5",
        "{} 5",
        "{}\\par}}",
    ],
)
def test_what_follows_a_link_is_not_part_of_it(text):
    assert [each["eta"] for each in answers(text.format(SHORT))] == ["0.2"]


def test_a_number_alone_after_a_long_line_is_joined_and_said_to_be():
    assert [(query[-8:], is_guessed) for query, is_guessed in find_links(f"{SHORT}\n5\nBye")] == [("eta=0.25", True)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *(
            (name, name)
            for name in ("Ann Lee", "ann lee", "Lee, Ann", "Ann B. O'Neil-Lee", "Zoë van der Berg", "李 明")
        ),
        ("Ann Lee is my answer", "Ann Lee"),
        ("Ann Lee. Thanks", "Ann Lee"),
        ("Ann\nLee", "Ann"),
        ("Ann\tLee", "Ann"),
        ("Ann. Thanks", "Ann"),
        ("Ann de nada", "Ann"),
        ("ann is what I typed", "ann"),
        ("s17 Thanks", "s17"),
        ("Ann%20Lee Thanks", "Ann Lee"),
    ],
)
def test_a_name_typed_at_the_end_of_a_link_keeps_its_spaces_and_is_said_to_be_guessed(typed, name):
    found = [*find_links(f"{SITE}?lesson=sheet-2&eta=0.2&student={typed}\nBye\n{SHORT}")]
    assert [read_link(query)[0]["student"] for query, _ in found] == [name, "s17"]
    assert found[0].is_guessed == (" " in name and "%" not in typed)


def mail(text):
    (message := EmailMessage()).set_content(text, cte="base64")
    return bytes(message)


ESCAPED = html.escape(LINK)
SAVED = {
    "plain.txt": f"Zoë’s:\r\n{LINK}".encode("cp1252"),
    "notepad.txt": f"Zoë\r\n{LINK}\r\n".encode("utf-16"),
    "no-mark.txt": f"{LINK}\r\n".encode("utf-16-le"),
    "typed.txt": LINK.replace("Zo%C3%AB%20Li", "Zoë Li").encode("cp1252"),
    "escaped.txt": html.escape(ESCAPED).encode(),
    "scanned.txt": f"https://scanner.example/?url={quote(LINK, safe='')}&data=1".encode(),
    "source.txt": quopri.encodestring(LINK.encode()),
    "mail.eml": mail(LINK),
    "text.html": f"<p>{ESCAPED}</p><p>5</p>".encode(),
    "anchor.html": f'<p><a href="{ESCAPED}">{ESCAPED[:70]}…</a>and so on</p>'.encode(),
    "broken.html": f"<div>{'<br>'.join(map(html.escape, textwrap.wrap(LINK, 30)))}</div>".encode(),
    "half.html": f'<a href="{html.escape(LINK[:76])}">x</a><br />{html.escape(LINK[76:])}'.encode(),
    "wbr.html": f"<p>{ESCAPED.replace('123', '1<wbr>2<b>3</b>')}</p>".encode(),
    "form.csv": f'Time,Answer,Tries\n1,"Mine:\n{LINK}",7\n'.encode("utf-8-sig"),
    "semicolons.csv": f'Name;Antwort\nZoë;"<p>{ESCAPED}</p>"\n'.encode("cp1252"),
    "unquoted.csv": f"name,link\nZoë,{LINK}\n".encode(),
    "bare.csv": ESCAPED.encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_answer(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert [answers(each.text) for each in read(tmp_path)] == [[ANSWER]]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def test_a_zip_is_read_in_order_and_what_cannot_be_read_is_named(tmp_path):
    files = {"a (10).txt": "3", "a (2).txt": "2", "a.txt": "1", "__MACOSX/._a.txt": "", "b.pdf": "%PDF", "c.zip": "?"}
    files |= {"d.zip": zipped({"in.txt": "4", "deeper.zip": zipped({"x": ""})}), "e.txt": " " * 10_000_001}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    assert [(each.place.removeprefix("all.zip/"), each.text or each.fault[:16]) for each in read(tmp_path)] == [
        *(("a.txt", "1"), ("a (2).txt", "2"), ("a (10).txt", "3"), ("b.pdf", "It is a document")),
        *(("c.zip", "It cannot be rea"), ("d.zip/deeper.zip", "It is a document"), ("d.zip/in.txt", "4")),
        ("e.txt", "It is larger tha"),
    ]


def test_the_newer_file_comes_last_whatever_its_name(tmp_path):
    for name, time in ("a.txt", 2e9), ("b.txt", 1e9):
        (tmp_path / name).write_text(name)
        os.utime(tmp_path / name, (time, time))
    assert [each.text for each in read(tmp_path)] == ["b.txt", "a.txt"]


@pytest.mark.parametrize(("limit", "most"), [("MOST_FILES", 4), ("MOST_BYTES_IN_ALL", 300)])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, most):
    (path := tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys("abc", " " * 100)))
    monkeypatch.setattr(submissions, limit, most)
    assert len(read(path)) == 3
    monkeypatch.setattr(submissions, limit, most - 1)
    with pytest.raises(BadInput, match="smaller lots"):
        read(path)
    (tmp_path / "other.txt").write_text("Mine")
    assert [each.text or each.fault[-9:] for each in read(tmp_path)] == ["left out.", "Mine"]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Li\nAl Day\n",
        "student\r\n\r\n Zoë  Li \r\nAl Day",
        "Week 3\n\nID;Name;Grade\n7;Zoë Li;\n8;Al Day;\n;;\n",
        "First name,Last name,Email address\nZoë,Li,z@example.org\nAl,Day,a@example.org\n",
        "sep=;\nNr;Wer\n7;Zoë Li\n8;Al Day\n",
        "Student,ID\n    Points Possible,\nZoë Li,7\nAl Day,8\n",
        "7\tZoë Li\n8\tAl Day\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_roster_gives_the_column_that_the_students_typed(tmp_path, text, encoding):
    (path := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert read_roster(path, {"zoë li"}) == ["Zoë Li", "Al Day"]


def test_a_roster_may_have_commas_in_its_names(tmp_path):
    (path := tmp_path / "roster.txt").write_text("Li, Zoe\nDay, Al\n")
    assert read_roster(path, {"li, zoe"}) == ["Li, Zoe", "Day, Al"]


@pytest.mark.parametrize("between", ["", ",", ";", "…"])
@pytest.mark.parametrize("site", [SITE, ""])
def test_links_with_no_space_between_are_apart(between, site):
    link = SHORT.replace(SITE, site)
    assert [each.query for each in find_links(between.join([link] * 3))] == [SHORT.partition("?")[2]] * 3


@pytest.mark.parametrize(
    "times",
    [
        ("2027/01/31 9:05:00 AM GMT+1", "2027/01/31 12:00:00 PM GMT+1", "2027/02/01 12:10:00 AM GMT+1"),
        ("2027-01-31 09:05:00 UTC", "2027-01-31T21:00:00.5+01:00", "2027-02-01 00:10:00 UTC"),
        ("31 January 2027  9:05 AM", "31 January 2027  1:00 PM", "1 February 2027  8:00 AM"),
        ("1/12/2027 9:05:00", "1/12/2027 10:00:00", "2/1/2027 8:00:00"),
        ("12.01.2027 9:05", "12.01.2027 10:00", "01.02.2027 8:00"),
    ],
)
def test_rows_count_by_their_times_and_none_is_taken_for_a_heading(tmp_path, times):
    rows = [f"1/1/2027 23:59,{times[at]},{text}" for at, text in ((1, "forgot"), (2, SHORT), (0, SHORT))]
    (tmp_path / "a.csv").write_text("\n".join(["Due,Time,Link (lesson=…)", *rows]), encoding="utf-8")
    assert [each.place for each in read(tmp_path)] == ["a.csv, row 4", "a.csv, row 2", "a.csv, row 3"]
