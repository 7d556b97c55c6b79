"""What the keys ask for. Each is a move from the present value, so that quick presses add up."""

from collections.abc import Sequence
from typing import Any

from descentlab.experiment.catalogue import catalogue
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.mathematics.methods.rules import METHODS
from descentlab.numerals import rounded
from descentlab.session.actions.registry import action
from descentlab.session.parts.fields import Field
from descentlab.session.session import Session

_ETA_STOPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # in every decade


@action
def cycle(session: Session, name: str, by: int = 1, among: Sequence[Any] = ()) -> None:
    """The next surface, method or run, or the next of `among` for a viewing setting."""
    experiment = session.experiment
    current: Any
    if name == "surface":
        current, among = experiment.surface, list(catalogue())
    elif name == "method":
        current, among = experiment.runs[session.selected].method.name, list(METHODS)
    elif name == "run":
        current, among = session.selected + 1, range(1, len(experiment.runs) + 1)
    else:
        current, among = getattr(session.viewing, name), [VIEWING[name].read(each) for each in among]
    place = among.index(current) + by if current in among else min(by, 0)
    session.change({name: among[place % len(among)]})


@action
def nudge_eta(session: Session, by: int) -> None:
    """To the next round value or landmark along the slider, so that going back retraces the same values."""
    eta = Field(session, "eta")
    if eta.ignored:
        return
    slider, now = eta.slider, eta.number
    rounds = (rounded(stop * 10.0**power) for power in range(-20, 20) for stop in _ETA_STOPS)
    stops: dict[float, float | str] = {value: value for value in rounds if slider.low <= value <= slider.high}
    stops |= {mark.value: mark.exact for mark in slider.landmarks}
    if ahead := [value for value in stops if by * (value - now) > 1e-9 * now]:
        session.change({"eta": stops[min(ahead, key=lambda value: by * value)]})
