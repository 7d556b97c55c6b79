"""The page inside a notebook."""

import panel as pn

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE
from descentlab.experiment.settings.viewing import Viewing
from descentlab.hosts.panel.lab import EmbeddedLab, Lab
from descentlab.session.session import Session


def lab_in_notebook(experiment: Experiment, viewing: Viewing) -> Lab:
    pn.extension(inline=True)  # inline, so that it works with no network
    experiment.most_steps = max(MOST_STEPS_ON_PAGE, experiment.steps)
    session = Session(experiment)
    session.viewing = viewing
    session.cue = session.playhead = viewing.at
    return EmbeddedLab(session)
