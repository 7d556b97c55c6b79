"""Writing an export to disk: all of it or none, and never over a file that it was made from."""

import errno
import inspect
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from secrets import token_hex

from descentlab.experiment.data import built_in_names
from descentlab.experiment.experiment import Experiment
from descentlab.locations import SURFACES
from descentlab.pictures.exports.formats import KINDS
from descentlab.pictures.exports.subject import Subject
from descentlab.problems import BadInput, quoted

# os.path is used where pathlib raises: for an unknown user, an overlong name or a null byte.


def files_among(*given: object) -> tuple[Path, ...]:
    """Those that name a file, in a form that outlasts a change of working folder."""
    names = (os.path.expanduser(each) for each in given if isinstance(each, str | PathLike))  # noqa: PTH111
    return tuple(Path(name).resolve() for name in names if os.path.isfile(name))  # noqa: PTH113


def kind_of(path: Path) -> str:
    return path.suffix[1:].lower()


def destination(given: str | PathLike[str], experiment: Experiment, inputs: Iterable[Path]) -> Path:
    """Checked before any work is done."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111
    if kind_of(path) not in KINDS:
        endings = ", ".join(f".{kind}" for kind in KINDS)
        raise BadInput(
            "output", f"{quoted(path.name)} does not say which kind of file to make. End it in one of {endings}."
        )
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise BadInput("output", f"There is no folder {quoted(path.parent)}. Make it first, or choose another.")
    if any(_is_same_file(path, each) for each in (*inputs, *_files_behind(experiment))):
        reason = f"{quoted(path.name)} is a file that this experiment was read from, and the export would replace it."
        raise BadInput("output", f"{reason} Choose another name.")
    return path


def save(subject: Subject, path: Path) -> Path:
    """To a path from `destination`. A file that is already there is kept until its successor is whole."""
    content = KINDS[kind_of(path)].write(subject)
    try:
        _replace(path.resolve(), content)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(
            "output", f"{quoted(path)} cannot be written ({cause}). Choose another name or folder."
        ) from None
    return path


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # renaming over it would not ask
        raise PermissionError(errno.EACCES, "it is read-only")
    draft = target.with_name(f".{token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        with suppress(OSError):  # there may be no old file, and some disks have no modes
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _files_behind(experiment: Experiment) -> Iterator[Path]:
    """A built-in table's file, and those that hold the update rules."""
    if isinstance(name := experiment.loaded.data, str) and name in built_in_names():
        yield SURFACES / "data" / f"{name}.csv"
    for run in experiment.runs:
        with suppress(TypeError):  # a rule need not be a plain function
            yield Path(inspect.getfile(inspect.unwrap(run.method.rule)))


def _is_same_file(path: Path, other: Path) -> bool:
    """The disk is asked, since links and letter case give one file many names."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False
