"""What a visitor can ask for."""

from descentlab.page.actions import data, experiment, exports, lessons
from descentlab.page.actions.registry import ACTIONS

__all__ = ["ACTIONS", "data", "experiment", "exports", "lessons"]
