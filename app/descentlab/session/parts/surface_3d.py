"""What the browser needs for the 3D view. None of it is sent until the view is opened."""

from descentlab.pictures.scene import Scene
from descentlab.pictures.surface_3d import relief
from descentlab.session.messages import Parts
from descentlab.tasks.pausable import Task


def surface_3d_parts(scene: Scene) -> Task[Parts]:
    """The mesh is a part of its own, so that it travels once however the runs change."""
    if not scene.is_3d:
        return {"relief": None}
    surface = yield from relief(scene)
    return {"reliefMesh": surface.mesh, "relief": surface}
