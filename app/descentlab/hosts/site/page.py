"""The site's page, which holds the first picture, and the files that it asks for."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.bokeh_script import bokeh_script
from descentlab.hosts.site.archives import Archives
from descentlab.hosts.site.file_system import LIBRARY, PACKAGES
from descentlab.locations import STATIC
from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.charts.packing import pack_as_text
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts.markup import TEMPLATES
from descentlab.session.session import Session

FILES = "lab-files"
PAGE = "index.html"
GENERATOR = '<meta name="generator" content="Descent Lab">'


def site_files(archives: Archives, pyodide: object, environment: dict[str, str]) -> dict[str, bytes]:
    """By path, the page last. All that the page asks for is named by its hash, so two builds can never mix."""
    files: dict[str, bytes] = {}

    def add(stem: str, suffix: str, content: bytes) -> str:
        files[name := f"{FILES}/{stem}-{sha256(content).hexdigest()[:16]}{suffix}"] = content
        return name

    # Not .gz, .wasm or .mjs, which servers decode, mistype or refuse.
    named = {stem: add(stem, ".bin", content) for stem, content in archives._asdict().items()}
    manifest = {
        "archives": {stem: {"path": name, "bytes": len(files[name])} for stem, name in named.items()},
        "worker": add("python", ".js", (STATIC / "site" / "workers" / "python.js").read_bytes()),
        "environment": environment | {"PYTHONPATH": f"/{LIBRARY}"},
        "pyodide": pyodide,
        "packages": f"/{PACKAGES}",
    }
    dispatcher = Dispatcher(Session(has_matplotlib=False), lambda parts: None)
    dispatcher.session.open("")
    page = TEMPLATES.from_string(Path(__file__).with_name(PAGE).read_text(encoding="utf-8")).render(
        generator=GENERATOR,
        bokeh=add("bokeh", ".js", bokeh_script()),
        import_map=import_map("vendor", "site"),
        stylesheet=stylesheet(),
        opening=pack_as_text(dispatcher.opening(seconds=60) | {"address": "", "plots": blank_plots()}),
        manifest=manifest,
    )
    # For offline use, since index.html may be another build's by the time it is kept.
    copy = add("page", ".html", page.encode())
    hashes = {name: f"sha256-{b64encode(sha256(content).digest()).decode()}" for name, content in files.items()}
    script = (STATIC / "site" / "workers" / "offline.js").read_text(encoding="utf-8")
    script += f"\nkeepForOffline({json.dumps(copy)}, {json.dumps(hashes)});\n"
    return files | {"offline.js": script.encode(), ".nojekyll": b"", PAGE: page.encode()}
