"""The settings that say how an export looks."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment.settings.declarations import Holder, declared
from descentlab.experiment.settings.parameter_types import Choice, Real, Switch
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.pictures.surface_3d import SPIN, TILT, TILTS
from descentlab.problems import BadInput, quoted, suggestion


class Layout(Holder):
    panels = Choice("all", "Panels", "Which pictures a figure holds.", lambda: ("all", "landscape", "charts"))
    caption = Switch(True, "Caption", "Give a figure its title and the verdict.")
    rows = Switch(False, "Rows", "Put the rows of your own table into the link that a picture or replay carries.")
    spin = Real(SPIN, "Spin", "In 3D, the turn about the upright axis, in degrees.", (-360, 360))
    tilt = Real(TILT, "Tilt", "In 3D, the height of the eye above the horizon, in degrees.", TILTS)


_ANY_SIZE = "For print, save a .pdf or .svg, which is sharp at any size."
_OF_THE_PAGE_ALONE = ("wide", "present", "hide", "lesson", "part", "revealed")
LOOKS = {name: setting for name, setting in VIEWING.items() if name not in _OF_THE_PAGE_ALONE} | declared(Layout)


def read_looks(looks: Mapping[str, Any]) -> dict[str, Any]:
    for name in looks.keys() - LOOKS.keys():
        hint = _ANY_SIZE if name in ("dpi", "figsize", "size", "width", "height") else suggestion(name, LOOKS)
        raise BadInput(quoted(name), f"It is not one of the ways an export can look. {hint}")
    return {name: LOOKS[name].read(value) for name, value in looks.items() if value is not None}
