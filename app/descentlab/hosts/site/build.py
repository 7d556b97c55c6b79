"""Writing the site's folder."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from descentlab.experiment.course.folder import VARIABLE, files_in
from descentlab.hosts.site import downloads
from descentlab.hosts.site.archives import archives
from descentlab.hosts.site.file_system import lay_out, precompile
from descentlab.hosts.site.licences import licences
from descentlab.hosts.site.page import FILES, GENERATOR, PAGE, site_files
from descentlab.problems import BadInput, quoted

_COURSE = "course"
_MARKER = f"{FILES}/written-by-descent-lab.txt"
_NAMED_BY_HASH = re.compile(r"[a-z]+-[0-9a-f]{16}\.[a-z]+")


def build(out: Path, course: Path | None, runtime: Path | None, say: Callable[[str], None]) -> int:
    """Returns the site's size in bytes. The course must be loaded. Nothing is written until all is made."""
    _check_is_ours(out)
    course_files = {}
    if course:
        course_files = {
            f"{_COURSE}/{path.relative_to(course).as_posix()}": path.read_bytes() for path in files_in(course)
        }
    runtime, wheels = downloads.runtime(runtime, say), downloads.wheels(say)
    with TemporaryDirectory() as scratch:
        lay_out(root := Path(scratch), runtime, wheels)
        precompile(root, runtime, say)
        packed = archives(root, runtime, course_files)
    files = {_MARKER: b"descent-lab site may write over this site.\n", "licences.txt": licences(wheels).encode()}
    files |= site_files(
        packed, json.loads((runtime / downloads.LOCK).read_bytes())["info"], {VARIABLE: f"/{_COURSE}"} if course else {}
    )
    _write(out, files)
    return sum(map(len, files.values()))


def _check_is_ours(out: Path) -> None:
    """Hidden entries, such as a repository's, do not count. Nor does what a teacher has put beside a site."""
    if not any(out.glob("[!.]*")):
        return
    page = out / PAGE
    if not (out / _MARKER).is_file() or (page.exists() and GENERATOR.encode() not in page.read_bytes()):
        reason = f"{quoted(out)} holds files that this command did not write, so it is left as it is."
        raise BadInput("site", f"{reason} Give a new or empty folder.")


def _write(out: Path, files: dict[str, bytes]) -> None:
    """In their order and each in one step, so that a folder that is being served is a whole site at every moment."""
    (out / FILES).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (partial := out / FILES / ".partial").write_bytes(content)
        partial.replace(out / name)
    for path in (out / FILES).iterdir():
        if _NAMED_BY_HASH.fullmatch(path.name) and f"{FILES}/{path.name}" not in files:
            path.unlink()
