"""The texts in what a course system downloads: a folder, a zip, or one file of text, HTML, mail or CSV."""

import csv
import email
import email.policy
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from descentlab.experiment.data.reading import UNSTATED
from descentlab.experiment.data.table import MOST_BYTES
from descentlab.experiment.data.text import decode
from descentlab.experiment.homework.found_links import find_links, with_plain_ampersands
from descentlab.experiment.homework.timestamps import order_in_time
from descentlab.problems import BadInput, quoted

MOST_FILES = 20_000
MOST_BYTES_IN_ALL = 500_000_000  # unpacked
_LIMITS = f"{MOST_FILES:,} files or {MOST_BYTES_IN_ALL // 10**6} MB"
_DEEPEST_ZIP = 2  # a student's own, inside the course system's
_LITTER = re.compile(r"(^|/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(/|$)")
_NOT_TEXT = (b"%PDF", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\xd0\xcf\x11\xe0", b"GIF8")
_TAG = re.compile(r"<(?:a\s|p[\s>]|div[\s>]|br\s*/?>|wbr|html|body|span[\s>]|td[\s>])", re.IGNORECASE)
_INLINE = ("a", "b", "i", "u", "em", "strong", "span", "font", "code", "wbr")
_CUT_START = re.compile(r"[?&;]start=[^&\s]*$")


class Submission(NamedTuple):
    """One file, or one row of responses."""

    place: str
    text: str
    fault: str = ""  # why it cannot be read


class _File(NamedTuple):
    name: str
    time: float
    open: Callable[[], IO[bytes]]

    @property
    def order(self) -> tuple[int, list[object]]:
        """Oldest first. A download gives its files one time, and then `a (2).txt` follows `a.txt`."""
        pieces = re.split(r"(\d{1,18})", self.name.casefold().rpartition(".")[0] or self.name)
        return int(self.time), [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [
        each for each in path.rglob("*") if each.is_file() and not _LITTER.search(each.relative_to(path).as_posix())
    ]


def read_submissions(path: Path, paths: list[Path]) -> list[Submission]:
    """In the order in which they count. `paths` are the files of `path` to read."""
    root = path if path.is_dir() else path.parent
    files = [_File(each.relative_to(root).as_posix(), each.stat().st_mtime, partial(_opened, each)) for each in paths]
    return list(_Reader().read(files))


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def text_of(content: bytes) -> str:
    """Raises `BadInput` for what is not text."""
    if content.startswith(_NOT_TEXT):
        raise BadInput("file", "It is a document or a picture, not plain text, HTML or CSV.")
    if b"\0" not in content:
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError:
            pass  # guessing takes some milliseconds a file, so it is kept for those that need it
    try:
        return decode(content, UNSTATED).lstrip("\ufeff")
    except BadInput:
        raise BadInput("file", "It is not plain text, HTML or CSV.") from None


def rows_of(text: str) -> list[list[str]]:
    """Split at whichever separator gives the most rows of one width, above 1."""
    text = re.sub(r"\Asep=.\r?\n", "", text).replace("\0", "")

    def split(separator: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True))

    def regularity(rows: list[list[str]]) -> int:
        widths = [len(row) for row in rows if len(row) > 1]
        return max(map(widths.count, {*widths}), default=0)

    return max(map(split, "\t;,"), key=regularity)


class _Reader:
    """It counts what it has unpacked, since a zip can say anything of its own sizes."""

    def __init__(self) -> None:
        self.files = self.bytes = 0

    def read(self, files: list[_File], depth: int = 0) -> Iterator[Submission]:
        self.files += len(files)
        self._check_limits()
        for file in sorted(files, key=lambda file: file.order):
            is_zip, before = file.name.lower().endswith(".zip") and depth < _DEEPEST_ZIP, (self.files, self.bytes)
            try:
                yield from list(self._zip(file, depth)) if is_zip else _submissions_in(file.name, self._content(file))
            except BadInput as problem:
                if problem.setting == "file":
                    yield Submission(file.name, "", problem.reason)
                elif is_zip and len(files) > 1:  # one student's zip must not stop the rest
                    self.files, self.bytes = before
                    yield Submission(
                        file.name, "", f"Unpacked, it takes the hand-ins past {_LIMITS}, so it is left out."
                    )
                else:
                    raise
            except Exception as error:  # the errors of zipfile and its decompressors have no common base
                cause = "it has a password" if "password" in str(error) else getattr(error, "strerror", "it is damaged")
                yield Submission(file.name, "", f"It cannot be read ({cause}).")

    def _zip(self, file: _File, depth: int) -> Iterator[Submission]:
        with io.BytesIO(self._content(file)) if depth else file.open() as raw, zipfile.ZipFile(raw) as zip_:
            entries = [each for each in zip_.infolist() if not (each.is_dir() or _LITTER.search(each.filename))]
            inside = [_File(f"{file.name}/{each.filename}", _time(each), partial(zip_.open, each)) for each in entries]
            yield from self.read(inside, depth + 1)

    def _content(self, file: _File) -> bytes:
        with file.open() as stream:
            content = stream.read(MOST_BYTES + 1)
        self.bytes += len(content)
        self._check_limits()
        if len(content) > MOST_BYTES:
            raise BadInput("file", f"It is larger than {MOST_BYTES // 10**6} MB, so it is left out.")
        return content

    def _check_limits(self) -> None:
        if self.files > MOST_FILES or self.bytes > MOST_BYTES_IN_ALL:
            raise BadInput("hand-ins", f"Unpacked, they are more than {_LIMITS}. Mark them in smaller lots.")


def _time(entry: zipfile.ZipInfo) -> float:
    try:
        return datetime(*entry.date_time).timestamp()
    except ValueError:
        return 0.0


def _submissions_in(name: str, content: bytes) -> list[Submission]:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".eml":
        parts = email.message_from_bytes(content, policy=email.policy.default).walk()
        texts = (part.get_content() for part in parts if part.get_content_maintype() == "text")
        return [Submission(name, "\n\n".join(map(_plain, texts)))]
    text = text_of(content)
    if suffix not in (".csv", ".tsv"):
        return [Submission(name, _plain(text))]
    try:
        table = rows_of(with_plain_ampersands(text))  # whose semicolons separate no cells
        rows = [(number, row) for number, row in enumerate(table, 1) if any(map(str.strip, row))]
    except csv.Error:
        raise BadInput("file", f"{quoted(name)} has a stray quotation mark or an overlong cell.") from None
    if rows and not any(find_links(_row_text(rows[0][1]))):
        del rows[0]  # the headings
    order = order_in_time([row for _, row in rows])
    responses = [Submission(f"{name}, row {rows[at][0]}", _row_text(rows[at][1])) for at in order]
    return responses if any("lesson" in each.text for each in responses) else [Submission(name, "")]


def _row_text(row: list[str]) -> str:
    """Cells stay apart, except where a writer forgot the quotes round a start's comma."""
    pieces = [""]
    for cell in row:
        if _CUT_START.search(pieces[-1]) and re.match(r"[-.\d][-.\de]*(?:&|$)", cell):
            pieces[-1] += f",{cell}"
        else:
            pieces.append(cell)
    return "\n\n".join(map(_plain, pieces))


def _plain(text: str) -> str:
    if not _TAG.search(text):
        return text
    parser = _TextOfHtml()
    parser.feed(text)
    parser.close()
    return "".join(parser.pieces)


class _TextOfHtml(HTMLParser):
    """An answer's link is read from its `href`, since editors shorten the words that they show for it."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._href = ""
        self._shown: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" or tag not in (*_INLINE, "br"):
            self._end_link()
        if tag == "a" and "lesson" in (href := dict(attrs).get("href") or ""):
            self._href = href
        elif tag not in _INLINE:
            self.handle_data("\n" if tag in ("br", "div", "p") else "\n\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._end_link()

    def handle_data(self, data: str) -> None:
        (self._shown if self._href else self.pieces).append(data)

    def close(self) -> None:
        super().close()
        self._end_link()

    def _end_link(self) -> None:
        if self._href:
            shown = "".join(self._shown).strip()
            self.pieces.append(f" {shown if shown.startswith(self._href) else self._href} ")
        self._href, self._shown = "", []
