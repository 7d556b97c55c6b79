"""Running the rows that some outputs need, on one point or on a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask
from descentlab.mathematics.formula.operations import OPERATIONS
from descentlab.mathematics.formula.rows import Rows, Term

_CAN_UNDERFLOW = {OPERATIONS[name].on_arrays for name in ("multiply", "damp", "divide", "power", "exp")}


class Program:
    """Values live in numbered slots: variables, outputs, then numbers and temporaries, which are reused once spent."""

    def __init__(self, rows: Rows, outputs: Sequence[Term]) -> None:
        places = [rows.place(output) for output in outputs]
        needed = [(place, rows.rows[place]) for place in rows.needed_for(places)]
        last_use = {used: place for place, row in needed for used in (row.a, row.b)}
        slot_of = {place: place for place in range(rows.variables)}
        self._inputs = rows.variables
        self._first_spare = self._inputs + len(places)
        first_output = {place: out for out, place in reversed([*enumerate(places, self._inputs)])}
        self._blank: list[Any] = [None] * self._first_spare
        temporaries: set[int] = set()
        spent: list[int] = []
        steps = []
        for place, row in needed:
            if row.operation == "number":
                slot_of[place] = self._new_slot(row.number)
                continue
            spent += [slot_of[used] for used in temporaries & {row.a, row.b} if last_use[used] == place]
            if place in first_output:
                slot_of[place] = first_output[place]
            else:
                slot_of[place] = spent.pop() if spent else self._new_slot(None)
                temporaries.add(place)
            steps.append((OPERATIONS[row.operation], slot_of[row.a], slot_of[row.b], slot_of[place]))
        self._on_floats = [(operation.on_floats, a, b, out) for operation, a, b, out in steps]
        self._on_arrays = [(operation.on_arrays, a, b, out) for operation, a, b, out in steps]
        # Outputs that no step writes: a constant, a variable itself, or the Hessian's repeated entries.
        slots = (slot_of[place] for place in places)
        self._copies = [(out, slot) for out, slot in enumerate(slots, self._inputs) if slot != out]
        del self._blank[: self._inputs]  # each run puts the point in front
        # NumPy takes as long to convert a Python float as to multiply a thousand numbers.
        self._blank_arrays: list[Any] = [None if number is None else np.array(number) for number in self._blank]

    def __len__(self) -> int:
        return len(self._on_floats) + len(self._copies)

    def run(self, x: Array) -> Array:
        """Shape `(outputs, *batch)`."""
        if len(x) != self._inputs:
            raise ValueError(f"A point has {self._inputs} coordinates here, not {len(x)}.")
        if x.ndim > 1:
            return self._run_batch(x)
        slots = x.tolist() + self._blank
        for operation, a, b, out in self._on_floats:
            slots[out] = operation(slots[a], slots[b])
        for out, source in self._copies:
            slots[out] = slots[source]
        return np.array(slots[self._inputs : self._first_spare], float)

    def _run_batch(self, x: Array) -> Array:
        result = np.empty((self._first_spare - self._inputs, *x.shape[1:]))
        # NumPy may take another routine, with other rounding, for an array that runs backwards.
        slots = [*np.ascontiguousarray(x, dtype=float), *self._blank_arrays]
        slots[self._inputs : self._first_spare] = result
        for operation, a, b, out in self._on_arrays:
            slots[out] = operation(slots[a], slots[b], slots[out])
        for out, source in self._copies:
            slots[out][...] = slots[source]
        return result

    def passes_limit(self, x: Array, limit: FloatLimit) -> Mask:
        """For each point of a batch, whether some step gives a number too large, or too small, for a float."""
        slots, passed = [*x, *self._blank], np.zeros(x.shape[1:], dtype=bool)
        for operation, a, b, out in self._on_arrays:
            first, second = (np.broadcast_to(slots[each], passed.shape) for each in (a, b))
            slots[out] = result = operation(first, second, None)
            if limit == "over" or operation in _CAN_UNDERFLOW:
                is_lost = np.isinf(result) if limit == "over" else abs(result) < np.finfo(float).tiny
                passed |= is_lost & np.isfinite(first) & np.isfinite(second) & (first != 0) & (second != 0)
        return passed

    def _new_slot(self, number: float | None) -> int:
        self._blank.append(number)
        return len(self._blank) - 1
