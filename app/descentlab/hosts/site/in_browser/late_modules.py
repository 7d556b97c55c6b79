"""Modules that a first click does not need. They come in an archive of their own, and each is unpacked when imported.

This runs before the lab is imported, so it starts with nothing of it.
"""

import importlib
import json
import sys
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

INDEX = "late-modules.json"  # each module's files


class _Finder:
    """It only puts the files in place, for the usual finder that follows it."""

    def __init__(self, download: Callable[[], Any]) -> None:
        self._download = download
        self._archive: Any = None
        self._files: dict[str, list[str]] = json.loads(Path("/", INDEX).read_bytes())

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._files:
            from zipfile import ZipFile

            self._archive = self._archive or ZipFile(BytesIO(self._downloaded()))
            self._archive.extractall("/", self._files.pop(name))
            importlib.invalidate_caches()

    def _downloaded(self) -> bytes:
        if (archive := self._download()) is None:
            from descentlab.problems import BadInput

            raise BadInput(
                "Download", "The site could not fetch a part that this needs. Check the connection, or reload."
            )
        return bytes(archive.to_bytes())


def install(download: Callable[[], Any]) -> None:
    sys.meta_path.insert(0, _Finder(download))
