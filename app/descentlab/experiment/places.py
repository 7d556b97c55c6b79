"""From the settings that say where, to a surface."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from descentlab.experiment.data import DEFAULT_SETS, Kind, Sample, Table, choose, from_link
from descentlab.mathematics.fits import LineFit, Logistic, Standardization, frame
from descentlab.mathematics.presets import TYPED, presets, typed_surface, with_exact_facts
from descentlab.mathematics.surface import Facts, Surface
from descentlab.mathematics.window import Window


class Entry(NamedTuple):
    title: str
    teaches: str
    settings: Mapping[str, Any]  # the settings that shape it, with the values it opens on; None: as declared


_FITS = {
    "line-fit": Entry(
        "Line fit",
        "Least squares on real rows: the feature's units decide κ.",
        {"data": DEFAULT_SETS["line-fit"], "columns": None, "standardize": None},
    ),
    "logistic": Entry(
        "Logistic fit",
        "Two classes and a probability curve: strongly convex, but not quadratic.",
        {"data": DEFAULT_SETS["logistic"], "columns": None, "standardize": None, "l2": None},
    ),
}


def catalogue() -> dict[str, Entry]:
    return {name: Entry(preset.title, preset.teaches, preset.dials) for name, preset in presets().items()} | _FITS


def surface_names() -> list[str]:
    return [*presets(), *_FITS]


def shaping_settings(name: str) -> Mapping[str, Any]:
    return {"formula": None} if name == TYPED else _FITS[name].settings if name in _FITS else presets()[name].dials


@dataclass(frozen=True, eq=False)
class Place:
    """A surface and, for a fit, the data behind it."""

    surface: Surface
    table: Table | None = None
    sample: Sample | None = None
    units: Standardization | None = None  # set when the feature is standardized


def make_place(where: Mapping[str, Any], last: Place | None = None) -> Place:
    name = where["surface"]
    if name == TYPED:
        return Place(typed_surface(where["formula"]))
    if name not in _FITS:
        return Place(presets()[name].surface({dial: where[dial] for dial in presets()[name].dials}))
    data, columns, shape = where["data"], where["columns"], (where["standardize"], where.get("l2", 0.0))
    if isinstance(data, str):
        return _named_fit(name, data, columns, *shape)
    # An upload is kept by its visitor alone, so it stays out of the shared cache.
    if last and last.sample and last.table is data and (last.sample.kind, last.sample.names) == (name, columns):
        sample = last.sample
    else:
        sample = choose(data, name, columns)
    return _fit(where["data"], sample, *shape)


@lru_cache(maxsize=32)
def _named_fit(kind: Kind, data: str, columns: str | tuple[str | int, ...], standardize: bool, l2: float) -> Place:
    table = from_link(data)
    return _fit(table, choose(table, kind, columns), standardize, l2)


def _fit(table: Table, sample: Sample, standardize: bool, l2: float) -> Place:
    units = Standardization.of(sample.u) if standardize else None
    u = units.apply(sample.u) if units else sample.u
    fit = LineFit(u, sample.v) if sample.kind == "line-fit" else Logistic(u, sample.v, l2)
    view = frame(fit)
    named = sample.kind, _FITS[sample.kind].title, fit, fit.tex, Window(*view.window), view.start
    floor = with_exact_facts(Surface(*named)).floor if not fit.mu else None
    surface = Surface(
        *named,
        facts=Facts(fit.L, fit.pl, convex=True, strongly_convex=fit.mu > 0, f_star=fit.f_star),
        minima=() if floor or fit.minimum is None else ((float(fit.minimum[0]), float(fit.minimum[1])),),
        floor=floor,
        equal_scales=view.equal_scales,
        axes=("w", "b"),
        suggestions={"all": {"steps": 1000}},
    )
    return Place(surface, table, sample, units)
