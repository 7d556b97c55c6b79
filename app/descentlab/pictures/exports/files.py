"""Writing an export to disk: all of it, or none."""

import os
from os import PathLike
from pathlib import Path
from secrets import token_hex

from descentlab.pictures.exports.kinds import KINDS
from descentlab.pictures.exports.subject import Subject
from descentlab.problems import BadInput, quoted


def destination(given: str | PathLike[str]) -> Path:
    """Checked before any work is done."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111  Path.expanduser raises for an unknown user
    if path.suffix[1:].lower() not in KINDS:
        endings = ", ".join(f".{kind}" for kind in KINDS)
        raise BadInput(
            "output", f"{quoted(path.name)} does not say which kind of file to make. End it in one of {endings}."
        )
    if not os.path.isdir(path.parent):  # noqa: PTH112  Path.is_dir raises for an overlong name
        raise BadInput("output", f"There is no folder {quoted(path.parent)}. Make it first, or choose another.")
    return path


def save(subject: Subject, given: str | PathLike[str]) -> Path:
    """The kind of file follows the extension. A file that is already there is kept until its successor is whole."""
    path = destination(given)
    content = KINDS[path.suffix[1:].lower()].write(subject)
    try:
        target = path.resolve()
        draft = target.with_name(f".{token_hex(8)}.part")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(
            "output", f"{quoted(path)} cannot be written ({cause}). Choose another name or folder."
        ) from None
    return path
