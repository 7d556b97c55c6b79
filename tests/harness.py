"""A real server and a real browser, for the browser tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parents[1]
# CI names a fresh install of the wheel.
COMMAND = (
    [os.environ["INSTALLED_COMMAND"]] if "INSTALLED_COMMAND" in os.environ else [sys.executable, "-m", "descentlab"]
)
SETTLED = ".lab[aria-busy=false]:not(:has(.starting:not([hidden])))"  # Python has answered everything
HOW_TO_GET_A_BROWSER = "No Chromium found. Install one on PATH, or run: python -m playwright install chromium"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def panel_serve(port, app="app"):
    return [sys.executable, "-m", "panel", "serve", str(app), "--port", str(port), "--address", "127.0.0.1"]


def lab_serve(port, *options):
    return [sys.executable, "-m", "descentlab", "serve", "--port", str(port), *options]


@contextmanager
def serving(command, port, cwd=ROOT, **options):
    """Run a server until the block ends. Yields its process once the port answers."""
    process = subprocess.Popen(command, cwd=cwd, start_new_session=True, **options)
    try:
        deadline = time.monotonic() + 90
        while True:
            try:
                socket.create_connection(("127.0.0.1", port)).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start: {command}") from None
                time.sleep(0.05)
        yield process
    finally:
        if sys.platform == "win32":
            process.terminate()
        else:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # with the processes that it started
        process.wait(20)


def file_server(port, folder):
    return [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(folder), str(port)]


def build_site(folder, *options):
    program("npm")
    done = subprocess.run([*COMMAND, "site", folder, *options], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done


@contextmanager
def serving_files(folder):
    """Yields the folder's address, which is under a sub-path of a plain file server."""
    port = free_port()
    with serving(file_server(port, Path(folder).parent), port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        yield f"http://localhost:{port}/{quote(Path(folder).name)}/"


@contextmanager
def static_site(folder, *options):
    """Builds the site into a new folder, and yields its address."""
    build_site(folder, *options)
    with serving_files(folder) as address:
        yield address


def only_dejavu(folder):
    """An environment in which a browser on Linux has only the DejaVu fonts, which matplotlib brings.

    They are the widest that a machine is likely to have, and the tests then see the same page on every Linux machine.
    """
    from matplotlib import get_data_path

    for font in Path(get_data_path(), "fonts", "ttf").glob("DejaVu*.ttf"):
        if "Display" not in font.name:
            shutil.copy(font, folder)
    aliases = "".join(
        f"<alias><family>{kind}</family><prefer><family>DejaVu {family}</family></prefer></alias>"
        for kind, family in {
            "system-ui": "Sans",
            "sans-serif": "Sans",
            "serif": "Serif",
            "monospace": "Sans Mono",
        }.items()
    )
    where = escape(str(folder))
    (settings := folder / "fonts.conf").write_text(
        f"<fontconfig><dir>{where}</dir><cachedir>{where}</cachedir>{aliases}</fontconfig>", encoding="utf-8"
    )
    return os.environ | {"FONTCONFIG_FILE": str(settings)}


def chromium_path(browser_type):
    """A Chromium from PATH, else where Playwright keeps its own."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), browser_type.executable_path)


def launch_chromium(playwright, **options):
    """None if there is no Chromium."""
    path = chromium_path(playwright.chromium)
    return playwright.chromium.launch(executable_path=path, **options) if Path(path).exists() else None


def missing(reason):
    """Skips a test that needs what this machine lacks. CI installs everything, so there it fails."""
    import pytest  # which the benchmarks do without

    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(f"needs {names[0]} on PATH")
