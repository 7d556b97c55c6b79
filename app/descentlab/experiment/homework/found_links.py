"""The answers in a student's text, however mail or a course system has wrapped, escaped or disguised their links."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from descentlab.experiment.storage.links import LONGEST_LINK

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_AMPERSAND = re.compile(r"\\?&(?:amp;|#0*38;|#x0*26;)*|\\u0026", re.IGNORECASE)
_WORD = re.compile(r'([\s<>"]*)([^\s<>"]+)')  # so the > of a quoted mail belongs to the gap
_HAS_SETTING = re.compile(r"[?&][A-Za-z]|^lesson=")
_LESSON = re.compile(r"(?:^|[?&])lesson=")
_UNFINISHED = re.compile(r"[?&]\w*$|=$|start=[^&]*,$|%\w?$|=[^&]*\de-?$|=-?$")
_REST_OF_A_NUMBER = re.compile(r"[\d.,e-]*\d")
_ENDS_IN_A_NAME = re.compile(r"[?&;]student=([^\W\d_][^&%+\d]*)$")  # typed by hand, since the page escapes a space
_PART_OF_A_NAME = re.compile(r"[^\W\d_][^\d&=?/:@]*")
_PARTICLES = {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "van", "von"}
_MOST_WORDS_IN_A_NAME = 5
_SHORTEST_WRAPPED_LINE = 60
_MOST_LINES_IN_A_VALUE = 40


class FoundLink(NamedTuple):
    query: str
    is_guessed: bool  # what followed it was taken for the end of its last number or name


class _Word(NamedTuple):
    gap: str
    text: str


def find_links(text: str) -> Iterator[FoundLink]:
    text = _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if "lesson=3D" in text.replace("=\n", ""):  # the source of a mail, in quoted-printable
        text = text.replace("=\n", "").replace("=3D", "=")
    if "=" not in text:
        return
    words = [_Word(*found.groups()) for found in _WORD.finditer(text)]
    at = 0
    while at < len(words):
        link, is_guessed = words[at].text, False
        at += 1
        while at < len(words) and len(link) <= LONGEST_LINK and (_HAS_SETTING.search(link) or link.endswith("?")):
            if not (count := _continuation(link, words, at)):
                rest = [words[at].text] if _ends_on_next_line(link, words, at) else _rest_of_name(link, words, at)
                link, at, is_guessed = link + "".join(rest), at + len(rest), bool(rest)
                break
            for gap, more in words[at : at + count]:
                is_in_name = re.search("[?&;]student=[^&]+$", link) and "\n" not in gap and more[0] != "&"
                link += "%20" * bool(is_in_name) + more
            at += count
        yield from (FoundLink(query, is_guessed) for query in _queries(link))


def _continuation(link: str, words: list[_Word], at: int) -> int:
    """How many of the next words are more of this link."""
    for index, (gap, text) in enumerate(words[at : at + _MOST_LINES_IN_A_VALUE]):
        if gap.count("\n") > 1 or "://" in text or "?" in text or (_LESSON.search(text) and _LESSON.search(link)):
            break
        if not index and _UNFINISHED.search(link) and not link.endswith(",") and "\n" in gap:
            return 1
        if re.search(r"&(?:amp;)*(?:[A-Za-z]\w*=|(?:[a-z]\w*|L)?$)", text) and text != "&":
            return index + 1
        is_in_name = re.search("[?&;]student=[^&]*$", link)
        if "\n" not in gap and not is_in_name and (index or not _UNFINISHED.search(link)):
            break
    return int(bool(_UNFINISHED.search(link) and re.fullmatch(r"[\w=.,%-]*\d|\w*=\w*", words[at].text)))


def _ends_on_next_line(link: str, words: list[_Word], at: int) -> bool:
    gap, text = words[at]
    is_alone = gap.count("\n") == 1 and (at + 1 == len(words) or "\n" in words[at + 1].gap)
    is_long = len(words[at - 1].text) >= _SHORTEST_WRAPPED_LINE
    return bool(is_alone and is_long and re.search(r"=[-\d.,e]+$", link) and _REST_OF_A_NUMBER.fullmatch(text))


def _rest_of_name(link: str, words: list[_Word], at: int) -> list[str]:
    """After `student=Ann`: the line's next words with capitals. After `student=ann`: its last one or two."""
    if not (begun := _ENDS_IN_A_NAME.search(link)):
        return []
    line = [
        each.text
        for each in takewhile(lambda each: not each.gap.strip(" \u00a0"), words[at : at + _MOST_WORDS_IN_A_NAME])
    ]
    has_capitals, name = begun[1][0].isupper(), [begun[1]]
    for word in line:
        has_ended = name[-1][-1] in ".;!)]”" and not re.fullmatch(r"\w\.", name[-1])  # an initial ends nothing
        fits = word in _PARTICLES or word != word.lower() or not has_capitals
        if has_ended or not (fits and _PART_OF_A_NAME.fullmatch(word)):
            break
        name.append(word)
    while has_capitals and name[-1] in _PARTICLES:
        name.pop()
    is_prose = not has_capitals and (len(line) > 2 or len(name) <= len(line))
    return [] if is_prose else [f"%20{word}" for word in name[1:]]


def with_plain_ampersands(text: str) -> str:
    return _AMPERSAND.sub("&", text)


def _queries(link: str) -> Iterator[str]:
    """There are several where a box of one line has dropped the breaks between links."""
    if guarded := next((each for each in link.split("&") if "lesson%3d" in each.lower()), None):  # by a link scanner
        link = unquote(guarded.rpartition("=")[2])
    for piece in filter(_LESSON.search, re.split(r"\?|https?://", with_plain_ampersands(link))):
        query = re.split(r"[\]\\{}|]", piece)[0].rstrip(".,;:!…'’”*_`")  # Markdown, RTF, prose
        yield query.rstrip(").,") if query.count(")") > query.count("(") else query
