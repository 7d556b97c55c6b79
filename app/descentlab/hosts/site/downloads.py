"""The pinned runtime and wheels, fetched by npm and pip so that their mirrors and proxies apply, and then cached."""

import json
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from descentlab.problems import BadInput, quoted

PYODIDE = "314.0.8"
PYTHON = "3.14"
STANDARD_LIBRARY, LOCK = "python_stdlib.zip", "pyodide-lock.json"
RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_WHEELS = {  # by platform
    "pyemscripten_2026_0_wasm32": (
        "chardet==7.8.0",
        "contourpy==1.4.0",
        "jinja2==3.1.6",
        "lark==1.3.1",
        "latex2mathml==3.81.1",
        "markdown-it-py==4.4.0",
        "mdit-py-plugins==0.8.0",
        "mdurl==0.1.2",
        "numpy==2.6.0",
        "param==2.6.0",
    ),
    "win_amd64": ("markupsafe==3.0.3",),  # it has no wheel for the browser, and works without its compiled part
}
_WITHOUT_NPM = f"download pyodide-core-{PYODIDE} from Pyodide's releases, unpack it, and give that folder as --runtime"


def runtime(given: Path | None, say: Callable[[str], None]) -> Path:
    """A folder that holds Pyodide."""
    folder = given or _cached(f"pyodide-{PYODIDE}", lambda into: _fetch_runtime(into, say))
    for each in (folder, folder / "pyodide", folder / "package"):  # as its two archives unpack
        if all((each / name).is_file() for name in (*RUNTIME_FILES, STANDARD_LIBRARY, LOCK)):
            if f'"{PYODIDE}"'.encode() not in (each / "pyodide.mjs").read_bytes():
                raise BadInput("runtime", f"This Pyodide is another version. The site needs {PYODIDE}.")
            return each.resolve()
    mend = f"Give the folder that Pyodide {PYODIDE} unpacks to, which holds pyodide.asm.wasm."
    raise BadInput("runtime", f"{quoted(folder)} is not a whole Pyodide. {mend}")


def wheels(say: Callable[[str], None]) -> list[Path]:
    pins = sha256(json.dumps([PYTHON, _WHEELS]).encode()).hexdigest()[:12]
    return sorted(_cached(f"wheels-{pins}", lambda into: _fetch_wheels(into, say)).glob("*.whl"))


def _cached(name: str, fetch: Callable[[Path], None]) -> Path:
    """The folder gets its name only when it is whole, so a download that broke off is never used."""
    folder = user_cache_path("descent-lab", appauthor=False, ensure_exists=True) / name
    if not folder.is_dir():
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (fetched := Path(scratch, name)).mkdir()
            fetch(fetched)
            with suppress(OSError):  # another build was quicker
                fetched.rename(folder)
    return folder


def _fetch_runtime(into: Path, say: Callable[[str], None]) -> None:
    if not (npm := shutil.which("npm")):
        raise BadInput("runtime", f"npm is needed to fetch Pyodide. Install Node.js, which has it, or {_WITHOUT_NPM}.")
    say(f"Fetching Pyodide {PYODIDE} with npm…")
    _run([npm, "pack", f"pyodide@{PYODIDE}"], into, "npm could not fetch Pyodide", f"Try again, or {_WITHOUT_NPM}.")
    [packed] = into.glob("*.tgz")
    with tarfile.open(packed) as archive:
        for name in (*RUNTIME_FILES, STANDARD_LIBRARY, LOCK):
            member = archive.extractfile(f"package/{name}")
            assert member
            (into / name).write_bytes(member.read())
    packed.unlink()


def _fetch_wheels(into: Path, say: Callable[[str], None]) -> None:
    say("Fetching NumPy and the other libraries with pip…")
    download = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--no-deps"]
    for platform, pins in _WHEELS.items():
        wanted = ["--only-binary=:all:", "--python-version", PYTHON, "--platform", platform, *pins]
        mend = "It needs pip in this Python, and the network for the first build."
        _run([*download, *wanted], into, "pip could not fetch the libraries", mend)


def _run(command: list[str], folder: Path, failure: str, mend: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = "".join(f"\n  {line}" for line in done.stderr.strip().splitlines()[-5:])
        raise BadInput("site", f"{failure}. {mend}{said}")
