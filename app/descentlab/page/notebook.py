"""The page inside a notebook."""

import panel as pn

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import MOST_STEPS_ON_PAGE
from descentlab.experiment.viewing import Viewing
from descentlab.page.lab import EmbeddedLab, Lab
from descentlab.page.visit import Visit


def lab_in_notebook(experiment: Experiment, viewing: Viewing) -> Lab:
    pn.extension(inline=True)  # inline, so that it works with no network
    experiment.most_steps = max(MOST_STEPS_ON_PAGE, experiment.steps)
    visit = Visit(experiment)
    visit.viewing = viewing
    visit.cue = visit.playhead = viewing.at
    return EmbeddedLab(visit)
