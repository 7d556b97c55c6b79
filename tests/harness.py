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

ROOT = Path(__file__).resolve().parents[1]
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


def launch_chromium(playwright):
    """A Chromium from PATH, else Playwright's own, else None."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
    return playwright.chromium.launch(executable_path=path) if Path(path).exists() else None
