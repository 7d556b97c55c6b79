"""The parts of the page that only data surfaces have."""

from functools import partial

import numpy as np

from descentlab.experiment.catalogue import LoadedSurface, is_same
from descentlab.experiment.data import (
    LEFT_BEHIND,
    MOST_BYTES,
    TOO_MANY_BYTES,
    Doubt,
    Sample,
    Upload,
    built_in,
    built_in_names,
    with_rows_in_link,
)
from descentlab.experiment.data.cells import looks_numeric
from descentlab.experiment.fitted import best_fit, model, penalty
from descentlab.experiment.settings.declarations import READING
from descentlab.experiment.storage.links import write_link
from descentlab.numerals import numeral
from descentlab.pictures.rows import MOST_LIT
from descentlab.pictures.scene import Scene
from descentlab.session.actions.data import table_in_controls
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.fields import Field
from descentlab.session.parts.markup import render
from descentlab.session.session import Session
from descentlab.tasks.pausable import Task

_BATCH_SIZES = (1, 4, 16, 64)
_HOLDOUTS = (0.0, 0.2, 0.5)
_MOST_LISTED = 8  # parameters
_CAVEAT = "Your table's rows are not in it, so send the file as well"
_OFFER = ", or press “Copy link with rows” under the table's name"


def data_parts(session: Session) -> Parts:
    loaded = session.experiment.loaded
    with_rows, caveat = None, ""
    if not isinstance(loaded.data, str):
        with_rows = with_rows_in_link(session.experiment.stated(), loaded.sample)
        caveat = f"{_CAVEAT}{_OFFER * bool(with_rows)}."
    elif loaded.shows_own:
        caveat = "It holds the table's rows, as the link that you opened did."
    uploads = (each.ticket for each in (loaded.data, loaded.own) if isinstance(each, Upload))
    is_awaited = isinstance(refused := session.refused.get("data"), str) and refused == LEFT_BEHIND
    return {
        **prefixed("html", data=_controls(session, can_carry=bool(with_rows)) if loaded.sample else ""),
        "linkCaveat": caveat,
        "linkWithRows": write_link(with_rows | session.viewing.stated_in_link()) if with_rows else None,
        "awaitedTable": ("asked for" if "link" in session.refused else "missed") if is_awaited else None,
        "uploadTicket": next(uploads, None),
        "uploadLimit": {"bytes": MOST_BYTES, "refusal": TOO_MANY_BYTES},
    }


def coefficient_parts(scene: Scene) -> Task[Parts]:
    """The selected run's parameters at every step, for their table: a line's in the data's own units."""
    loaded = scene.experiment.loaded

    def convert() -> Task[bytes]:
        yield 0.0
        return loaded.in_data_units(scene.run.path.T).T.tobytes()

    converted = (yield from scene.cache.result("own units", scene.run, convert)) if _listed(loaded) else None
    return {"coefficients": converted}


def _listed(loaded: LoadedSurface) -> list[str]:
    """A network's weights mean nothing one by one."""
    is_listed = loaded.sample and loaded.sample.kind != "neural-net" and loaded.objective.dimension <= _MOST_LISTED
    return list(loaded.objective.variables) if is_listed else []


def _classes(sample: Sample) -> dict[str, str]:
    """The choices for `positive`, where there is one to make."""
    if not sample.classes or len(sample.classes.names) == 2:
        return {}
    is_quantity = sample.kind == "neural-net" and all(map(looks_numeric, sample.classes.names))
    return ({"": "its value"} if is_quantity else {}) | {name: name for name in sample.classes.names}


def _wants_scaling(loaded: LoadedSurface) -> bool:
    assert loaded.fit
    sample = loaded.fit.rows.training
    if sample.kind != "neural-net" or loaded.fit.settings.standardize:
        return False
    sizes = np.sqrt(np.mean(np.square([*sample.features, sample.v]), axis=1))
    return bool(((sizes > 10) | ((sizes > 0) & (sizes < 0.05))).any())


def _controls(session: Session, can_carry: bool) -> str:
    loaded, shown = session.experiment.loaded, table_in_controls(session)
    assert loaded.sample
    assert loaded.table
    assert loaded.fit
    upload = shown if isinstance(shown, Upload) else None
    trying = upload if shown is not loaded.data else None
    choice = trying.choices[loaded.sample.kind] if trying else None
    sets = dict.fromkeys([*built_in_names(loaded.sample.kind), *[loaded.data] * (not loaded.shows_own)])
    own = {which: table for which in ("own", "earlier") if (table := getattr(loaded, which))}
    tried, names = session.refused.get("columns"), (trying or loaded.table).names
    columns = tried if isinstance(tried, tuple) else ("", "") if trying else loaded.sample.names
    takes_more = loaded.sample.kind != "curve-fit" and all(columns)
    batch, rows = session.experiment.runs[session.selected].batch, loaded.fit.rows.training.rows
    shares = sorted({*_HOLDOUTS, loaded.fit.settings.holdout})
    return render(
        "regions/data",
        loaded=loaded,
        sets={name: built_in(str(name)).title for name in sets},
        own_titles={which: table.title if isinstance(table, Upload) else "Your table" for which, table in own.items()},
        chosen=next((which for which, table in own.items() if is_same(table, shown)), shown),
        names=names,
        columns=columns,
        unused=[name for name in names if name not in columns and takes_more],
        classes={} if trying else _classes(loaded.sample),
        parameters=_listed(loaded),
        wants_scaling=_wants_scaling(loaded),
        holdouts={share: f"{numeral(100 * share)}%" if share else "none" for share in shares},
        upload=upload,
        is_trying=trying is not None,
        answers=choice.answers if isinstance(choice, Doubt) else {},
        problems=[
            problem for problem in session.problems if problem.setting in ("data", "columns", "positive", *READING)
        ],
        READING=READING,
        can_carry=can_carry,
        model=model(loaded),
        best=best_fit(loaded),
        penalty=penalty(loaded),
        field=partial(Field, session),
        batch_size=min(batch, rows),
        batch_sizes={size: f"{size:,}" for size in sorted({*_BATCH_SIZES, batch}) if size < rows} | {rows: "all"},
        MOST_LIT=MOST_LIT,
    )
