"""The parts of the page that only data surfaces have."""

from typing import Any

from descentlab.page.visit import Visit


def data_parts(visit: Visit) -> dict[str, Any]:
    return {"html:data": "", "linkCaveat": ""}
