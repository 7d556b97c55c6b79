"""The parts that need no run: the controls, the link and the page's looks."""

from functools import partial

import numpy as np

from descentlab.experiment.catalogue import catalogue, shaping_settings
from descentlab.experiment.run_names import full_name
from descentlab.experiment.settings.declarations import MOST_RUNS, PER_RUN, SHARED
from descentlab.experiment.settings.packed_points import TOO_LONG
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.methods.rules import METHODS
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.data import data_parts
from descentlab.session.parts.fields import Field
from descentlab.session.parts.glossary import own_letters
from descentlab.session.parts.lessons import lesson_parts
from descentlab.session.parts.markup import render
from descentlab.session.session import PLAIN_VIEWS, Session

_STEADY_REGIONS = (
    *("surface", "method", "sliders", "more", "runs"),
    *("theory", "tabs", "corner", "exports", "presenting", "keys"),
)


def control_parts(session: Session) -> Parts:
    """What can be shown before anything is computed."""
    experiment, viewing = session.experiment, session.viewing

    def regions(*names: str) -> Parts:
        context = {
            "session": session,
            "experiment": experiment,
            "viewing": viewing,
            "objective": experiment.objective,
            "home": session.home,
            "method": experiment.runs[session.selected].method,
            "recipes": experiment.recipes(),
            "field": partial(Field, session),
            "catalogue": catalogue(),
            "shaping": shaping_settings(experiment.surface),
            "full_name": full_name,
            "METHODS": METHODS,
            "MOST_RUNS": MOST_RUNS,
            "PLAIN_VIEWS": PLAIN_VIEWS,
        }
        return prefixed("html", **{name: render(f"regions/{name}", **context) for name in names})

    # Moving the start is the commonest request, and most regions do not show it.
    all_but_the_start = (
        [getattr(experiment, name) for name in SHARED if name not in ("start", "data")],
        [getattr(run, name) for run in experiment.runs for name in PER_RUN],
        [recipe.origin for recipe in experiment.recipes()],
        experiment.objective,
        viewing.stated(),
        session.problems,
        session.drafts.all(),
    )
    looks = {name: getattr(viewing, name) for name in ("theme", "present", "wide", "relief", "hide", "view", "theory")}
    if is_curve := experiment.objective.dimension == 1:
        looks["relief"] = False
    looks |= {"curve": is_curve, "sliced": experiment.objective.dimension > 2}
    short_labels = [run.label for run in experiment.runs if run.label and len(run.label) <= 2]  # a run called L
    looks["letters"] = " ".join([*own_letters(experiment.objective), *short_labels])
    return {
        **session.cache.value("regions", all_but_the_start, partial(regions, *_STEADY_REGIONS)),
        **regions("start", "problems"),
        **data_parts(session),
        **lesson_parts(session),
        **_link_parts(session),
        "stepInLink": session.step_in_link,
        "history": {"undo": bool(session.history.done), "redo": bool(session.history.undone)},
        "looks": looks | {"accent": f"run{experiment.look_of(session.selected)}"},
        "start": place_of_start(session),
    }


def _link_parts(session: Session) -> Parts:
    link = session.link
    if session.experiment.surface == OWN:
        return {"link": link, "linkCaveat": "Your function is not in it, so it opens only in Python, beside that."}
    if f"start={TOO_LONG}" in link:
        return {"link": link, "linkCaveat": "The start has too many numbers for it, so send a JSON export."}
    return {"link": link}


def place_of_start(session: Session) -> list[float]:
    place = session.plane.places_of(np.array(session.experiment.starts()[session.selected]))
    return [float(each) for each in np.nan_to_num(place)]
