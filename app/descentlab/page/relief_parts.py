"""What the browser needs for the 3D view. None of it, not even the script, is sent until the view is opened."""

from functools import cache, lru_cache
from typing import Any

from descentlab.locations import STATIC
from descentlab.mathematics.arrays import Work
from descentlab.pictures.relief import Mesh, relief
from descentlab.pictures.scene import Scene


class _Parcel(dict[str, Any]):
    """Compares by identity, as pictures do, since the arrays in it cannot be compared by value."""

    def __ne__(self, other: object) -> bool:
        return self is not other


def relief_parts(scene: Scene) -> Work[dict[str, Any]]:
    if not scene.viewing.relief:
        return {"relief": None}
    raised = yield from relief(scene)
    return {
        "reliefScript": _script(),
        "reliefMesh": _mesh_part(raised.mesh),
        "relief": _Parcel(chart=raised.chart, heights=raised.heights, runHeights=raised.run_heights),
    }


@cache
def _script() -> str:
    return (STATIC / "on-demand" / "relief.js").read_text(encoding="utf-8")


@lru_cache(maxsize=24)
def _mesh_part(mesh: Mesh) -> _Parcel:
    """The same object for the same mesh, so that it travels once however the runs change."""
    return _Parcel(
        heights=mesh.heights, side=len(mesh.heights), covers=mesh.covers, ticks=mesh.scale.ticks, caption=mesh.caption
    )
