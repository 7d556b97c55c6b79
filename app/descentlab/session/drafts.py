"""Text that was typed and refused. It stays in its box, to be mended, until the setting gets another value."""

from typing import NamedTuple

from descentlab.experiment.settings.declarations import Holder


class Draft(NamedTuple):
    text: str | list[str]  # a list for boxes side by side
    reason: str
    instead_of: object  # the value that stayed in force


class Drafts:
    """By setting, and by the experiment or run that holds it."""

    def __init__(self) -> None:
        self._drafts: dict[tuple[Holder, str], Draft] = {}

    def get(self, holder: Holder, name: str) -> Draft | None:
        return self._drafts.get((holder, name))

    def keep(self, holder: Holder, name: str, text: str | list[str], reason: str) -> None:
        self._drafts[holder, name] = Draft(text, reason, getattr(holder, name))

    def discard(self, holder: Holder, name: str) -> None:
        self._drafts.pop((holder, name), None)

    def discard_outdated(self, holders: list[Holder]) -> None:
        self._drafts = {
            (holder, name): draft
            for (holder, name), draft in self._drafts.items()
            if holder in holders and getattr(holder, name) == draft.instead_of
        }

    def all(self) -> list[object]:
        return list(self._drafts.items())
