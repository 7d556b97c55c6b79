"""The parts of the page that only data surfaces have."""

from dataclasses import replace
from functools import partial
from typing import Any

from descentlab.experiment.data import MOST_BYTES, TOO_MANY_BYTES, Upload, built_in, built_in_names
from descentlab.experiment.fitted import best_fit, model
from descentlab.mathematics.arrays import Work
from descentlab.mathematics.run import Run
from descentlab.page.fields import Field
from descentlab.page.markup import render
from descentlab.page.visit import Visit
from descentlab.pictures.fit import MOST_LIT
from descentlab.pictures.scene import Scene

_BATCH_SIZES = (1, 4, 16, 64)
_CAVEAT = "Your table's rows are not in it, so send the file as well."


def data_parts(visit: Visit) -> dict[str, Any]:
    place = visit.experiment.place
    is_left_behind = not isinstance(place.data, str)
    return {
        "html:data": _controls(visit) if place.sample else "",
        "linkCaveat": _CAVEAT if is_left_behind else "",
        "uploadTicket": place.own.ticket if isinstance(place.own, Upload) else None,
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


def _controls(visit: Visit) -> str:
    place = visit.experiment.place
    assert place.sample
    assert place.table
    # A table whose columns were refused stays in the menus, or there would be no way to pick better ones.
    refused = visit.refused.get("data")
    trying = refused if isinstance(refused, Upload) else None
    own = trying or place.own
    sets = dict.fromkeys([*built_in_names(place.sample.kind), *[place.data] * (not place.shows_own)])
    names = (trying or place.table).names
    columns = visit.refused.get("columns")
    batch, rows = visit.experiment.runs[visit.selected].batch, place.sample.rows
    return render(
        "regions/data",
        place=place,
        sets={name: built_in(str(name)).title for name in sets},
        chosen_set="" if trying or place.shows_own else place.data,
        own_title=own.title if isinstance(own, Upload) else own and "Your table",
        names=names,
        columns=columns if isinstance(columns, tuple) else ("", "") if trying else place.sample.names,
        is_trying=trying is not None,
        model=model(place),
        best=best_fit(place),
        field=partial(Field, visit),
        batch_size=min(batch, rows),
        batch_sizes={size: f"{size:,}" for size in sorted({*_BATCH_SIZES, batch}) if size < rows} | {rows: "all"},
        MOST_LIT=MOST_LIT,
    )
