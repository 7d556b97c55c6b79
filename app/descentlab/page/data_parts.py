"""The parts of the page that only data surfaces have."""

from dataclasses import replace
from functools import partial
from typing import Any

from descentlab.experiment.data import (
    LEFT_BEHIND,
    MOST_BYTES,
    TOO_MANY_BYTES,
    Doubt,
    Upload,
    built_in,
    built_in_names,
    with_rows_in_link,
)
from descentlab.experiment.fitted import best_fit, model, penalty
from descentlab.experiment.links import write_link
from descentlab.experiment.places import is_same
from descentlab.experiment.settings import READING
from descentlab.mathematics.arrays import Work
from descentlab.mathematics.run import Run
from descentlab.page.actions.data import table_in_hand
from descentlab.page.fields import Field
from descentlab.page.markup import render
from descentlab.page.visit import Visit
from descentlab.pictures.fit import MOST_LIT
from descentlab.pictures.scene import Scene

_BATCH_SIZES = (1, 4, 16, 64)
_CAVEAT = "Your table's rows are not in it, so send the file as well"
_OFFER = ", or press “Copy link with rows” under the table's name"


def data_parts(visit: Visit) -> dict[str, Any]:
    place = visit.experiment.place
    with_rows, caveat = None, ""
    if not isinstance(place.data, str):
        with_rows = with_rows_in_link(visit.experiment.stated(), place.sample)
        caveat = f"{_CAVEAT}{_OFFER * bool(with_rows)}."
    elif place.shows_own:
        caveat = "It holds the table's rows, as the link that you opened did."
    uploads = (each.ticket for each in (place.data, place.own) if isinstance(each, Upload))
    is_awaited = isinstance(refused := visit.refused.get("data"), str) and refused == LEFT_BEHIND
    return {
        "html:data": _controls(visit, can_carry=bool(with_rows)) if place.sample else "",
        "linkCaveat": caveat,
        "linkWithRows": with_rows and write_link(with_rows | visit.viewing.stated()),
        "awaitedTable": is_awaited and ("asked for" if "link" in visit.refused else "missed"),
        "uploadTicket": next(uploads, None),
        "uploadLimit": {"bytes": MOST_BYTES, "refusal": TOO_MANY_BYTES},
    }


def coefficient_parts(scene: Scene) -> Work[dict[str, Run | None]]:
    """The selected run in the data's own units, where those differ from the landscape's."""
    place = scene.experiment.place

    def convert() -> Work[Run]:
        yield 0.0
        return replace(scene.run, path=place.in_data_units(scene.run.path.T).T)

    converted = (yield from scene.kept.result("own units", scene.run, convert)) if place.units else None
    return {"runInDataUnits": converted}


def _controls(visit: Visit, can_carry: bool) -> str:
    place, in_hand = visit.experiment.place, table_in_hand(visit)
    assert place.sample
    assert place.table
    upload = in_hand if isinstance(in_hand, Upload) else None
    trying = upload if in_hand is not place.data else None
    choice = trying.choices[place.sample.kind] if trying else None
    sets = dict.fromkeys([*built_in_names(place.sample.kind), *[place.data] * (not place.shows_own)])
    own = {which: table for which in ("own", "earlier") if (table := getattr(place, which))}
    columns = visit.refused.get("columns")
    batch, rows = visit.experiment.runs[visit.selected].batch, place.sample.rows
    return render(
        "regions/data",
        place=place,
        sets={name: built_in(str(name)).title for name in sets},
        own_titles={which: table.title if isinstance(table, Upload) else "Your table" for which, table in own.items()},
        chosen=next((which for which, table in own.items() if is_same(table, in_hand)), in_hand),
        names=(trying or place.table).names,
        columns=columns if isinstance(columns, tuple) else ("", "") if trying else place.sample.names,
        upload=upload,
        is_trying=trying is not None,
        answers=choice.answers if isinstance(choice, Doubt) else {},
        problems=[problem for problem in visit.problems if problem.setting in ("data", "columns", *READING)],
        READING=READING,
        can_carry=can_carry,
        model=model(place),
        best=best_fit(place),
        penalty=penalty(place),
        field=partial(Field, visit),
        batch_size=min(batch, rows),
        batch_sizes={size: f"{size:,}" for size in sorted({*_BATCH_SIZES, batch}) if size < rows} | {rows: "all"},
        MOST_LIT=MOST_LIT,
    )
