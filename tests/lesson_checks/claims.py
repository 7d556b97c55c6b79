"""Holding a lesson's words to account: a check quotes the text, and runs the settings to confirm it."""

import re
from functools import cached_property

import numpy as np

from descentlab.experiment.course.lessons import lessons
from descentlab.pictures.views import draft
from descentlab.session.actions.lessons import open_lesson
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish

CHECKS = {}
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_POWER = "10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_NUMBER = rf"(?:{_POWER}|−?[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?(?:·{_POWER})?)"
_NUMBER_WORDS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|half|halves|twice|doubles|quarter"
    "|(?:hundred|thousand|million)(?:s|fold)?"
)
_NOTATION = r"(?<![0-9.])[12]/(?:L|√?k|η)\b"  # names of landmarks and rates
_SETTINGS = {"η": "eta", "β": "beta", "σ": "sigma"}
_FACTS = {"L": "L", "μ": "mu", "κ": "kappa"}


def checks(name, part):
    def register(check):
        assert CHECKS.setdefault((name, part), check) is check
        return check

    return register


def number(text):
    """Its value, and half a unit in its last printed place."""
    plain = re.sub("(?:^|·)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", lambda power: "e" if power.start() else "1e", text)
    plain = plain.translate(_RAISED).replace(",", "").replace("−", "-")
    digits, _, power = plain.partition("e")
    return float(plain), 0.5 * 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))


class Shown:
    """What the page shows at a revealed step, after any changes made as a visitor would make them."""

    def __init__(self, name, part, changes=()):
        self.name, self.part, self.changes, self.session = name, part, changes, Session()
        open_lesson(self.session, name, part, revealed=True)
        assert not self.session.problems
        for change in changes:
            self.session.change(change)
            assert not self.session.problems
        self.scene = finish(self.session.scene())
        self.runs, self.run, self.facts = self.scene.runs, self.scene.run, self.scene.objective.facts
        self.counts = [run.steps for run in self.runs]

    def after(self, **change):
        return Shown(self.name, self.part, (*self.changes, change))

    def at_part(self, part):
        return Shown(self.name, part)

    def at_step(self, k):
        shown = Shown(self.name, self.part, self.changes)
        shown.session.cue = k
        shown.scene = finish(shown.session.scene())
        return shown

    @cached_property
    def findings(self):
        return finish(draft(self.scene)).findings


class Claims(Shown):
    """The step's text, with a record of which characters a check has vouched for."""

    def __init__(self, name, part, step=None):
        super().__init__(name, part)
        step = step or lessons()[name].step[part - 1]
        ask, *told = (" ".join(text.split()) for text in (step.ask, step.notice, step.try_))
        self.text, self._told_from = "\n".join([ask, *told]), len(ask) + 1
        self._checked = np.zeros(len(self.text), bool)

    def says(self, phrase, *evidence):
        """Each # is a number that the next piece of evidence must round to. Any evidence left over must be true."""
        printed = self._quote(phrase)
        assert len(evidence) >= max(len(printed), 1), f"No evidence for “{phrase}”"
        for (value, margin), found in zip(printed, evidence, strict=False):
            assert not isinstance(found, bool | np.bool_)
            assert abs(found - value) <= margin * (1 + 1e-9), f"“{phrase}” has {value}, but it is {found}"
        for index, truth in enumerate(evidence[len(printed) :]):
            assert truth is True or truth is np.True_, f"“{phrase}”: condition {index + 1} is {truth!r}"

    def given(self, phrase):
        """The numbers that the reader is told to enter, for the check to enter too."""
        values = [value for value, _ in self._quote(phrase, only_numbers=True)]
        return values if len(values) > 1 else values[0]

    def _quote(self, phrase, only_numbers=False):
        found = re.search(f"({_NUMBER})".join(map(re.escape, phrase.split("#"))), self.text)
        assert found, f"The text does not say “{phrase}”"
        spans = [found.span(group + 1) for group in range(len(found.groups()))]
        for start, end in spans if only_numbers else [found.span()]:
            self._checked[start:end] = True
        return [number(text) for text in found.groups()]

    def unchecked(self):
        """Every number that nothing vouches for, and every sentence of the answer that no check has quoted from."""
        vouched = self._checked.copy()
        for found in [*re.finditer(_NOTATION, self.text), *self._true_settings()]:
            vouched[slice(*found.span())] = True
        numbers = re.finditer(rf"{_NUMBER}|½|\b(?:{_NUMBER_WORDS})\b", self.text, re.IGNORECASE)
        sentences = re.compile(r"\S.*?(?:[.?!](?= )|$)", re.MULTILINE).finditer(self.text, self._told_from)
        return [
            *(
                self.text[max(0, each.start() - 20) : each.end()]
                for each in numbers
                if not vouched[slice(*each.span())].all()
            ),
            *(each[0] for each in sentences if not self._checked[slice(*each.span())].any()),
        ]

    def _true_settings(self):
        """`η = 0.2` and the like, where the step does set exactly that."""
        for found in re.finditer(rf"(?<![√/\w])([ηβσLμκ]) = ({_NUMBER})(?!/)", self.text):
            letter, value = found[1], number(found[2])[0]
            actual = [getattr(run.recipe, _SETTINGS[letter]) for run in self.runs] if letter in _SETTINGS else []
            if any(
                np.isclose(each, value, rtol=1e-9, atol=0) for each in actual or [getattr(self.facts, _FACTS[letter])]
            ):
                yield found
        if self.run.recipe.stop == "gap" and self.run.recipe.tol == 1e-6:
            yield from re.finditer("millionfold", self.text)
