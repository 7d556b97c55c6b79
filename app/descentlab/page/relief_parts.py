"""What the browser needs for the 3D view. None of it, not even the script, is sent until the view is opened."""

from typing import Any

from descentlab.mathematics.arrays import Work
from descentlab.pictures.relief import relief, relief_script
from descentlab.pictures.scene import Scene


def relief_parts(scene: Scene) -> Work[dict[str, Any]]:
    """The mesh is a part of its own, so that it travels once however the runs change."""
    if not scene.viewing.relief:
        return {"relief": None}
    raised = yield from relief(scene)
    return {"reliefScript": relief_script(), "reliefMesh": raised.mesh, "relief": raised}
