"""The answers in a student's text, however mail or a course system has wrapped, escaped or disguised their links."""

import re
from collections.abc import Iterator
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
_SHORTEST_WRAPPED_LINE = 60
_MOST_LINES_IN_A_VALUE = 40


class FoundLink(NamedTuple):
    query: str
    is_guessed: bool  # a number on the next line was taken for the end of its last one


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
                is_guessed = _ends_on_next_line(link, words, at)
                link, at = link + words[at].text * is_guessed, at + is_guessed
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


def with_plain_ampersands(text: str) -> str:
    return _AMPERSAND.sub("&", text)


def _queries(link: str) -> Iterator[str]:
    """There are several where a box of one line has dropped the breaks between links."""
    if guarded := next((each for each in link.split("&") if "lesson%3d" in each.lower()), None):  # by a link scanner
        link = unquote(guarded.rpartition("=")[2])
    for piece in filter(_LESSON.search, re.split(r"\?|https?://", with_plain_ampersands(link))):
        query = re.split(r"[\]\\{}|]", piece)[0].rstrip(".,;:!…'’”*_`")  # Markdown, RTF, prose
        yield query.rstrip(").,") if query.count(")") > query.count("(") else query
