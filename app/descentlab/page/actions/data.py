"""Bringing in a table. Worker processes read it, and only the visit keeps it."""

from base64 import b64decode
from dataclasses import replace

from descentlab.experiment.data import (
    LEFT_BEHIND,
    Kind,
    Sample,
    Upload,
    check_length,
    is_carried,
    read_upload,
    rechoose,
)
from descentlab.experiment.links import read_link
from descentlab.experiment.places import Source
from descentlab.page.actions.registry import action
from descentlab.page.visit import Visit
from descentlab.page.workers import in_worker
from descentlab.problems import BadInput

_LONGEST_TITLE = 60


@action
def upload_piece(visit: Visit, offset: int, piece: str) -> None:
    """A file comes in pieces, since decoding one huge message would hold up every visitor."""
    del visit.arriving[offset:]
    content = b64decode(piece)
    check_length(offset + len(content))
    visit.arriving += content


@action
async def upload(visit: Visit, title: str, size: int, ticket: float, link: str | None = None) -> None:
    """Reads the pieces. `link` is the address that this same table was part of before a reload."""
    content, visit.arriving = bytes(visit.arriving), bytearray()
    check_length(size)
    if len(content) != size:
        raise BadInput("data", "Only part of the table arrived. Send it again.")
    linked, _ = read_link(link or "")
    is_linked = linked.get("data") == LEFT_BEHIND or is_carried(linked.get("data", ""))
    columns = {linked.get("surface", ""): linked.get("columns", "")} if is_linked else {}
    table = replace(await in_worker(read_upload, title[:_LONGEST_TITLE], content, columns), ticket=ticket)
    if link and is_linked:
        visit.open(link, data=table, columns=None)
    elif link is None:
        _fit(visit, _kind_for(visit, table), table)
    if not visit.experiment.place.shows_own:  # so a table that is refused does not displace the one in use
        visit.experiment.place = replace(visit.experiment.place, own=table)


@action
def fit_own(visit: Visit) -> None:
    _fit(visit, _kind(visit), visit.experiment.place.own)


@action
async def pick_columns(visit: Visit, feature: str, target: str) -> None:
    experiment, trying = visit.experiment, visit.refused.get("data")
    table = trying if isinstance(trying, Upload) else experiment.data
    if feature == target and experiment.place.sample and table is not trying:
        feature, target = reversed(experiment.place.sample.names)  # taking the other menu's column swaps the two
    if not (feature and target):
        visit.refused = {**visit.refused, "columns": (feature, target)}
    elif not isinstance(table, Upload):
        visit.change({"columns": (feature, target)})
    else:
        kind = _kind(visit)
        try:
            visit.change({"surface": kind, "data": await in_worker(rechoose, table, kind, (feature, target))})
        except BadInput as problem:
            visit.problems, visit.refused = [problem], {"data": table, "columns": (feature, target)}


def _kind(visit: Visit) -> Kind:
    return visit.experiment.place.sample.kind if visit.experiment.place.sample else "line-fit"


def _kind_for(visit: Visit, table: Upload) -> Kind:
    """The open kind of fit, unless the table has just two columns and they suit only the other."""
    suited = [kind for kind, choice in table.choices.items() if isinstance(choice, Sample)]
    return suited[0] if len(suited) == 1 and len(table.names) == 2 else _kind(visit)


def _fit(visit: Visit, kind: Kind, own: Source) -> None:
    visit.change({"surface": kind, "data": own})
    visit.cue = 0
    if visit.problems:
        visit.refused = {"data": own}
