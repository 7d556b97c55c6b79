"""TOML files that people write by hand, read into a dataclass whose fields are the keys."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from descentlab.experiment.course.toml_advice import advice
from descentlab.experiment.storage.migrations import FORMAT
from descentlab.problems import BadInput, quoted, suggestion
from descentlab.tasks.pausable import T

if TYPE_CHECKING:
    from pydantic import TypeAdapter

LARGEST_FILE = 100_000  # bytes
_WANTED = {
    "string": "text in quotes",
    "float": "a number",
    "finite": "a finite number",
    "int": "a whole number",
    "bool": "true or false",
    "list": "a list",
    "dict": "a table of keys",
    "dataclass": "a table of keys",
}


class Faults(Exception):
    """All that is wrong with one file. Each problem's `setting` is the key or the line."""

    def __init__(self, problems: Iterable[BadInput]) -> None:
        self.problems = list(problems)


def raise_any(problems: Iterable[BadInput]) -> None:
    if found := list(problems):
        raise Faults(found)


def read_table(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Faults([BadInput("size", f"A file may have at most {LARGEST_FILE:,} bytes. Split it.")])
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        problem = BadInput("file", f"It cannot be read ({error.strerror}).")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        problem = BadInput(f"line {line}", "This is not UTF-8 text. Save the file again with the encoding UTF-8.")
    except RecursionError:
        problem = BadInput("file", "Its brackets are nested too deeply.")
    except ValueError as error:
        problem = _syntax_problem(str(error), text)
    raise Faults([problem])


def _syntax_problem(message: str, text: str) -> BadInput:
    """Before Python 3.14 the parser gives the place only in its message."""
    cause, _, where = message.removesuffix(")").rpartition(" (at ")
    if not cause:  # from Python's limit on the digits of a whole number
        return BadInput("file", "It holds a number with too many digits.")
    number = re.match(r"line (\d+)", where)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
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


def keys_of(shape: Any) -> dict[str, Any]:
    """Each key with its type. `name` is not one, since it is the file's."""
    return {each.name.rstrip("_"): each.type for each in fields(shape) if each.name != "name"}


def shaped(shape: type[T], table: Mapping[str, Any], path: Path) -> T:
    from pydantic import ValidationError  # which a run without lessons or a folder need not wait for

    name = name_in_links(path.name)
    if not re.fullmatch(r"[\w-]{1,60}", name):
        raise Faults([BadInput("name", "The file's name goes into links. Use up to 60 letters, digits and hyphens.")])
    problems = [BadInput("name", "The file's name is used. Leave this key out.")] if "name" in table else []
    try:
        value: T = _adapter(shape).validate_python({**table, "name": name})  # type: ignore[arg-type]
    except ValidationError as error:
        problems += [_worded(shape, each) for each in error.errors()]
    raise_any(problems)
    return value


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import ConfigDict, TypeAdapter

    # Pydantic takes a configuration for a type that holds a dataclass, but not for the dataclass itself.
    config = ConfigDict(extra="forbid", allow_inf_nan=False, alias_generator=lambda name: name.rstrip("_"))
    return TypeAdapter(shape | None, config=config)


def _worded(shape: Any, error: Mapping[str, Any]) -> BadInput:
    kind, place = error["type"], error["loc"]
    if kind == "missing":
        reason = "This key is missing. Add it."
    elif kind == "unexpected_keyword_argument":
        for key in (key for key in place[:-1] if isinstance(key, str)):
            shape = next(filter(is_dataclass, get_args(keys_of(shape)[key])))
        reason = f"There is no such key here. {suggestion(place[-1], keys_of(shape))}"
    elif kind == "list_type" and isinstance(error["input"], dict):
        reason = f"This should be a list. Head each of its tables [[{place[-1]}]], with two brackets."
    else:
        reason = f"{quoted(error['input'])} should be {_WANTED.get(kind.partition('_')[0], 'another kind of value')}."
    return BadInput(_key(place), reason)


def _key(place: Sequence[str | int]) -> str:
    """`step 2, ask`."""
    return "".join(f" {part + 1}" if isinstance(part, int) else f", {part[:40]}" for part in place).removeprefix(", ")
