"""A table from whatever a Python caller has at hand."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from descentlab.experiment.data.built_in import DEFAULT_SETS, built_in, built_in_names
from descentlab.experiment.data.cells import spell
from descentlab.experiment.data.links import from_link, is_carried
from descentlab.experiment.data.reading import UNSTATED, Reading
from descentlab.experiment.data.report import listed
from descentlab.experiment.data.table import Table, check_size, make_table, tidy_name
from descentlab.experiment.data.text import read_bytes, read_file, read_text
from descentlab.problems import BadInput, quoted, suggestion


def read(source: object, reading: Reading = UNSTATED) -> Table:
    """Any source of data, files included. What a visitor sends goes to `from_link`, `read_bytes` or `read_text`."""
    if isinstance(source, bytes | bytearray):
        return read_bytes(bytes(source), reading)
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        return read_text(source, reading)
    if isinstance(source, PathLike) or (isinstance(source, str) and _is_file(source)):
        return read_file(source, reading)
    table = source if isinstance(source, Table) else _named(source) if isinstance(source, str) else _gathered(source)
    check_unstated(reading)
    return table


def check_unstated(reading: Reading) -> None:
    for name in reading.stated():
        raise BadInput(name, "It says how to read a file, and data names none. Give the file, or leave this out.")


def in_order(rows: Any, features: Sequence[str]) -> Any:
    """Rows to predict from. Where they name any of the features, names decide and not places."""
    if hasattr(rows, "columns"):
        named = _frame_columns(rows)
    elif isinstance(rows, Mapping) or _index_of(rows) is not None:  # a series may be one row of a frame
        named = dict(rows.items())
    else:
        return rows
    columns = {tidy_name(str(name)): column for name, column in named.items()}
    missing = [name for name in features if name not in columns]
    if len(missing) == len(features) and not isinstance(rows, Mapping):
        return rows
    if missing:
        raise BadInput("rows", f"There is no {quoted(missing[0])}. The fit needs {listed(features, 'and')}.")
    return np.transpose([columns[name] for name in features])


def _gathered(source: Any) -> Table:
    if hasattr(source, "columns"):
        return _of_frame(source)
    if fields := getattr(getattr(source, "dtype", None), "names", None):
        source = {name: source[name] for name in fields}
    if isinstance(source, Mapping):
        check_size(0, len(source))
        _check_aligned(source.values())
        return _of_columns([*map(str, source)], [*map(_sequence, source.values())])
    if isinstance(source, tuple) and len(source) == 2:
        return _of_pair(*source)
    if _index_of(source) is not None:
        raise BadInput("data", "A series is only one column. To fit it against its index, call reset_index() on it.")
    columns = _unnamed_columns(source)
    return _of_columns([""] * len(columns), columns)


def _of_columns(names: list[str], columns: list[Any]) -> Table:
    check_size(max(map(len, columns), default=0), len(columns))
    return make_table(names, [map(_cell, _values(column)) for column in columns])


def _of_frame(frame: Any) -> Table:
    """A pandas index is never fitted, but its words tell a total or a variable from an observation."""
    table = replace(_gathered(_frame_columns(frame)), is_frame=True)
    if (index := _index_of(frame)) is None:
        return table
    labels = index.get_level_values(0).tolist()
    words = tuple(map(_cell, labels)) if any(isinstance(label, str) for label in labels) else ()
    return replace(table, index=words, index_names=tuple(str(name) for name in index.names if name is not None))


def _of_pair(features: Any, target: Any) -> Table:
    """`(X, y)` as scikit-learn takes them, in which every column of X is a feature."""
    _check_aligned([features, target])
    named, targets = _named_columns(features), _named_columns(target)
    if len(targets) != 1:
        raise BadInput("data", f"In a pair (X, y), y must be one column, and it has {len(targets)}.")
    named += targets
    table = _of_columns([name for name, _ in named], [column for _, column in named])
    return replace(table, suggested=tuple((kind, table.names) for kind in DEFAULT_SETS)) if len(named) > 2 else table


def _named_columns(part: Any) -> list[tuple[str, Any]]:
    """Of a frame, a matrix, a list of rows or one column. A name is empty if there is none."""
    if hasattr(part, "columns"):
        return [(name if isinstance(name, str) else "", column) for name, column in _frame_columns(part).items()]
    check_size(len(_sequence(part)), 0)
    if getattr(part, "ndim", 1) == 2:
        check_size(*part.shape)
        return [("", column) for column in np.asanyarray(part).T]
    if isinstance(part, list | tuple) and part and isinstance(part[0], list | tuple | np.ndarray):
        return [("", column) for column in _columns_of_rows([*map(_sequence, part)])]
    name = getattr(part, "name", "")
    return [(name if isinstance(name, str) else "", part)]


def _index_of(source: object) -> Any:
    """That of a pandas frame or series, and otherwise None. A list's `index` is a method."""
    index = getattr(source, "index", None)
    return index if hasattr(index, "get_level_values") else None


def _check_aligned(parts: Iterable[object]) -> None:
    """pandas would pair these rows by label and scikit-learn by position, so neither can be assumed."""
    indexes = [index for index in map(_index_of, parts) if index is not None]
    for one, other in pairwise(indexes):
        if len(one) == len(other) and not one.equals(other) and set(one) == set(other):
            raise BadInput(
                "data",
                "The columns have the same index in different orders. "
                "Pair the rows by label with sort_index() on each, or by position with to_numpy().",
            )


def _frame_columns(source: Any) -> Any:
    """The columns of a pandas, Polars or Arrow frame, by name."""
    import narwhals  # which a run on a file need not wait for

    try:
        if hasattr(source, "to_pydict"):  # `from_native` takes Arrow's tables, but not its record batches
            source = narwhals.from_arrow(source, backend="pyarrow")
        frame = narwhals.from_native(source, eager_only=True, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        raise BadInput("data", "Two columns have the same name. Give each its own.") from None
    if not isinstance(frame, narwhals.DataFrame):
        kind = quoted(type(source).__name__)
        raise BadInput("data", f"{kind} is not a pandas, Polars or Arrow frame in memory. Give a dict of its columns.")
    check_size(*frame.shape)
    return frame.to_dict(as_series=False)


def _is_file(source: str) -> bool:
    try:
        return source.strip().lower() not in built_in_names() and Path(source).expanduser().exists()
    except (OSError, RuntimeError):
        return False


def _named(source: str) -> Table:
    if source.strip().lower() in built_in_names():
        return built_in(source)
    if is_carried(source):
        return from_link(source)
    hint = suggestion(source, built_in_names())
    raise BadInput("data", f"There is no file or built-in set called {quoted(source)}. {hint}")


def _unnamed_columns(source: Any) -> list[Any]:
    """Two long sequences are two columns, and anything else is a list of rows."""
    check_size(len(_sequence(source)), 0)
    parts = [_sequence(part) for part in source]
    return parts if len(parts) == 2 and len(parts[0]) > 2 else _columns_of_rows(parts)


def _columns_of_rows(rows: list[Any]) -> list[Any]:
    check_size(0, max(map(len, rows), default=0))
    if len(set(map(len, rows))) > 1:
        raise BadInput("data", "The rows differ in length. Give every row a value, or None, in each column.")
    return list(zip(*map(_values, rows), strict=True))


def _sequence(candidate: Any) -> Any:
    is_scalar = getattr(candidate, "ndim", 1) == 0 or isinstance(candidate, str | bytes)
    if is_scalar or not isinstance(candidate, Sized) or isinstance(candidate, Mapping | set | frozenset):
        raise BadInput(
            "data",
            f"{quoted(type(candidate).__name__)} is not a column or a table. "
            "Give two arrays as (u, v), a list of rows, a dict of columns or a data frame.",
        )
    return candidate


def _values(column: Any) -> list[object]:
    if getattr(column, "shape", ())[1:] == (1,) and hasattr(column, "ravel"):
        column = column.ravel()
    if getattr(column, "ndim", 1) > 1:
        raise BadInput("data", "A column holds several values in each row. Give each its own column and name.")
    is_time = getattr(getattr(column, "dtype", None), "kind", "") in ("m", "M")  # `tolist` can make integers of these
    return list(column.tolist() if hasattr(column, "tolist") and not is_time else column)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return spell(value) if value == value else ""
    return "" if value is None else str(value).strip()
