"""Reading the TOML files that people write by hand, and the keys that lessons and surfaces share."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from descentlab.experiment.course.toml_advice import advice
from descentlab.experiment.settings.file_keys import Faults, Key, Keys, text
from descentlab.experiment.settings.parameter_types import Whole
from descentlab.experiment.storage import FORMAT
from descentlab.problems import BadInput, quoted

LARGEST_FILE = 100_000  # bytes


class CourseFile(Keys):
    name: str  # the file's, as links give it
    format = Whole(FORMAT, "Format", "The version of the file's format.", (1, FORMAT))
    title = Key(None, text(80, may_be_empty=False))
    order = Whole(100, "Order", "Its place in the menu.", (-(10**15), 10**15))

    @classmethod
    def at(cls, path: Path, table: Mapping[str, Any]) -> Self:
        if not re.fullmatch(r"[\w-]{1,60}", name := name_in_links(path.name)):
            raise Faults(
                [BadInput("name", "The file's name goes into links. Use up to 60 letters, digits and hyphens.")]
            )
        if "name" in table:
            raise Faults([BadInput("name", "The file's name is used. Leave this key out.")])
        return cls.of(table, name)

    @classmethod
    def all_in(cls, folder: Path) -> dict[str, Self]:
        return cls.in_menu_order(cls.at(path, read_table(path)) for path in folder.glob("*.toml"))

    @classmethod
    def in_menu_order(cls, files: Iterable[Self]) -> dict[str, Self]:
        return {file.name: file for file in sorted(files, key=lambda file: (file.order, file.name))}


def read_table(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Faults([BadInput("size", f"A file may have at most {LARGEST_FILE:,} bytes. Split it.")])
        content = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(content)
    except OSError as error:
        problem = BadInput("file", f"It cannot be read ({error.strerror}).")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        problem = BadInput(f"line {line}", "This is not UTF-8 text. Save the file again with the encoding UTF-8.")
    except RecursionError:
        problem = BadInput("file", "Its brackets are nested too deeply.")
    except ValueError as error:
        problem = _syntax_problem(str(error), content)
    raise Faults([problem])


def _syntax_problem(message: str, content: str) -> BadInput:
    """Before Python 3.14 the parser gives the place only in its message."""
    cause, _, where = message.removesuffix(")").rpartition(" (at ")
    if not cause:  # from Python's limit on the digits of a whole number
        return BadInput("file", "It holds a number with too many digits.")
    number = re.match(r"line (\d+)", where)
    line = content.split("\n")[int(number[1]) - 1] if number else content.rstrip().rpartition("\n")[2]
    return BadInput(where, f"This is not valid TOML. {advice(cause, line)}")


def format_of(table: Mapping[str, Any]) -> int:
    """A file that states no format is from before there was a second."""
    stated = table.get("format", 1)
    if type(stated) is not int or stated < 1:
        raise Faults([BadInput("format", f"{quoted(stated)} is not a format. Write format = {FORMAT}.")])
    if stated > FORMAT:
        raise Faults([BadInput("format", f"The file has format {quoted(stated)}, which needs a newer Descent Lab.")])
    headed = (each for value in table.values() for each in (value if isinstance(value, list) else [value]))
    if any(isinstance(each, dict) and type(each.get("format")) is int for each in headed):
        raise Faults([BadInput("format", "It stands under a heading. Move it to the first line of the file.")])
    return stated


def name_in_links(file_name: str) -> str:
    return re.sub(r"[\s_]+", "-", re.sub(r"\.toml(\.txt)?$", "", file_name.lower()).strip())
