"""The files that Python sees in the browser, laid out in a folder."""

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import descentlab
from descentlab.hosts.site.downloads import PYTHON, STANDARD_LIBRARY
from descentlab.locations import LESSONS, STATIC, SURFACES

LIBRARY = f"lib/python{PYTHON}"
PACKAGES = f"{LIBRARY}/site-packages"
_NEVER_RUN = re.compile(
    r"/(tests|_examples|include|f2py|_pyinstaller)/|^numpy/\w+/lib/|\.(pyi|pxd|pyd|c|typed)$|\.dist-info/(?!METADATA$)"
)
_NOT_FOR_THE_BROWSER = ("panel", "cli", "notices")  # folders among the hosts


def lay_out(root: Path, runtime: Path, wheels: list[Path]) -> None:
    for archive, folder in [(runtime / STANDARD_LIBRARY, LIBRARY), *((wheel, PACKAGES) for wheel in wheels)]:
        with ZipFile(archive) as files:
            files.extractall(root / folder, [name for name in files.namelist() if not _NEVER_RUN.search(name)])
    lab, left_out = (
        root / PACKAGES / "descentlab",
        shutil.ignore_patterns("__pycache__", ".*", "*.d.ts", *_NOT_FOR_THE_BROWSER),
    )
    shutil.copytree(Path(descentlab.__file__).parent, lab, ignore=left_out)
    for data in (LESSONS, STATIC, SURFACES):  # as a wheel has them
        shutil.copytree(data, lab / data.name, ignore=left_out, dirs_exist_ok=True)


def precompile(root: Path, runtime: Path, say: Callable[[str], None]) -> None:
    """Turns what a first click needs into bytecode. Only the browser's own Python can, and Node.js runs that."""
    slower = "so the site will be larger and take some seconds longer to start"
    if not (node := shutil.which("node")):
        say(f"Node.js is not installed, {slower}. It is otherwise the same.")
        return
    say("Compiling for the browser…")
    command = [node, str(Path(__file__).with_name("precompile.mjs")), str(runtime), str(root / LIBRARY), f"/{LIBRARY}"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        say(f"Node.js could not run Pyodide, {slower}. It said: {done.stderr.strip()[-1500:]}")
