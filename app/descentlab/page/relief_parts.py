"""What the browser needs for the 3D view."""

from typing import Any

from descentlab.mathematics.arrays import Work
from descentlab.pictures.scene import Scene


def relief_parts(scene: Scene) -> Work[dict[str, Any]]:
    yield 0.0
    return {"relief": None}
