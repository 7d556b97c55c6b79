"""Advice is true when it is followed to the letter: its change is made, and its number of steps is typed."""

import re
from itertools import product

from sessions import opened

from descentlab.experiment.verdicts.advice import advise
from descentlab.mathematics.running.single import descend
from descentlab.tasks.pausable import finish


def run_of(session):
    experiment = session.experiment
    return finish(descend(experiment.objective, experiment.recipe(0), experiment.starts()[0]))


def test_a_promised_minimum_is_reached_in_exactly_the_steps_named():
    typed = set()
    for surface, eta, schedule in product(("parabola", "double-well", "ellipse"), (0.01, 3), ("constant", "cosine")):
        link = f"?surface={surface}&eta={eta}&schedule={schedule}&stop=gap&steps=100"
        for advice in finish(advise(run_of(opened(link)))):
            if "a minimum" not in advice.sentence:
                continue
            session = opened(link)
            session.change(dict(advice.settings))
            # A cosine schedule spans the budget, so there fewer steps would make another run.
            if steps := re.search(r"minimum in ([\d,]+) step", advice.sentence):
                session.change({"steps": steps[1]})
            assert not session.problems
            assert run_of(session).outcome == "minimum", (link, advice.sentence)
            typed.add((advice.settings.get("schedule", schedule), bool(steps)))
    assert typed >= {("constant", True), ("cosine", False)}
