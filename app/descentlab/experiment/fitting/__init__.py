"""From a sample of rows and the settings of a fit to its loss: one file for each kind of model."""

from dataclasses import replace

from descentlab.experiment.data import Sample
from descentlab.experiment.fitting.curve import curve_fit
from descentlab.experiment.fitting.fit import Fit, FitSettings, Rows
from descentlab.experiment.fitting.linear import linear_fit
from descentlab.experiment.fitting.network import network_fit

__all__ = ["Fit", "FitSettings", "fit_to"]
_BUILDERS = {"line-fit": linear_fit, "logistic": linear_fit, "curve-fit": curve_fit, "neural-net": network_fit}


def fit_to(sample: Sample, settings: FitSettings, title: str) -> Fit:
    fit = _BUILDERS[sample.kind](Rows.of(sample, settings), settings)
    return replace(fit, objective=replace(fit.objective, title=title))
