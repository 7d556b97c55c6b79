"""The command that makes an export, for a host that cannot make it itself."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment.course.folder import VARIABLE
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.data import LEFT_BEHIND
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.experiment.storage.links import write_link
from descentlab.locations import SURFACES
from descentlab.pictures.exports.looks import LOOKS, read_looks


def export_command(experiment: Experiment, looks: Mapping[str, Any], name: str) -> tuple[str, str]:
    """With advice on it. No shell expands a character of a link, or of the file's name, inside double quotes."""
    values = read_looks(looks)
    in_link = {name: LOOKS[name].write(value) for name, value in values.items() if name in VIEWING}
    words = [f'descent-lab export "{write_link(experiment.stated() | in_link)}"']
    for option, value in values.items():
        if option not in VIEWING and value != LOOKS[option].default:
            words.append(f"--{option}={LOOKS[option].write(value)}")
    advice = "This file needs matplotlib, which does not run in a browser. Where Descent Lab is installed, run this."
    if experiment.stated().get("data") == LEFT_BEHIND:
        words.append("--data YOUR-TABLE")
        advice += " Put your table's file in place of YOUR-TABLE."
    if experiment.surface in presets() and not (SURFACES / f"{experiment.surface}.toml").exists():
        advice += f" The surface is your course's, so {VARIABLE} must name the course's folder."
    return " ".join([*words, f'--output "{name}"']), advice
