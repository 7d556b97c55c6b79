"""Where the data folders are: inside the package when installed from a wheel, beside `app/` in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "surfaces").is_dir() else _PACKAGE.parents[1]

IMPORT_ROOT = _PACKAGE.parent
LESSONS = _ROOT / "lessons"
SURFACES = _ROOT / "surfaces"
STATIC = _ROOT / "static"
