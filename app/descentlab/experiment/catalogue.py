"""From the settings of a surface to the surface itself."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.data import (
    DEFAULT_SETS,
    LEFT_BEHIND,
    Kind,
    Sample,
    Table,
    Upload,
    built_in,
    choose,
    from_link,
    is_carried,
)
from descentlab.experiment.fitting import Fit, FitSettings, fit_to
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.from_formula import TYPED, typed_surface
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.standardization import Standardization
from descentlab.mathematics.losses.textbook import spectrum, worst_case
from descentlab.mathematics.losses.window import Window
from descentlab.problems import BadInput

Source: TypeAlias = str | Table | Upload


class Entry(NamedTuple):
    title: str
    teaches: str
    settings: Mapping[str, Any]  # the settings that shape it, with the values it opens on; None: as declared


_ROWS = dict.fromkeys(("data", "columns", "standardize", "holdout"))
_FITS = {
    "line-fit": Entry("Line fit", "Least squares on real rows: the feature's units decide κ.", _ROWS),
    "logistic": Entry(
        "Logistic fit",
        "Two classes and a probability curve: convex, but not quadratic.",
        _ROWS | dict.fromkeys(("positive", "l2")),
    ),
    "curve-fit": Entry("Curve fit", "Type a model, and fit its parameters to rows.", _ROWS | {"model": None}),
    "neural-net": Entry(
        "Neural network",
        "A small network learns a curve, or the boundary between two classes.",
        _ROWS | dict.fromkeys(("positive", "hidden", "activation", "l2")),
    ),
}
_TEXTBOOK = {
    "spectrum": Entry(
        "Spectrum",
        "Many variables, each with its own curvature: fast and slow directions.",
        {"dim": 10, "kappa": 100.0, "L": 1.0},
    ),
    "worst-case": Entry(
        "Worst case",
        "Nesterov's chain, on which no gradient method can be fast.",
        {"dim": 101, "L": 4.0},
    ),
}


def catalogue() -> dict[str, Entry]:
    files = {name: Entry(preset.title, preset.teaches, preset.dials) for name, preset in presets().items()}
    return files | _TEXTBOOK | _FITS


def surface_names() -> list[str]:
    return [*presets(), *_TEXTBOOK, *_FITS]


def shaping_settings(name: str) -> Mapping[str, Any]:
    return {"formula": None} if name == TYPED else {} if name == OWN else catalogue()[name].settings


@dataclass(frozen=True, eq=False)
class LoadedSurface:
    """A surface and, for a fit, the data behind it."""

    objective: Objective
    data: Source = ""  # the setting's value, once a choice left open has been made
    table: Table | Upload | None = None
    sample: Sample | None = None
    fit: Fit | None = None
    own: Source = ""  # the visitor's latest table of their own, which outlasts any change of surface
    earlier: Source = ""  # the one before it, which may suit a fit that the latest does not
    equal_scales: bool = True
    window: Window | None = None  # where a file gives it
    chosen: Window | None = None  # given with a typed curve, whose `objective.home` cannot hold the heights

    @cached_property
    def plane(self) -> Plane:
        plane = Plane.of(self.objective, self.equal_scales)
        return replace(plane, window=self.window) if self.window else plane

    @property
    def home(self) -> Window:
        """The window that it opens in."""
        if self.chosen:
            return self.chosen
        home = self.objective.home
        return self.plane.window_on(home) if home and home != self.objective.scale else self.plane.window

    @property
    def units(self) -> Standardization | None:
        """Set where a point is the (w, b) of standardized features."""
        return self.fit.rows.scaling if self.fit and self.fit.is_linear else None

    @property
    def kappas(self) -> tuple[float, float] | None:
        return self.fit.kappas if self.fit else None

    @property
    def is_seeded(self) -> bool:
        """The seed picks its held-out rows or its start."""
        return self.fit is not None and self.fit.settings.seed is not None

    @property
    def choice(self) -> tuple[Kind, tuple[str, ...], str] | None:
        """What made the sample from the table."""
        return (self.sample.kind, self.sample.names, self.fit.settings.positive) if self.sample and self.fit else None

    @property
    def shows_own(self) -> bool:
        return not isinstance(self.data, str) or is_carried(self.data)

    def stated(self) -> dict[str, str]:
        """The table, as a link gives it: without a user's rows, unless they came in the page's own address."""
        if isinstance(self.data, str):
            return {"data": self.data} if self.sample else {}
        return {"data": LEFT_BEHIND} | self.data.reading.stated()

    def with_own(self, table: Source) -> "LoadedSurface":
        """With this as the latest table. The same file, read another way, replaces itself."""
        others = (each for each in (self.data if self.shows_own else "", self.own, self.earlier) if each)
        return replace(self, own=table, earlier=next((each for each in others if not is_same(each, table)), ""))

    def in_data_units(self, x: Array) -> Array:
        """The (w, b) that make the same predictions as the point `x`, from the features as the table has them."""
        with np.errstate(over="ignore", invalid="ignore"):  # a diverging run may end near the largest float
            return self.units.coefficients(x) if self.units else x


def is_same(one: Source, other: Source) -> bool:
    if isinstance(one, Upload) and isinstance(other, Upload):
        return (one.ticket, one.title) == (other.ticket, other.title)
    return one is other


def load_surface(settings: Mapping[str, Any], last: LoadedSurface | None = None) -> LoadedSurface:
    """With `data` empty, a fit takes the visitor's own table if that suits it, and otherwise its usual set."""
    loaded = _load(settings, last)
    if last:
        loaded = replace(loaded, own=last.own, earlier=last.earlier)
    return loaded.with_own(loaded.data) if loaded.shows_own and not (last and last.data is loaded.data) else loaded


def _load(settings: Mapping[str, Any], last: LoadedSurface | None) -> LoadedSurface:
    name = settings["surface"]
    if name == TYPED:
        return LoadedSurface(typed_surface(settings["formula"], len(settings.get("start", ())) == 2))
    if name == "spectrum":
        return LoadedSurface(spectrum(settings["dim"], settings["kappa"], settings["L"]))
    if name == "worst-case":
        return LoadedSurface(worst_case(settings["dim"], settings["L"]))
    if name not in _FITS:
        file = presets()[name]
        return LoadedSurface(file.objective({dial: settings[dial] for dial in file.dials}), window=file.window)
    for own in filter(None, (last.own, last.earlier) if last and not settings["data"] else ()):
        with suppress(BadInput):
            return _load({**settings, "data": own}, last)
    data, columns = settings["data"] or DEFAULT_SETS[name], settings["columns"]
    shape = FitSettings.of(settings)
    if isinstance(data, str) and not is_carried(data):
        return _built_in_fit(name, data.lower(), columns, shape)
    # Anything else is kept by its visitor alone, so it stays out of the shared cache.
    table = from_link(data) if isinstance(data, str) else data
    if isinstance(table, Upload):
        sample = table.sample(name, columns, shape.positive)
    elif last and last.sample and last.table is table and last.choice == (name, columns, shape.positive):
        sample = last.sample
    else:
        sample = choose(table, name, columns, shape.positive)
    return _fit(data, table, sample, shape)


@lru_cache(maxsize=32)
def _built_in_fit(kind: Kind, name: str, columns: str | tuple[str | int, ...], shape: FitSettings) -> LoadedSurface:
    table = built_in(name)
    return _fit(name, table, choose(table, kind, columns, shape.positive), shape)


def _fit(data: Source, table: Table | Upload, sample: Sample, shape: FitSettings) -> LoadedSurface:
    fit = fit_to(sample, shape, _FITS[sample.kind].title)
    return LoadedSurface(fit.objective, data, table, sample, fit, equal_scales=fit.equal_scales)
