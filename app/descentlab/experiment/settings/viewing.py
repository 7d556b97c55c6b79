"""How an experiment is being looked at. These settings travel in the link too, but never change a run."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from descentlab.experiment.settings.declarations import MOST_RUNS, MOST_STEPS, Holder, declared
from descentlab.experiment.settings.parameter_types import Choice, Label, Setting, Switch, Whole
from descentlab.problems import BadInput, collecting, quoted, suggestion

_CONTROLS = ("surface", "method", "eta", "beta", "sigma", "start", "more", "runs")
_INSIGHT = ("tabs", "charts", "verdict", "notes", "results")
_PARTS = ("frame", *_CONTROLS, *_INSIGHT, "playback", "readout", "corner", "keys")
_GROUPS = {"controls": _CONTROLS, "insight": _INSIGHT}
HIDEABLE = {"all": _PARTS} | _GROUPS | {part: (part,) for part in _PARTS}


class Hidden(Setting):
    """Parts of the page, or groups of them. A minus keeps one, as in `controls,-eta`.

    The value names every hidden part and every wholly hidden group, with spaces between, as CSS matches words.
    """

    accepts = f"any of {', '.join(HIDEABLE)}"

    def read(self, given: Any) -> str:
        listed = isinstance(given, Collection) and not isinstance(given, str)
        text = ",".join(map(str, given)) if listed else str(given)
        hidden: set[str] = set()
        kept: set[str] = set()
        for word in re.findall(r"[^\s,;+]+", text.lower()):
            name = word.lstrip("-−")
            if name not in HIDEABLE:
                raise self.refuse(f"The page has no part called {quoted(word)}. {suggestion(name, HIDEABLE)}")
            (hidden if name == word else kept).update(HIDEABLE[name])
        if kept and not hidden:
            raise self.refuse(f"{quoted(text)} only keeps parts. Name what to hide as well, as in controls,-eta.")
        return " ".join(name for name, parts in HIDEABLE.items() if (hidden - kept).issuperset(parts))

    def write(self, value: Any) -> str:
        names = value.split()
        return ",".join(name for name in names if not any({*HIDEABLE[name]} < {*HIDEABLE[group]} for group in names))


class Student(Label):
    longest = 100  # room for an e-mail address


def _one_of(*names: str, label: str, doc: str) -> Choice:
    return Choice(names[0], label, doc, lambda: names)


class Viewing(Holder):
    view = _one_of("loss", "step", "maps", "noise", "scaling", "holds", "table", label="View", doc="The open tab.")
    theory = Switch(True, "Theory", "Show bounds, properties, the certificate and the theory tabs.")
    run = Whole(1, "Run", "The selected run, counting from 1.", (1, MOST_RUNS))
    at = Whole(0, "Step", "The step at which the playhead opens.", (0, MOST_STEPS))
    axis = _one_of(
        "steps", "evaluations", "epochs", label="Across", doc="What the loss chart counts on its horizontal axis."
    )
    quantity = _one_of(
        *("gap", "step-size", "coordinates", "best", "directions", "sharpness", "distance", "gradient", "certificate"),
        label="Show",
        doc="What the loss chart measures; gap is the loss. The last three need theory.",
    )
    scale = _one_of(
        "auto",
        "linear",
        "semi-log",
        "log-log",
        label="Axes",
        doc="The loss chart's axes; auto is linear without theory.",
    )
    bounds = _one_of(
        "sharpest", "all", label="Bounds", doc="Which bounds are drawn. Python and the command line draw all."
    )
    stop_marks = Switch(False, "Stops", "Mark where each stopping rule would end the selected run.")
    map = _one_of("settings", "starts", label="Map of", doc="What varies across a map.")
    seeds = Whole(200, "Seeds", "How many noisy runs the Noise view makes.", (2, 1000))
    wide = Switch(False, "Enlarge", "Enlarge the open tab, and shrink the landscape.")
    relief = Switch(False, "3D", "Show the surface in three dimensions.")
    theme = _one_of("light", "dark", label="Theme", doc="The page's colours.")
    present = Switch(False, "Present", "Large type and thick lines, with the controls out of the way.")
    hide = Hidden("", "Hide", "Parts of the page to leave out, separated by commas. A minus before one keeps it.")
    lesson = Setting("", "Lesson", "The open lesson.")
    part = Whole(1, "Part", "The lesson's open step, counting from 1.", (1, 100))
    revealed = Switch(False, "Revealed", "The answer to that step's question is on show.")
    student = Student("", "Student", "Whose answer to a task this is: a name or number, which picks their variant.")

    def selected_among(self, runs: int) -> int:
        """The selected run's index. A link may name a run past the last."""
        return int(min(self.run, runs)) - 1

    def stated_in_link(self) -> dict[str, str]:
        """Theory is always stated, since the page and Python differ on its default."""
        return self.stated() | {"theory": VIEWING["theory"].write(self.theory)}

    @property
    def chart_scale(self) -> str:
        if (self.view, self.quantity) == ("loss", "coordinates"):  # which have either sign
            return "linear"
        return str(self.scale) if self.scale != "auto" else "semi-log" if self.theory else "linear"

    def shows(self, part: str) -> bool:
        return part not in self.hide.split()

    @property
    def withholds_the_ending(self) -> bool:
        """Nothing tells how the runs end, and they can be played to find out."""
        return not self.shows("insight") and self.shows("playback")

    def take(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], list[BadInput]]:
        """Apply the viewing settings in `given`. Returns the other settings, and what was refused."""
        problems: list[BadInput] = []
        for name in (name for name in given if name in VIEWING):
            with collecting(problems):
                setattr(self, name, given[name])
        return {name: value for name, value in given.items() if name not in VIEWING}, problems

    def stated(self) -> dict[str, str]:
        """What differs from the plain page. The playhead is left out: `at` is only where it opened."""
        changed = (name for name, setting in VIEWING.items() if getattr(self, name) != setting.default)
        return {name: VIEWING[name].write(getattr(self, name)) for name in changed if name != "at"}


VIEWING = declared(Viewing)
