"""What a visitor can ask for. Importing these modules fills the registry."""

from descentlab.session.actions import data, experiment, exports, keys, lessons

__all__ = ["data", "experiment", "exports", "keys", "lessons"]
