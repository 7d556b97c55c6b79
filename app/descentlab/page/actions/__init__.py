"""What a visitor can ask for."""

from descentlab.page.actions import data, experiment, exports, lessons, room
from descentlab.page.actions.registry import ACTIONS

__all__ = ["ACTIONS", "data", "experiment", "exports", "lessons", "room"]
