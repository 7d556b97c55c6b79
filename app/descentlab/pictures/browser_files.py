"""The scripts and styles in `static/`, as text to carry inside a page. Panel serves no top-level `static/` folder."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

from descentlab.locations import STATIC
from descentlab.pictures.charts.palette import THEMES

_SAFE_IN_A_DATA_URL = " !$()*+,/:;=@[]^`{|}"  # not base64, which compresses to twice the size


@cache
def import_map(*subfolders: str) -> dict[str, dict[str, str]]:
    """Lets the modules import one another as `descentlab/name.js`, with no build step and no request."""
    scripts = (
        path
        for folder in ("", "controls", "drawing", "hosts", *subfolders)
        for path in sorted((STATIC / folder).glob("*.js"))
    )
    return {"imports": dict(map(_name_and_url, scripts))}


def _name_and_url(script: Path) -> tuple[str, str]:
    name = f"descentlab/{script.relative_to(STATIC).as_posix()}"
    named = f"{script.read_text(encoding='utf-8')}//# sourceURL={name}"  # for readable stack traces
    return name, f"data:text/javascript,{quote(named, safe=_SAFE_IN_A_DATA_URL)}"


@cache
def stylesheet() -> str:
    themes = (
        f".lab[data-theme={theme}] {{ color-scheme: {theme}; "
        + " ".join(f"--{role}: {color};" for role, color in colors.items())
        + " }"
        for theme, colors in THEMES.items()
    )
    return "\n".join([*themes, *(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("css/*.css")))])
