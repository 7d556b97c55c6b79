"""The scripts and styles in `static/`, as text to carry inside a page. Panel serves no top-level `static/` folder."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from descentlab.locations import STATIC
from descentlab.pictures.palette import THEMES


@cache
def import_map() -> dict[str, dict[str, str]]:
    """Lets the modules import one another as `descentlab/name.js`, with no build step and no request."""
    return {"imports": {f"descentlab/{path.name}": _as_url(path) for path in sorted(STATIC.glob("*.js"))}}


def _as_url(script: Path) -> str:
    named = script.read_bytes() + f"//# sourceURL=descentlab/{script.name}".encode()  # for readable stack traces
    return f"data:text/javascript;base64,{b64encode(named).decode()}"


@cache
def stylesheet() -> str:
    themes = (
        f".lab[data-theme={theme}] {{ color-scheme: {theme}; "
        + " ".join(f"--{role}: {color};" for role, color in colors.items())
        + " }"
        for theme, colors in THEMES.items()
    )
    return "\n".join([*themes, *(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("css/*.css")))])
