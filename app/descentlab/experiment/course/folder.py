"""A teacher's own folder of lesson and surface files."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from descentlab.experiment.catalogue import surface_names
from descentlab.experiment.course.lessons import Lesson, checked_lesson, lessons
from descentlab.experiment.course.surfaces import SurfaceFile, checked_surface, presets
from descentlab.experiment.course.toml_files import CourseFile, name_in_links, read_table
from descentlab.experiment.settings.file_keys import Faults
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.problems import BadInput, quoted

VARIABLE = "DESCENT_LAB_FOLDER"
MOST_FILES = 100
_MOST_FAULTS_SHOWN = 8  # of one file
_SUBFOLDERS = ("", "lessons", "surfaces")


def use_folder(path: str | os.PathLike[str]) -> None:
    """Add the folder's lessons and surfaces, here and in any process started from here. A fault adds nothing."""
    folder = Path(path).expanduser().resolve()
    _load(folder)
    os.environ[VARIABLE] = str(folder)


def use_named_folder() -> None:
    """The folder that the environment names, if any. Once it has loaded, this does nothing."""
    if path := os.environ.get(VARIABLE):
        use_folder(path)


@cache
def _load(folder: Path) -> None:
    faults: list[str] = []
    tables: dict[Path, dict[str, Any]] = {}
    faulty_surfaces: set[str] = set()

    @contextmanager
    def noting_faults(path: Path) -> Iterator[None]:
        try:
            yield
        except Faults as found:
            name, more = path.relative_to(folder).as_posix(), len(found.problems) - _MOST_FAULTS_SHOWN
            faults.extend(f"{name}, {problem}" for problem in found.problems[:_MOST_FAULTS_SHOWN])
            faults.extend([f"{name}: And {more:,} more."] * (more > 0))
            if path not in tables or _is_surface(tables[path]):  # a file that cannot be read may be either
                faulty_surfaces.add(name_in_links(path.name))

    for path in files_in(folder):
        with noting_faults(path):
            if path.suffix.lower() != ".toml":
                raise Faults([BadInput("name", "An editor has added .txt to it. Rename it to end in .toml.")])
            tables[path] = read_table(path)

    menus: list[tuple[dict[str, Any], int]] = [(presets(), len(presets())), (lessons(), len(lessons()))]
    # Surfaces go first, since lessons may use them.
    for path, table in sorted(tables.items(), key=lambda item: not _is_surface(item[1])):
        with noting_faults(path):
            if _is_surface(table):
                _add(checked_surface(table, path), presets(), [*surface_names(), TYPED])
            else:
                _add(lesson := checked_lesson(table, path, faulty_surfaces), lessons(), lessons())
                lesson.course = sha256(os.fsencode(folder)).hexdigest()[:12]
    for menu, length_before in menus:  # the new entries go in their order after the earlier ones, or go again
        added = [menu.pop(name) for name in [*menu][length_before:]]
        menu |= CourseFile.in_menu_order([] if faults else added)
    if faults:
        raise BadInput("folder", "\n  ".join(["Mend these files, then start again.", *faults]))


def files_in(folder: Path) -> list[Path]:
    if folder.is_file():
        raise BadInput("folder", f"{quoted(folder.name)} is a file. Give the folder that holds your .toml files.")
    if not folder.is_dir():
        raise BadInput("folder", f"There is no folder {quoted(folder.name)}. Give the one that holds your .toml files.")
    paths = [path for name in _SUBFOLDERS for path in sorted((folder / name).glob("[!.]*"))]
    paths = [path for path in paths if path.name.lower().endswith((".toml", ".toml.txt")) and path.is_file()]
    if not 1 <= len(paths) <= MOST_FILES:
        found = f"{quoted(folder.name)} has {len(paths):,} .toml files."
        raise BadInput("folder", f"{found} Give the folder of your lessons, with 1 to {MOST_FILES}.")
    return paths


def _is_surface(table: dict[str, Any]) -> bool:
    """By most of its keys, so that one misspelt key is reported as just that."""
    return "step" not in table and len(table.keys() & SurfaceFile.names()) > len(table.keys() & Lesson.names())


def _add(new: CourseFile, to: dict[str, Any], taken: Collection[str]) -> None:
    if new.name in taken:
        kind = "lesson" if isinstance(new, Lesson) else "surface"
        raise Faults([BadInput("name", f"There is already a {kind} called {new.name}. Rename the file.")])
    to[new.name] = new
