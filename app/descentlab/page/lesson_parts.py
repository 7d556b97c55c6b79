"""The lessons' menu, and the open lesson's text."""

from typing import Any

from descentlab.page.visit import Visit


def lesson_parts(visit: Visit) -> dict[str, Any]:
    return {"html:lessons": "", "html:lesson": ""}
