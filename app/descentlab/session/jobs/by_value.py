"""Surfaces, recipes and results as plain values: to tell equal work from other work, and to hand it to a worker."""

import copyreg
import gc
import pickle
import sys
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.running.run import Run

_surfaces: WeakKeyDictionary[Objective, bytes] = WeakKeyDictionary()  # their fingerprints


class _Pickler(pickle.Pickler):
    """It leaves out what has been cached on an object, which depends on who has looked at it."""

    def reducer_override(self, value: Any) -> Any:
        kind: Any = type(value)
        is_plain = kind.__reduce__ is object.__reduce__ and kind.__new__ is object.__new__
        if not (is_plain and kind.__module__.startswith("descentlab.") and hasattr(value, "__dict__")):
            return NotImplemented
        own = vars(value).copy()  # another thread may be caching something
        state = {name: own[name] for name in own if not isinstance(getattr(kind, name, None), cached_property)}
        return copyreg.__newobj__, (kind,), state  # type: ignore[attr-defined]


class _Describer(_Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Run):  # these decide its path, which may be large
            return Run, (value.objective, value.recipe, value.path[0].tolist(), value.steps, str(value.stopped_by))
        if isinstance(value, Objective):
            if value not in _surfaces:
                _surfaces[value] = fingerprint(super().reducer_override(value)[2])
            return Objective, (_surfaces[value],)
        return super().reducer_override(value)


def as_bytes(value: object) -> bytes:
    """For `pickle.loads`. Nothing in it may be a user's own rule or function."""
    _Pickler(file := BytesIO()).dump(value)
    return file.getvalue()


def fingerprint(value: object) -> bytes:
    """The same for values that were made from the same settings, by whomever."""
    describer = _Describer(file := BytesIO())
    describer.fast = True  # or the bytes would also say which of the equal parts are one object
    describer.dump(value)
    return sha256(file.getbuffer()).digest()


def size_of(value: object) -> int:
    """The bytes that it keeps alive, code aside."""
    sizes: dict[int, int] = {}
    todo = [value]
    while todo:
        if id(each := todo.pop()) not in sizes and not isinstance(each, type | ModuleType | FunctionType):
            sizes[id(each)] = sys.getsizeof(each)
            todo += [each.base] if isinstance(each, np.ndarray) else gc.get_referents(each)
    return sum(sizes.values())
