"""The lab as a Panel component. The session holds the settings; the parameters show them and pass changes on."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import fields
from functools import partial
from typing import Any

import panel as pn
import param
from param.parameterized import Parameters, batch_call_watchers

from descentlab.api import Origin, Result
from descentlab.experiment import data
from descentlab.experiment.catalogue import shaping_settings, surface_names
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.run_names import short_names
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, PER_RUN, SHARED
from descentlab.experiment.settings.parameter_types import Choice, Real, Setting, Switch, Whole
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.hosts.panel.embedded import EmbeddedPage
from descentlab.hosts.panel.published import load_panel, with_picture
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.pictures.exports import files_among
from descentlab.problems import BadInput
from descentlab.session.actions.experiment import change
from descentlab.session.parts.fields import Field
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish

_ONLY_AT_OPENING = ("home", "at", "lesson", "part", "revealed")
_SETTINGS = {name: each for name, each in (SHARED | PER_RUN | VIEWING).items() if name not in _ONLY_AT_OPENING}
_IN_PARAM_PANE = ("method", "eta", "beta", "sigma")


class _Magnitude(param.Number):  # type: ignore[type-arg]
    """No one slider spans its useful values, so its widget has a box as well."""

    __slots__ = ()


pn.Param.mapping[_Magnitude] = pn.widgets.EditableFloatSlider


def _parameter(setting: Setting) -> Any:
    """One of param's own types, since those are what Panel chooses a widget by."""
    kind: Any = param.Boolean if isinstance(setting, Switch) else param.Parameter
    if isinstance(setting, Choice):
        kind = partial(param.Selector, objects=list(setting.options()))
    elif isinstance(setting, Real):
        kind = param.Integer if isinstance(setting, Whole) else _Magnitude if setting.logarithmic else param.Number
        kind = partial(kind, bounds=setting.bounds, softbounds=setting.softbounds)
    precedence = None if setting.name in _IN_PARAM_PANE else -1
    return kind(default=setting.default, label=setting.label, doc=setting.doc, precedence=precedence)


class _LabParameters(Parameters):
    """Param would assign one value at a time, but settings are checked together and make one change."""

    def update(self, arg: Any = (), /, **values: Any) -> Any:
        lab: Any = self.self
        values = dict(arg, **values)
        if changes := {name: value for name, value in values.items() if name != "result" or value is not lab.result}:
            lab._change(changes)
        with batch_call_watchers(lab), lab._without_waiting():
            restorer = super().update({name: lab._values[name] for name in values})
            lab._publish()
        return restorer


class Lab(pn.viewable.Viewer):
    """The whole page. Its parameters are the settings, with the selected run's for those that each run has."""

    result = param.Parameter(doc="The selected run, as descentlab.run returns it.", precedence=-1)
    _is_behind = False  # the runs are still being made, so the stored result is an older one

    def __init__(self, experiment: Experiment, viewing: Viewing, origin: Origin) -> None:
        super().__init__(name="Descent Lab")  # type: ignore[no-untyped-call]
        load_panel()
        experiment.most_steps = max(MOST_STEPS_ON_PAGE, experiment.steps)
        self._page = EmbeddedPage(experiment, self._follow_page)
        self.dispatcher, self._origin = self._page.dispatcher, origin
        self._session = session = self.dispatcher.session
        session.viewing, session.playhead = viewing, viewing.at
        session.match_tab_and_theory()
        session.record()
        self._shown_runs: object = None
        self._read_session(waits=any(run.method.is_own for run in experiment.runs))  # a faulty rule raises here
        self._publish()

    def __panel__(self) -> EmbeddedPage:
        return self._page

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        bundle = super()._repr_mimebundle_(include, exclude)  # type: ignore[no-untyped-call]
        return with_picture(bundle, self._session)

    def __getattribute__(self, name: str) -> Any:
        """A property would hide the class's own `param`. A long run is finished only for someone who reads it."""
        if name == "result" and self._is_behind:
            self._read_session(waits=True)
            self._publish()
        return _LabParameters(type(self), self=self) if name == "param" else super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(self, "_values") and not name.startswith("_") and self._is_a_change(name, value):
            self.param.update({name: value})
        else:
            super().__setattr__(name, value)

    def _is_a_change(self, name: str, value: Any) -> bool:
        """Not so where param stores what the session already has. A formula or table that was left is returned to."""
        if name not in self._values:
            return not hasattr(self, name)
        is_left = name in ("formula", "data") and name not in shaping_settings(self._session.experiment.surface)
        return value is not self._values[name] or (is_left and bool(value) and value is getattr(self, name))

    def _change(self, values: dict[str, Any]) -> None:
        """It is tried on a copy first, so that a bad value changes nothing."""
        if stray := values.keys() - _SETTINGS.keys():
            raise BadInput(stray.pop(), "It is not one of the lab's settings that can be changed.")
        given = {name: "None" if value is None else value for name, value in values.items()}
        if given.get("surface") == TYPED:
            given.setdefault("formula", self._values["formula"])
            del given["surface"]
        files = files_among(given.get("data"))
        if not isinstance(given.get("data", ""), str | data.Upload):
            given["data"] = data.read(given["data"], data.Reading())
        session, trial = self._session, Session(self._session.experiment.copy())
        place = {name: getattr(session.viewing, name) for name in ("lesson", "part", "student")}  # a task fixes things
        trial.viewing.param.update(run=session.selected + 1, **place)
        trial.change(given, is_typed=True)
        if trial.viewing.run > len(trial.experiment.runs):
            raise BadInput("run", f"There is no run {trial.viewing.run}. The last is {len(trial.experiment.runs)}.")
        for problem in trial.problems:
            raise problem
        if any(run.method.is_own for run in trial.experiment.runs):  # only running it shows whether it works
            finish(trial.experiment.descend())
        self._origin = Origin((*self._origin.files, *files))
        change(session, given, typed=True)
        session.record(f"parameters {sorted(given)}")  # a drag of someone's own slider is one Undo
        # A page that is on show finishes the runs bit by bit, and watchers hear of the result then.
        self._read_session(waits=not self._page.opening and bool(self.param.watchers.get("result")))

        async def show() -> None:
            self.dispatcher.update([{"do": "look", "cue": "end" if values.keys() - VIEWING.keys() else None}], {})

        if self._page.opening:  # it has been displayed
            pn.state.execute(show)

    async def _follow_page(self) -> None:
        def follow() -> None:
            self._read_session(waits=False)
            self._publish()

        pn.state.execute(follow, schedule=True)  # with the document's lock, since a watcher may change a plot

    @contextmanager
    def _without_waiting(self) -> Iterator[None]:
        """Param reads every parameter whenever it updates one."""
        is_behind, self._is_behind = self._is_behind, False
        try:
            yield
        finally:
            self._is_behind = is_behind

    def _read_session(self, waits: bool) -> None:
        session, index = self._session, self._session.selected
        holders = {name: session.viewing if name in VIEWING else session.holder_of(name) for name in _SETTINGS}
        values = {name: getattr(holder, name) for name, holder in holders.items()}
        values |= {name: Field(session, name).number for name in ("eta", "beta")}  # either may be an expression
        values["start"] = session.experiment.starts()[index]
        method, result, recipes = values["method"], super().__getattribute__("result"), session.experiment.recipes()
        runs = finish(session.runs_of(recipes) if waits or session.is_covered else session.runs_so_far())
        self._is_behind = not all(run.is_finished for run in runs)
        if not self._is_behind:
            run, shown = runs[index], (index, runs, self._origin)
            looks: dict[str, Any] = {"experiment": session.experiment.copy(), "viewing": deepcopy(session.viewing)}
            looks["name"] = short_names(recipes, run.objective.rows)[index]
            if shown == self._shown_runs:  # the same run, so watchers hear nothing, but it saves as it is now shown
                vars(result).update(looks)
            else:
                numbers = {each.name: getattr(run, each.name) for each in fields(run)}
                self._shown_runs, result = shown, Result(**numbers, **looks, index=index, origin=self._origin)
        self._values = values | {"method": method if method.is_own else method.name, "run": index + 1, "result": result}
        for name in ("eta", "beta", "sigma"):
            slider, number = Field(self._session, name).slider, self.param[name]
            if number.softbounds != (slider.low, slider.high):
                number.softbounds, bounds = (slider.low, slider.high), number.bounds
                number.bounds = None  # a widget rereads its range only when the hard bounds change
                number.bounds = bounds
            number.step = 10.0 ** math.floor(math.log10(slider.high / 200))
        for name, offered in ("surface", surface_names()), ("method", ()):  # a teacher's, a formula, one's own rule
            choice = self.param[name]
            if more := [each for each in dict.fromkeys([*offered, self._values[name]]) if each not in choice.objects]:
                choice.objects = [*choice.objects, *more]

    def _publish(self) -> None:
        """Watchers hear of all the new values at once."""
        with batch_call_watchers(self), self._without_waiting():
            news = {name: value for name, value in self._values.items() if [value] != [getattr(self, name)]}
            Parameters.update(self.param, news)


for _name, _setting in _SETTINGS.items():
    Lab.param.add_parameter(_name, _parameter(_setting))
