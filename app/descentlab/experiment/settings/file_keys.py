"""The keys of a TOML file, declared and checked as settings are. Every fault is reported, with its place."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Self, TypeAlias

import param

from descentlab.experiment.settings.parameter_types import Setting
from descentlab.problems import BadInput, quoted, suggestion

Reader: TypeAlias = Callable[[Any], Any]  # gives the value to keep, or raises BadInput or Faults
_KINDS = {str: "text in quotes", bool: "true or false, without quotes", list: "a list", dict: "a table of keys"}


class Faults(Exception):
    """All that is wrong with one file. Each problem's `setting` is its place, such as `step 2, ask` or `line 3`."""

    def __init__(self, problems: Iterable[BadInput]) -> None:
        self.problems = list(problems)


def raise_any(problems: Iterable[BadInput]) -> None:
    if found := list(problems):
        raise Faults(found)


def read_each(entries: Iterable[tuple[str, Reader, Any]]) -> list[Any]:
    """Each entry is a place, its reader and what was given there. A list's places are numbers, written ` 1`."""
    values, problems = [], []
    for place, read, given in entries:
        try:
            values.append(read(given))
        except BadInput as problem:
            problems.append(BadInput(place, problem.reason, problem.column))
        except Faults as inner:
            problems += [
                BadInput(place + ("" if each.setting[:1] == " " else ", ") + each.setting, each.reason, each.column)
                for each in inner.problems
            ]
    raise_any(problems)
    return values


def of_kind(kind: type, given: Any) -> Any:
    if kind is list and isinstance(given, dict):
        raise BadInput("", "This should be a list. Head each of its tables with two brackets, as in [[step]].")
    if not isinstance(given, kind):
        raise BadInput("", f"{quoted(given)} should be {_KINDS[kind]}.")
    return given


def text(longest: int | None = None, may_be_empty: bool = True) -> Reader:
    def read(given: Any) -> Any:
        if not (of_kind(str, given).strip() or may_be_empty):
            raise BadInput("", "It is empty. Write something between the quotes.")
        if longest and len(given) > longest:
            raise BadInput("", f"It has {len(given):,} characters, and {longest} fit. Shorten it.")
        return given

    return read


def list_of(read: Reader) -> Reader:
    return lambda given: read_each((f" {place}", read, each) for place, each in enumerate(of_kind(list, given), 1))


def table_of(readers: Mapping[str, Reader] | Reader, advice: Callable[[str], str] = lambda _: "") -> Reader:
    """Given one reader in place of one for each key, the table may have any keys. `advice` is on an unknown key."""

    def read_key(key: str, given: Any) -> Any:
        if callable(readers):
            return readers(given)
        if key not in readers:
            raise BadInput(key, f"There is no such key here. {advice(key) or suggestion(key, readers)}")
        return readers[key](given)

    def read(given: Any) -> dict[str, Any]:
        values = read_each((key[:40], partial(read_key, key), each) for key, each in of_kind(dict, given).items())
        return dict(zip(given, values, strict=True))

    return read


class Key(Setting):
    """A setting that only a file gives, and so needs no label and no text form."""

    __slots__ = ("reader",)

    def __init__(self, default: Any, reader: Reader) -> None:
        self.reader = reader
        super().__init__(default, "", "")

    def read(self, given: Any) -> Any:
        return self.reader(given)


class Keys(param.Parameterized):
    """A file, or a table in one. Each declared setting is a key, less any underscore at its end."""

    required: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def names(cls) -> dict[str, str]:
        return {name.rstrip("_"): name for name in cls.param if name != "name"}

    @classmethod
    def advice_on(cls, key: str) -> str:
        """What to do with a key that is no misspelling, but belongs elsewhere or has another name here."""
        return ""

    @classmethod
    def of(cls, table: Any, name: str = "") -> Self:
        """Raises `Faults`."""
        keys, absent = cls(name=name), [key for key in cls.required if key not in of_kind(dict, table)]
        problems = [BadInput(key, "This key is missing. Add it.") for key in absent]
        try:
            readers = {key: partial(setattr, keys, setting) for key, setting in cls.names().items()}
            table_of(readers, cls.advice_on)(table)
        except Faults as faults:
            problems += faults.problems
        raise_any(problems)
        return keys
