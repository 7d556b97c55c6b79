"""The browser's files as a few archives, compressed here so that it does not matter whether the server compresses."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from descentlab.hosts.site.downloads import RUNTIME_FILES
from descentlab.hosts.site.file_system import LIBRARY, PACKAGES
from descentlab.hosts.site.in_browser.late_modules import INDEX

_LAB = f"{PACKAGES}/descentlab/"


class Archives(NamedTuple):
    """Apart, so that a visitor who has the first two need not fetch them again when a lesson changes."""

    runtime: bytes
    libraries: bytes
    lab: bytes
    late: bytes


def archives(root: Path, runtime: Path, course: Mapping[str, bytes]) -> Archives:
    """`root` is the browser's file system."""
    record = root / LIBRARY / "imported.txt"
    imported = set(record.read_text(encoding="utf-8").split()) if record.exists() else None
    record.unlink(missing_ok=True)
    files = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*")) if path.is_file()}

    first: dict[str, bytes] = {}
    late: dict[str, list[str]] = defaultdict(list)
    for name, path in files.items():
        if f"{name}c" in files:  # it has been compiled
            continue
        module = _module_of(PurePosixPath(name), files)
        if imported is None or not module or module in imported or name.startswith(_LAB):
            first[name] = path.read_bytes()
        else:
            late[module].append(name)

    libraries = {name: first.pop(name) for name in [*first] if name.startswith(PACKAGES) and not name.startswith(_LAB)}
    lab = {name: first.pop(name) for name in [*first] if name.startswith(_LAB)}
    return Archives(
        _joined(first | {name: (runtime / name).read_bytes() for name in RUNTIME_FILES}),
        _joined(libraries | {INDEX: json.dumps(late).encode()}),
        _joined(lab | dict(course)),
        _zipped({name: files[name].read_bytes() for names in late.values() for name in names}),
    )


def _module_of(path: PurePosixPath, files: Mapping[str, Path]) -> str:
    """The module that a file is or, for data, the nearest package around it. Empty if there is none."""
    top = PACKAGES if path.is_relative_to(PACKAGES) else LIBRARY
    if path.suffix in (".py", ".pyc", ".so") and path.stem != "__init__":
        path = path.with_name(path.name.partition(".")[0])
    else:
        path = next((folder for folder in path.parents if f"{folder}/__init__.py" in files), PurePosixPath(top))
    return ".".join(path.relative_to(top).parts)


def _joined(files: Mapping[str, bytes]) -> bytes:
    """A line of names and sizes, then the contents. A browser can undo gzip by itself, but cannot open a zip."""
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    return gzip.compress(b"".join([f"{sizes}\n".encode(), *files.values()]), compresslevel=7, mtime=0)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
