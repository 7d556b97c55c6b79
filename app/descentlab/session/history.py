"""Undo and Redo. No action knows of them: whatever differs from one moment to the next is a change."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from descentlab.experiment.data import Upload
from descentlab.experiment.experiment import OF_THE_PICTURE, Snapshot

MOST_CHANGES = 100
MOST_BYTES = 50_000_000  # of the tables that the changes keep in memory
_BYTES_PER_ROW = 50  # of a fit's own arrays, generously


class Moment(NamedTuple):
    experiment: Snapshot
    viewing: Mapping[str, Any]

    @property
    def lesson_part(self) -> tuple[str, int]:
        return self.viewing["lesson"], self.viewing["part"]

    @property
    def undoable(self) -> tuple[object, ...]:
        """Another tab, theme or selected run is no change to undo."""
        return self.experiment.deciding, [self.experiment.shared[name] for name in OF_THE_PICTURE], self.lesson_part


class Change(NamedTuple):
    before: Moment
    after: Moment
    gesture: str | None = None

    def reversed(self) -> "Change":
        return Change(self.after, self.before)

    def applied_to(self, now: Moment) -> Moment:
        """How the page is looked at stays as it is `now`, apart from what this change itself altered."""
        before, after = self.before, self.after
        altered = {name for name, value in after.viewing.items() if value != before.viewing[name]}
        altered |= {"run"} | ({"revealed"} if before.lesson_part != after.lesson_part else set())
        experiment = after.experiment
        if all(before.experiment.shared[name] == experiment.shared[name] for name in ("surface", "slice", "window")):
            experiment = experiment._replace(shared={**experiment.shared, "window": now.experiment.shared["window"]})
        return Moment(experiment, {**now.viewing, **{name: after.viewing[name] for name in altered}})


class History:
    def __init__(self) -> None:
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self.now: Moment | None = None  # the latest that was recorded; setting it passes over a change

    def record(self, now: Moment, gesture: str | None = None) -> None:
        """Changes that follow one another in the same gesture, such as a drag, become one."""
        before, self.now = self.now, now
        if before is None or before.undoable == now.undoable:
            return
        self.undone.clear()
        if gesture and self.done and self.done[-1].gesture == gesture:
            before = self.done.pop().before
        if before.undoable != now.undoable:
            self.done.append(Change(before, now, gesture))
            del self.done[:-MOST_CHANGES]
        if before.experiment.loaded is not now.experiment.loaded:
            while len(self.done) > 1 and _bytes_held(self.done) > MOST_BYTES:
                del self.done[0]

    def undo(self) -> Change | None:
        """The change that takes the last one back."""
        if not self.done:
            return None
        self.undone.append(self.done.pop().reversed())
        return self.undone[-1]

    def redo(self) -> Change | None:
        if not self.undone:
            return None
        self.done.append(self.undone.pop().reversed())
        return self.done[-1]


def _bytes_held(changes: Iterable[Change]) -> int:
    surfaces = {change.before.experiment.loaded for change in changes}
    tables = (table for loaded in surfaces for table in (loaded.own, loaded.earlier))
    files = {id(table.content): len(table.content) for table in tables if isinstance(table, Upload)}
    return sum(files.values()) + _BYTES_PER_ROW * sum(loaded.objective.rows or 0 for loaded in surfaces)
