"""What a visitor can ask for."""

from descentlab.session.actions import data, experiment, exports, keys, lessons
from descentlab.session.actions.registry import ACTIONS

__all__ = ["ACTIONS", "data", "experiment", "exports", "keys", "lessons"]
