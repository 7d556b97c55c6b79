"""Descent Lab from Python. What it returns can be saved, and shows itself in a notebook."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from descentlab.experiment import results
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.fitted import Fitted, fitted
from descentlab.experiment.settings.declarations import PER_RUN, SHARED
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.agreement import Agreement, agreement
from descentlab.experiment.storage.links import read_run
from descentlab.experiment.storage.sources import Source, is_source, set_up
from descentlab.hosts import python_hints
from descentlab.mathematics.methods.own_rules import OwnRule
from descentlab.numerals import counted
from descentlab.pictures import exports
from descentlab.pictures.exports import Subject
from descentlab.pictures.framing import frame_start
from descentlab.pictures.scene import DrawnView, Scene
from descentlab.problems import BadInput, quoted, suggestion
from descentlab.tasks.pausable import finish

if TYPE_CHECKING:
    from descentlab.hosts.panel.lab import Lab

_NOTEBOOK_WIDTH = 860
_Run: TypeAlias = Source | OwnRule | Mapping[str, Any]


class Origin(NamedTuple):
    """The files that an experiment was read from."""

    files: tuple[Path, ...] = ()
    record: Path | None = None  # the exported JSON file, if no setting was laid over it

    @classmethod
    def of(cls, source: object, settings: Mapping[str, Any], tune: bool = False) -> "Origin":
        opened = exports.files_among(source) if is_source(source) else ()
        earlier = source.origin.files if isinstance(source, _Picturable) else ()
        harmless = {*VIEWING, "function", "gradient"}  # a file holds no code, so that is always given again
        is_changed = tune or any(value is not None for name, value in settings.items() if name not in harmless)
        files = *earlier, *opened, *exports.files_among(settings.get("data"))
        return cls(files, opened[0] if opened and not is_changed else None)


class _Picturable:
    origin: Origin

    def _subject(self, looks: Mapping[str, Any]) -> Subject:
        raise NotImplementedError

    def _instead_of(self, name: str) -> str:
        """What to write in place of an attribute that it lacks."""
        raise NotImplementedError

    if not TYPE_CHECKING:  # which would then accept any attribute

        def __getattr__(self, name):
            if name.startswith("_") or name in dir(type(self)) or not vars(self):  # a probe, or a property that failed
                return object.__getattribute__(self, name)
            raise AttributeError(f"A {type(self).__name__} has no {quoted(name)}. {self._instead_of(name)}")

    def __getstate__(self) -> dict[str, Any]:
        """Without what has been cached on it."""
        return _fields(self)

    def save(self, path: str | PathLike[str], **looks: Any) -> Path:
        """Write a .png, .pdf, .svg, .gif, .html, .csv, .json or .py file, but never over one that this was read from.

        `looks` are viewing settings, such as `theme="dark"` or `view="maps"`, and `panels`, `caption` and `rows`.
        """
        subject = self._subject(looks)
        target = exports.destination(path, subject.experiment, self.origin.files)
        _warn(subject, exports.kind_of(target))
        return exports.save(subject, target)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        subject = self._subject({})
        _warn(subject, "png")
        words = subject.captions.description
        return exports.KINDS["png"].write(subject), {"width": _NOTEBOOK_WIDTH, "alt": words}


@dataclass(frozen=True, eq=False, repr=False)
class Result(results.Result, _Picturable):
    """One run: its `path`, `loss`, `steps`, `outcome`, `verdict`, `bounds` and `settings`."""

    viewing: Viewing
    origin: Origin

    @property
    def fit(self) -> Fitted | None:
        """On data, the coefficients in the data's own units."""
        return fitted(self)

    def __repr__(self) -> str:
        return _what_is_fitted(self.experiment) + super().__repr__()

    def _instead_of(self, name: str) -> str:
        return python_hints.for_result(name, dir(self))

    def _subject(self, looks: Mapping[str, Any]) -> Subject:
        """Without any runs that it was compared with."""
        alone = self.experiment.copy()
        alone.keep_runs([self.index])
        alone.runs[0].color = self.experiment.runs[self.index].color  # only one that was asked for
        return Subject.of(results.Comparison(alone, (replace(self, experiment=alone, index=0),)), self.viewing, looks)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(results.Comparison, _Picturable):
    """Runs on one surface, as a sequence of results. A label, a method's name or your own rule also picks one."""

    viewing: Viewing
    origin: Origin

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[Result]: ...

    def __getitem__(self, key: int | str | OwnRule) -> Result:  # type: ignore[override]
        if not (isinstance(key, str) or callable(key)):
            try:
                return cast(Result, self.results[key])
            except IndexError:
                raise IndexError(f"There is no run {key}: it has {counted(len(self), 'run')}, from 0.") from None
        found = self._called(key)
        if not found:
            hint = suggestion(_name_of(key), [each.name for each in self])
            raise BadInput("run", f"There is none called {quoted(key)}. {hint}")
        if len(found) > 1:
            choices = ", ".join(f"[{each.index}] is {each.name}" for each in found)
            raise BadInput("run", f"{len(found)} runs are {quoted(key)}. Pick one by its place: {choices}.")
        return found[0]

    def __contains__(self, key: object) -> bool:
        return bool(self._called(key)) if isinstance(key, str) or callable(key) else key in self.results

    def _called(self, key: object) -> list[Result]:
        """A run's own name comes before its method's, which several may share."""
        name = _name_of(key).casefold()
        by_method = [
            run for run in self if name in map(str.casefold, (run.recipe.method.name, run.recipe.method.label))
        ]
        return [run for run in self if run.name.casefold() == name] or by_method

    def __repr__(self) -> str:
        return _what_is_fitted(self.experiment) + "\n".join(map(results.Result.__repr__, self))

    def _instead_of(self, name: str) -> str:
        return python_hints.for_comparison(name, self[0], dir(self))

    def verify(self) -> Agreement:
        """Whether the JSON file that these runs were opened from holds the numbers that they have now."""
        return verified(self, self.origin)

    def _subject(self, looks: Mapping[str, Any]) -> Subject:
        return Subject.of(self, self.viewing, looks)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class View(DrawnView, _Picturable):
    """One of the page's views of some `runs`. Its numbers are in `findings`."""

    runs: Comparison
    origin: Origin

    def _subject(self, looks: Mapping[str, Any]) -> Subject:
        subject = self.runs._subject(looks)
        return subject if looks.keys() - {"panels", "caption"} else replace(subject, drafted=self)

    def _instead_of(self, name: str) -> str:
        return "Its numbers are in findings, and its results in runs."

    def __repr__(self) -> str:
        return f"<The {self.runs.viewing.view} view of {self.runs.link}>"


def run(source: Source | None = None, /, *, tune: bool = False, **settings: Any) -> Result:
    """One run, such as `run(surface="ellipse", method="momentum", eta=0.05)`.

    The loss is one of these:
        surface="rosenbrock"                      a built-in one
        formula="x^4 + y^2"                       text, which is differentiated exactly
        function=f, gradient=g, start=[1, 2, 3]   your own; each takes one point as an array
        data=frame, columns=["age", "price"]      a fit to a table: the features, then the target
        surface="neural-net", holdout=0.2         a network, on built-in rows or on your `data`

    The usual settings are `method` (a name such as "adam", or your own rule), `eta` (the learning rate), `beta`
    (momentum), `sigma` (noise), `batch`, `start`, `steps` and `seed`. One left out takes the value that the surface
    suggests. In a terminal, `descent-lab` lists the surfaces and methods, and `descent-lab run --help` every setting.

    `source` is an address copied from the page or an exported JSON file, and settings override it. `tune` searches for
    the best η and β first.
    """
    python_hints.check_one_value_each(settings)
    experiment, viewing = set_up(source, settings)
    if len(experiment.runs) > 1:
        raise BadInput("vs", "That is a comparison of several runs. Use descentlab.compare.")
    made = _descend(experiment, viewing, Origin.of(source, settings, tune), tune)
    python_hints.warn_of_unused(settings, made)
    return made[0]


def compare(*runs: _Run | Sequence[_Run], tune: bool = False, **settings: Any) -> Comparison:
    """Several runs on one surface, such as `compare("gd", {"method": "momentum", "beta": 0.75}, surface="ellipse")`.

    Each run is a method, a rule of your own, or that run's settings, which may include a `label` and a `start`. A link
    or an exported JSON file may stand in place of them all. The runs may also come as one list.
    """
    if len(runs) == 1 and isinstance(runs[0], list | tuple):
        runs = tuple(runs[0])
    if any(isinstance(each, _Picturable) for each in runs):
        mend = 'Give what each is to use, such as "adam" or {"method": "gd", "eta": 0.1}.'
        raise BadInput("runs", f"A comparison makes its own runs, so it takes no results. {mend}")
    python_hints.check_one_value_each(settings)
    source = cast(Source, runs[0]) if len(runs) == 1 and is_source(runs[0]) else None
    own_start = None
    for_all = dict(settings)
    for_each: list[Mapping[str, Any]] = []
    if runs and not source:
        for_each = [read_run(r) if isinstance(r, str) else r if isinstance(r, Mapping) else {"method": r} for r in runs]
        first, *rest = for_each
        common = {name: settings.pop(name) for name in list(settings) if name in PER_RUN}
        first = dict(first)
        if "function" in settings and "start" in first:  # which says how many variables it has
            settings.setdefault("start", first["start"])
        if any("start" not in each for each in rest) or "start" in settings:  # they must not take the first run's
            own_start = first.pop("start", None)
        settings |= {**common, **first, "vs": [{**common, **each} for each in rest]}
    experiment, viewing = set_up(source, settings)
    if own_start is not None:
        experiment.set_own_start(0, SHARED["start"].read(own_start))
    made = _descend(experiment, viewing, Origin.of(source, settings, tune), tune)
    python_hints.warn_of_unused(for_all, made)
    for given, result in zip(for_each, made, strict=False):
        python_hints.warn_of_unused(given, [result])
    return made


def view(name: str, source: Source | Result | Comparison | None = None, /, **settings: Any) -> View:
    """One of the page's views, such as `view("maps", surface="ellipse", method="momentum")`.

    `name` is "loss", "step", "maps", "noise", "scaling", "holds" or "table". `source` may be a result or a comparison.
    Besides the settings of `run` it takes the viewing ones, such as `at`.
    """
    if isinstance(name, _Picturable):
        raise BadInput("view", 'Its name comes first, as in view("loss", result).')
    runs = _descend(*set_up(_opened(source), settings | {"view": name}), Origin.of(source, settings))
    python_hints.warn_of_unused(settings, runs)
    return View(**_fields(runs._subject({}).drawn), runs=runs, origin=runs.origin)


def show(source: Source | Result | Comparison | None = None, /, **settings: Any) -> "Lab":
    """The whole page as a Panel component, opened on a result, a link, a JSON file or settings."""
    from descentlab.hosts.panel.lab import Lab  # which loads Panel

    experiment, viewing = set_up(_opened(source), settings)
    frame_start(experiment, Scene.aspect)
    return Lab(experiment, viewing, Origin(Origin.of(source, settings).files))


def verified(runs: results.Comparison, origin: Origin) -> Agreement:
    if not origin.record:
        raise BadInput("verify", "It needs an exported .json file, opened with no setting changed.")
    return agreement(runs, origin.record.read_bytes())


def _name_of(key: object) -> str:
    return str(getattr(key, "__name__", key)).strip()


def _what_is_fitted(experiment: Experiment) -> str:
    """A line that names the columns, which the caller may have left to be chosen. Empty without a table of theirs."""
    sample = experiment.loaded.sample
    if not (sample and experiment.loaded.shows_own):
        return ""
    said = sample.what_was_read.summary
    if sample.classes and not sample.labels:  # as with scikit-learn's classes 0, 1 and 2
        said += " The target is fitted as a quantity; to tell one class from the rest, set positive."
    return f"{said}\n"


def _warn(subject: Subject, kind: str) -> None:
    for caveat in exports.caveats(subject, kind):
        warnings.warn(caveat, stacklevel=3)


def _opened(source: Source | Result | Comparison | None) -> Source | Experiment | None:
    return source._subject({}).experiment if isinstance(source, _Picturable) else source


def _descend(experiment: Experiment, viewing: Viewing, origin: Origin, tune: bool = False) -> Comparison:
    if tune:
        finish(experiment.tune())
    plain = finish(results.results_of(experiment))
    made = tuple(Result(**_fields(each), viewing=viewing, origin=origin) for each in plain)
    return Comparison(experiment, made, viewing, origin)


def _fields(instance: Any) -> dict[str, Any]:
    return {each.name: getattr(instance, each.name) for each in fields(instance)}
