"""A table from whatever a Python caller has at hand."""

from collections.abc import Mapping, Sized
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from descentlab.experiment.data.built_in import DEFAULT_SETS, built_in, built_in_names
from descentlab.experiment.data.cells import spell
from descentlab.experiment.data.links import from_link, is_carried
from descentlab.experiment.data.reading import UNSTATED, Reading
from descentlab.experiment.data.table import Table, check_size, make_table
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


def _gathered(source: Any) -> Table:
    is_frame = hasattr(source, "columns")
    if fields := getattr(getattr(source, "dtype", None), "names", None):
        source = {name: source[name] for name in fields}
    elif is_frame:
        source = _frame_columns(source)
    if isinstance(source, Mapping):
        check_size(0, len(source))
        names, columns = [*map(str, source)], [*map(_sequence, source.values())]
    elif _is_matrix_and_target(source):
        check_size(*source[0].shape)
        table = _gathered({f"column {place}": column for place, column in enumerate([*source[0].T, source[1]], 1)})
        return replace(table, suggested=tuple((kind, table.names) for kind in DEFAULT_SETS))
    else:
        columns = _unnamed_columns(source)
        names = [""] * len(columns)
    check_size(max(map(len, columns), default=0), len(columns))
    return replace(make_table(names, [map(_cell, _values(column)) for column in columns]), is_frame=is_frame)


def _is_matrix_and_target(source: Any) -> bool:
    """`(X, y)` as scikit-learn takes them, in which every column of X is a feature."""
    is_pair = isinstance(source, tuple) and len(source) == 2
    return is_pair and isinstance(source[0], np.ndarray) and source[0].ndim == 2 and source[0].shape[1] > 1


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
    """A pair of sequences is two columns, and anything else is a list of rows."""
    check_size(len(_sequence(source)), 0)
    parts = [_sequence(part) for part in source]
    if len(parts) == 2 and (isinstance(source, tuple) or len(parts[0]) > 2):
        return parts
    check_size(0, max(map(len, parts), default=0))
    if len(set(map(len, parts))) > 1:
        raise BadInput("data", "The rows differ in length. Give every row a value, or None, in each column.")
    return list(zip(*map(_values, parts), strict=True))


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
