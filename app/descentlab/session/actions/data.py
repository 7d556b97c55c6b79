"""Bringing in a table or a saved experiment. A worker reads it, and only the session keeps it."""

import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from descentlab.experiment.catalogue import Source, is_same
from descentlab.experiment.data import (
    LEFT_BEHIND,
    MOST_ROWS_TO_FIT,
    Kind,
    ManyClasses,
    Sample,
    Upload,
    check_length,
    reread,
)
from descentlab.experiment.settings.declarations import reading_of
from descentlab.experiment.storage.links import read_link
from descentlab.experiment.storage.saved import read_saved_as_upload
from descentlab.mathematics.seeds import SEED_COUNT
from descentlab.problems import BadInput, quoted
from descentlab.session.actions.registry import Pending, action, saying
from descentlab.session.messages import Parts
from descentlab.session.session import Session

_LONGEST_TITLE = 60
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')


@action
def upload_piece(session: Session, offset: int, piece: str) -> None:
    """A file comes in pieces, since decoding one huge message would hold up every visitor."""
    del session.arriving[offset:]
    content = b64decode(piece)
    check_length(offset + len(content))
    session.arriving += content


@action
async def upload(
    session: Session, title: str, size: int, ticket: float, link: str | None = None, is_restored: bool = False
) -> Parts:
    """Reads the pieces. `link` is an address that waits for its table, and opens if this is that table.

    A file that `is_restored` after a reload, and is not the link's, only goes back into the menu.
    """
    content, session.arriving = bytes(session.arriving), bytearray()
    check_length(size)
    if len(content) != size:
        raise BadInput("data", "Only part of the table arrived. Send it again.")
    is_saved = title.lower().endswith(".json") or _JSON.match(content)
    title = title[:_LONGEST_TITLE]
    saved: dict[str, Any] = {"data": Upload(title, content)}
    if is_saved:
        saved = await session.in_worker(read_saved_as_upload, content, title)
    mismatch: Parts = {}
    if isinstance(table := saved.get("data"), Upload):
        saved["data"] = table = replace(table, ticket=ticket)
        try:
            if link and await _open_with(session, link, table):
                return {"linkOpened": True}
        except BadInput as problem:
            mismatch = {"notice": f"This does not seem to be the link's table. {problem.reason}"}
        if table.is_text:
            table = await session.in_worker(reread, table, {})
        if is_restored:
            session.experiment.loaded = session.experiment.loaded.with_own(table)
        elif table.is_text:
            _fit(session, _kind_for(session, table), table)
    if is_saved and not is_restored:
        session.open("", **saved, theme=session.viewing.theme, present=session.viewing.present)
    return mismatch


@action
def ask_for_table(session: Session, link: str) -> None:
    """A link's settings mean nothing on other rows, so until its table comes the fit is shown as it usually opens."""
    linked, _ = read_link(link)
    viewing = session.viewing
    session.open("?", surface=linked.get("surface", "line-fit"), theme=viewing.theme, present=viewing.present)
    columns = f", with the columns {quoted(linked['columns'])}" if linked.get("columns") else ""
    reason = f"This link does not hold its table{columns}. Get the sender's file and load it yourself with Upload."
    session.problems = [BadInput("data", f"{reason} Until then, the page shows an example.")]
    session.refused = {"data": LEFT_BEHIND, "link": link}


@action
def fit_own(session: Session, which: str = "own") -> None:
    loaded = session.experiment.loaded
    _fit(session, _kind(session), loaded.earlier if which == "earlier" else loaded.own)


@action
async def pick_columns(session: Session, feature: str, target: str, more: Sequence[str] = ()) -> None:
    """`more` are the features after the first."""
    table, sample, columns = table_in_controls(session), session.experiment.loaded.sample, (feature, *more, target)
    if sample and table is session.experiment.data:
        columns = _swapped(columns, sample.names)
    if not all(columns):
        session.refused = {**session.refused, "columns": columns}
    elif not isinstance(table, Upload):
        _change(session, {"columns": columns})
    else:
        kind = _kind(session)
        _fit(session, kind, await session.in_worker(reread, table, _chosen(table) | {kind: columns}))
        if session.problems:
            session.refused = {**session.refused, "columns": columns}


@action
def new_weights(session: Session) -> Pending:
    session.change({"seed": (session.experiment.seed + 1) % SEED_COUNT})
    session.change({"start": session.experiment.objective.start})  # also in place of one that was picked
    return saying("The new seed has also changed the held-out rows.") if session.experiment.objective.held_out else None


@action
async def read_again(session: Session, values: Mapping[str, str]) -> None:
    """With other settings for how the file is read. The chosen columns stay, even if their names change."""
    if not isinstance(table := table_in_controls(session), Upload):
        return
    kind, reading = _kind(session), reading_of(table.reading.stated() | dict(values))
    columns = _chosen(table)
    if isinstance(tried := session.refused.get("columns"), tuple) and {*tried} <= {*table.names}:
        columns[kind] = tried
    by_position = {each: [table.names.index(name) + 1 for name in names] for each, names in columns.items()}
    _fit(session, kind, await session.in_worker(reread, replace(table, reading=reading), by_position))
    if session.problems and kind in columns:
        session.refused = {**session.refused, "columns": columns[kind]}


def table_in_controls(session: Session) -> Source:
    """The table that the controls speak of. One that was refused stays in them, or it could not be mended."""
    refused = session.refused.get("data")
    return refused if isinstance(refused, Upload) else session.experiment.loaded.data


async def _open_with(session: Session, link: str, table: Upload) -> bool:
    """False if the link waits for no table. Raises if this one cannot give the link's columns."""
    linked, _ = read_link(link)
    kind = linked.get("surface", "line-fit")
    if linked.get("data") != LEFT_BEHIND or kind not in MOST_ROWS_TO_FIT:
        return False
    table = await session.in_worker(
        reread, replace(table, reading=reading_of(linked)), {kind: linked.get("columns", "")}
    )
    table.sample(kind, positive=linked.get("positive", ""))
    session.open(link, data=table, columns=None)
    return True


def _chosen(table: Upload) -> dict[str, tuple[str, ...]]:
    return {kind: choice.names for kind, choice in table.choices.items() if isinstance(choice, Sample)}


def _kind(session: Session) -> Kind:
    return session.experiment.loaded.sample.kind if session.experiment.loaded.sample else "line-fit"


def _kind_for(session: Session, table: Upload) -> Kind:
    """The open kind of fit, unless the table has just two columns and they suit only another."""
    suited = [kind for kind, choice in table.choices.items() if isinstance(choice, Sample)]
    return suited[0] if suited and _kind(session) not in suited and len(table.names) == 2 else _kind(session)


def _fit(session: Session, kind: Kind, own: Source) -> None:
    """A table that is refused leaves the pictures alone, and waits in the menu."""
    _change(session, {"surface": kind, "data": own})
    session.cue = 0
    if session.problems:
        session.refused = {"data": own}
        if not is_same(own, (loaded := session.experiment.loaded).data):
            session.experiment.loaded = loaded.with_own(own)


def _change(session: Session, settings: dict[str, Any]) -> None:
    """Of several classes the page takes the one it had, or else the first, and its menu offers the others."""
    before, positive = session.experiment.loaded.sample, session.experiment.positive
    session.change(settings)
    if many := next((problem for problem in session.problems if isinstance(problem, ManyClasses)), None):
        is_kept = before and positive and before.classes and before.classes.names == many.names
        session.change(settings | {"positive": positive if is_kept else many.names[0]})


def _swapped(columns: tuple[str, ...], before: tuple[str, ...]) -> tuple[str, ...]:
    """Taking another menu's column swaps the two."""
    changes = [(new, old) for new, old in zip(columns, before, strict=False) if new != old]
    if len(columns) != len(before) or len(changes) != 1:
        return columns
    [(new, old)] = changes
    return tuple({new: old, old: new}.get(name, name) for name in before)
