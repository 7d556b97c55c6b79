"""Settings stored in an earlier format, rewritten so that they give the runs they always gave."""

from typing import Any


def from_format_1(given: dict[str, Any]) -> dict[str, Any]:
    """Format 1 gave logistic a penalty unless told otherwise."""
    if str(given.get("surface", "")).strip().lower() == "logistic" and "l2" not in given:
        given = given | {"l2": "0.01"}
    return given
