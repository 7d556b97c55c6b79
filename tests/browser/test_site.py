"""What only the static site has. The other browser tests run on it too, with `--host site`."""

import json
import shlex
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import unquote

import numpy as np
import pytest
from harness import COMMAND, ROOT, SETTLED, build_site
from PIL import Image
from playwright.sync_api import expect

import descentlab
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.pictures.charts.palette import THEMES

LESSON = (
    'format = 2\ntitle = "Week one"\n[[step]]\nask = "Where to?"\nnotice = "Down."\nsettings = { surface = "saddle" }\n'
)


class Files(SimpleHTTPRequestHandler):
    """A course system: it knows few types, and it can hold a file back, lose it or cut it short."""

    def guess_type(self, path):
        return {"html": "text/html", "js": "text/javascript"}.get(path.rpartition(".")[2], "text/plain")

    def do_GET(self):
        self.server.asked.append(unquote(self.path))
        fault = next((fault for part, fault in self.server.faults.items() if part in self.path), None)
        if isinstance(fault, threading.Event):
            fault.wait(60)
        if fault == "lost":
            self.send_error(404)
        elif fault == "cut":
            with self.send_head() as file:
                self.wfile.write(file.read(1000))
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(site_folder, tmp_path):
    shutil.copytree(site_folder, folder := tmp_path / "course" / "week 1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        server.asked, server.faults, server.folder = [], {}, folder
        server.url = f"http://localhost:{server.server_port}/course/week%201/"
        server.handle_error = lambda *_: None  # a browser that has left
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
    assert not faults


def in_python(tab, code):
    return tab.page.workers[0].evaluate("code => pyodide.runPython(code)", code)


def export(tab, kind):
    tab.page.get_by_text("Export ▾").click()
    tab.page.locator(f"[data-export={kind}]").click()


def kept_for_offline(page):
    page.evaluate("""async () => {
        const registration = await navigator.serviceWorker.ready;
        while (registration.installing || registration.waiting || registration.active.state !== "activated") {
            await new Promise((wake) => setTimeout(wake, 50));
        }
    }""")


def test_the_first_picture_plays_before_python_comes_and_a_click_is_kept(page, server):
    server.faults["/libraries-"] = held = threading.Event()
    page.goto(server.url)
    expect(page.locator(".readout")).to_contain_text("f = 3.620")
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".readout")).to_contain_text("step 1")
    page.wait_for_function("document.querySelector('.starting progress').value > 0.3")
    page.locator(".landscape").click(position={"x": 450, "y": 400})
    expect(page.locator(".starting")).to_contain_text("Your change is kept")
    clicked = page.evaluate("document.querySelector('.lab').lab.gestures.start")
    assert not any("/late-" in path for path in server.asked)

    held.set()
    page.locator(SETTLED).wait_for()
    assert page.evaluate("document.querySelector('.lab').lab.parts.start") == pytest.approx(clicked, abs=0.01)
    kept_for_offline(page)
    assert all(path.startswith("/course/week 1/") for path in server.asked)


def test_a_link_shows_nothing_until_its_own_picture_and_keeps_its_address(page, server):
    server.faults["/libraries-"] = held = threading.Event()
    page.goto(link := f"{server.url}index.html?surface=saddle&at=3")
    expect(page.locator(".starting")).to_be_visible()
    expect(page.locator(".landscape")).to_be_hidden()
    assert "3.620" not in page.locator(".readout").text_content()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.mouse.click(600, 400)  # an impatient visitor
    assert (page.url, errors) == (link, [])
    held.set()
    expect(page.locator(".readout")).to_contain_text("step 3", timeout=60_000)
    expect(page.locator(".verdict")).to_contain_text("without limit")


@pytest.mark.parametrize(
    ("file", "fault"), [("/runtime-", "lost"), ("/lab-files/lab-", "cut"), ("/python-", "lost"), ("/bokeh-", "lost")]
)
def test_a_failed_download_says_so_and_reload_mends_it(page, server, file, fault):
    server.faults[file] = fault
    page.goto(server.url + "?surface=saddle")
    expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
    server.faults.clear()
    page.get_by_role("button", name="Reload").click()
    expect(page.locator(".verdict")).to_contain_text("without limit", timeout=60_000)


def test_a_file_address_says_what_to_do_and_still_plays(page, site_folder):
    page.goto((site_folder / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("python -m http.server")
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".readout")).to_contain_text("step 1")


def test_an_old_browser_is_told_so(page, server):
    page.add_init_script("delete window.WebAssembly")
    page.goto(server.url + "?surface=saddle")
    expect(page.get_by_role("alert")).to_contain_text("too old")
    assert not any(".bin" in path for path in server.asked)


def test_a_sandboxed_frame_says_what_it_lacks(page, server):
    page.goto(server.url + "licences.txt")
    page.evaluate(
        "src => document.body.append(Object.assign(document.createElement('iframe'), {src, sandbox: 'allow-scripts'}))",
        server.url,
    )
    expect(page.frame_locator("iframe").get_by_role("alert")).to_contain_text("allow-same-origin")


def test_a_crashed_worker_restarts_from_the_address_with_the_upload(visit, server, tmp_path):
    (file := tmp_path / "rows.csv").write_bytes("größe;preis\n1;2,5\n2;4,1\n3;7,2\n".encode("cp1252"))
    tab = visit("?surface=line-fit", url=server.url)
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload").click()
    chooser.value.set_files(file)
    expect(tab.page.locator(".source summary")).to_contain_text("3 rows")
    settings = tab.press("Momentum").press("Reset").press("Step").settings
    with tab.page.expect_event("load"):
        tab.page.workers[0].evaluate("""() => void setTimeout(() => pyodide.runPython("import os; os.abort()"))""")
    expect(tab.page.locator(".source summary")).to_contain_text("3 rows", timeout=60_000)
    assert tab.settings == settings
    expect(tab.readout).to_contain_text("step 1")
    assert not any("rows" in path or "preis" in path for path in server.asked if "columns=" not in path)


def test_a_module_that_is_needed_before_its_archive_has_come_is_fetched(visit, server):
    server.faults["/late-"] = "lost"
    tab = visit(url=server.url)
    assert "fetch" in in_python(tab, "try:\n import chardet\nexcept Exception as error:\n said = str(error)\nsaid")
    server.faults.clear()
    assert in_python(tab, "import chardet; chardet.detect('Größe für Müller'.encode())['encoding']") == "utf-8"


def test_it_opens_offline_and_a_rebuilt_site_replaces_it_whole(visit, server, tmp_path):
    tab = visit(url=server.url)
    kept_for_offline(page := tab.page)
    server.faults["/"] = "cut"
    page.context.set_offline(True)
    page.goto(server.url + "?surface=saddle")
    expect(tab.settle().verdict).to_contain_text("without limit")

    (course := tmp_path / "lessons").mkdir()
    (course / "week-one.toml").write_text(LESSON)
    before = {path.name for path in server.folder.glob("*/*")}
    build_site(server.folder, "--course", course)
    assert {name.partition("-")[0] for name in before - {path.name for path in server.folder.glob("*/*")}} == {
        "lab",
        "page",
    }
    server.faults.clear()
    page.context.set_offline(False)
    [older] = page.evaluate("caches.keys()")
    page.goto(server.url + "?lesson=week-one")
    expect(tab.settle().page.locator(".lesson")).to_contain_text("Where to?")
    while older in page.evaluate("caches.keys()"):
        page.wait_for_timeout(50)

    page.context.set_offline(True)
    server.faults["/"] = "cut"
    page.reload()
    expect(tab.settle().page.locator(".lesson")).to_contain_text("Where to?")


def test_runs_have_the_bits_and_verdicts_that_they_have_on_a_server(visit, server):
    golden = json.loads((ROOT / "tests" / "data" / "golden.json").read_text(encoding="utf-8"))
    wanted = {
        name[4:]: [run["bits"], run["verdict"]] for name, run in golden.items() if name[:4] == "run " and run["bits"]
    }
    noisy = "?surface=line-fit&method=sgd&sigma=0.1&seed=4000000000&steps=50"
    found, end = json.loads(
        in_python(
            visit(url=server.url),
            f"""import descentlab, hashlib, json
bits = lambda run: hashlib.sha256(run.path.tobytes() + run.loss.tobytes()).hexdigest()[:16]
found = {{link: [bits(run), run.verdict] for link in {[*wanted]} for run in [descentlab.run(link)]}}
json.dumps([found, descentlab.run({noisy!r}).path[-1].tolist()])""",
        )
    )
    assert found == wanted
    assert end == pytest.approx(descentlab.run(noisy).path[-1], rel=1e-9)


def test_an_overflow_is_told_from_a_gap_in_the_domain_though_no_flag_is_raised(visit, server):
    outcomes = {
        "?formula=e^(x^2)+y^2&start=2,1&eta=1": "diverged",
        "?formula=exp(-x^2-y^2)&start=30,0": "unfinished",
        "?formula=sqrt(x)+y^2&start=0.01,1&eta=1": "undefined",
        "?surface=curve-fit&eta=1000": "diverged",
    }
    code = f"import descentlab; ' '.join(descentlab.run(link).outcome for link in {[*outcomes]})"
    assert in_python(visit(url=server.url), code).split() == [*outcomes.values()]
    assert [descentlab.run(link).outcome for link in outcomes] == [*outcomes.values()]


def test_every_kind_of_loss_opens_in_every_view(visit, server):
    """NumPy's integers have 32 bits there, which no test of the mathematics would notice."""
    surfaces = "bowl", "parabola", "spectrum", "logistic", "curve-fit", "neural-net"
    views = [f"view={view}" for view in VIEWING["view"].options()] + ["relief=true", "quantity=sharpness"]
    links = [
        f"?surface={name}&steps=8&method=sgd&seed=4294967295&seeds=4&{view}" for name in surfaces for view in views
    ]
    code = f"""
from descentlab.hosts.site.in_browser.worker import new_dispatcher
from descentlab.pictures.charts.packing import pack
dispatcher, failed = new_dispatcher(print), []
for link in {links}:
    dispatcher.session.open(link)
    pack(dispatcher.whole_opening())
    failed += [link for problem in dispatcher.session.problems if problem.setting == "Sorry"]
" ".join(failed)"""
    assert in_python(visit(url=server.url), code) == ""


@pytest.mark.parametrize("looks", ["", "&relief=true&theme=dark", "&view=table", "&view=maps"])
def test_a_png_shows_the_runs_and_the_words(visit, server, looks):
    tab = visit(f"?surface=ellipse&vs=momentum&steps=30{looks}", url=server.url)
    with tab.page.expect_download(timeout=60_000) as started:
        export(tab, "png")
    pixels = np.array(Image.open(BytesIO(started.value.path().read_bytes()), formats=["png"]).convert("RGB"))
    colors = THEMES["dark" if "dark" in looks else "light"]

    def count(role, part):
        return (part == [*bytes.fromhex(colors[role][1:])]).all(axis=-1).sum()

    assert pixels.shape[1] == 2560
    assert min(count("run0", pixels[:, :1500]), count("run1", pixels[:, :1500])) > 300  # the paths
    assert count("ink", pixels[:80]) > 300  # the title
    expect(tab.page.locator("iframe")).to_have_count(0)


def test_the_command_that_the_menu_gives_makes_the_figure(visit, server, tmp_path):
    link = "?formula=x^2+3y^2&eta=1/L&steps=9&label=$HOME%20%60!%22&vs=momentum&theory=true"
    tab = visit(link, url=server.url).press("Step")
    tab.page.get_by_text("Export ▾").click()
    tab.choose("Pictures show", "charts").page.keyboard.press("Escape")
    export(tab, "svg")
    program, _, arguments = tab.box("Command").input_value().partition(" ")
    assert program == "descent-lab"
    subprocess.run(f"{shlex.join(COMMAND)} {arguments}", shell=True, cwd=tmp_path, check=True)
    wanted = descentlab.compare(link, bounds="sharpest").save(tmp_path / "wanted.svg", at=1, panels="charts")
    [made] = tmp_path.glob("typed*.svg")
    assert made.read_text(encoding="utf-8").count("<path") == wanted.read_text(encoding="utf-8").count("<path")
    assert "$HOME" in made.read_text(encoding="utf-8")
