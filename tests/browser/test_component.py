"""The lab in a teacher's own app, in JupyterLab, and in a published notebook."""

import os
import sys

import nbclient
import nbconvert
import nbformat
import pytest
from harness import ROOT, free_port, panel_serve, serving
from playwright.sync_api import expect

import descentlab

CELLS = [
    """import os, time, descentlab, panel as pn
lab = descentlab.show(surface="ellipse", method="momentum")
display(pn.Column(pn.widgets.FloatSlider.from_param(lab.param.beta, label="Mine"), lab))
while not os.path.exists("free"):
    time.sleep(0.05)""",
    'print("beta is", lab.beta, "after", lab.result.steps, "steps")\nlab.surface = "saddle"',
]
ROWS = "name,hours,score\nrow one,1.234567,52.25\nrow two,2.5,61.765432\nrow three,4,70.5\n"
PUBLISHED = [
    'import descentlab, pathlib\ndescentlab.show(surface="ellipse", view="maps", relief=True)',
    'descentlab.show(surface="ellipse", eta=0.001)',
    'descentlab.show(data=pathlib.Path("marks.csv"), columns="hours,score")',
]


def test_the_example_app_and_the_lab_follow_each_other(visit):
    port = free_port()
    with serving(panel_serve(port, ROOT / "examples" / "momentum_app.py"), port):
        tab = visit(url=f"http://localhost:{port}/momentum_app")
        page, mine = tab.page, tab.page.locator(".bk-slider-title")
        plotted = "() => [...Bokeh.documents[0].all_models].find(each => each.data?.y?.length)?.data.y.length"

        tab.press("Polyak's choice")
        steps = descentlab.run(surface="ellipse", method="momentum", eta=25 / 81, beta=4 / 9).steps
        expect(page.get_by_text(f"{steps} steps, outcome: minimum")).to_be_visible()
        expect(tab.readout).to_contain_text(f"step {steps}")
        page.wait_for_function(f"steps => ({plotted})() === steps", arg=steps)

        tab.box("Momentum β").fill("0.75")
        page.keyboard.press("Enter")
        steps = descentlab.run(surface="ellipse", method="momentum", eta=25 / 81, beta=0.75).steps
        expect(page.get_by_text(f"{steps} steps, outcome: minimum")).to_be_visible()
        page.wait_for_function(f"steps => ({plotted})() === steps", arg=steps)

        page.get_by_role("slider", name="Momentum β").fill("1")
        expect(mine).to_contain_text("0.99")
        page.locator(".noUi-handle").press("Home")
        expect(tab.box("Momentum β")).to_have_value("0")
        tab.press("Undo")
        expect(mine).to_contain_text("0.99")


def notebook_of(cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    return notebook


def test_a_published_notebook_plays_and_holds_no_rows(browser, tmp_path):
    (tmp_path / "marks.csv").write_text(ROWS)
    notebook = nbclient.NotebookClient(notebook_of(PUBLISHED)).execute(cwd=tmp_path)
    html, _ = nbconvert.HTMLExporter().from_notebook_node(notebook)
    assert [cell for cell in ("row one", "1.234567", "61.765432") if cell in html] == []
    (published := tmp_path / "lab.html").write_text(html, encoding="utf-8")

    with browser.new_page(java_script_enabled=False) as page:
        page.route("https://**", lambda route: route.abort())
        page.goto(published.as_uri())
        expect(page.get_by_role("img", name="Ellipse")).to_have_count(2)

    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.route("https://**", lambda route: route.abort())
        page.goto(published.as_uri())
        expect(page.get_by_text("Python is not answering")).to_have_count(3, timeout=40_000)
        expect(page.locator("[data-picture-of]")).to_have_count(0)
        maps, slow, fit = page.locator(".lab").all()
        expect(maps).to_contain_text("Fastest cell")
        expect(maps.locator(".relief canvas").first).to_be_visible()
        expect(slow.locator(".verdict")).to_contain_text("Try it")  # advice, which is worked out last

        expect(slow.get_by_role("slider", name="Learning rate η")).to_be_disabled()
        start = slow.evaluate("root => root.lab.gestures.start")
        slow.locator(".scenery").click(position={"x": 200, "y": 200})
        assert slow.evaluate("root => root.lab.gestures.start") == start
        slow.get_by_role("button", name="Step", exact=True).click()
        page.keyboard.press(".")
        expect(slow.locator(".at-step")).to_have_text("step 2")
        assert fit.evaluate("root => root.lab.parts['chart:fit'].shapes.length")
        assert errors == []


@pytest.fixture
def notebook_in_jupyterlab(tmp_path):
    nbformat.write(notebook_of(CELLS), tmp_path / "lab.ipynb")
    port = free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--IdentityProvider.token=test", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    with serving(command, port, cwd=tmp_path, env=os.environ | folders):
        yield f"http://localhost:{port}/lab/tree/lab.ipynb?token=test"


def test_the_page_works_in_jupyterlab_with_no_network(browser, notebook_in_jupyterlab, tmp_path):
    with browser.new_page(viewport={"width": 1366, "height": 1200}) as page:
        page.route(lambda url: not url.startswith("http://localhost"), lambda route: route.abort())
        page.goto(notebook_in_jupyterlab)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        cells = page.locator(".jp-Cell .cm-content")
        cells.first.press("Control+Enter")
        expect(page.locator(".readout")).to_contain_text("step 0", timeout=40_000)
        expect(page.get_by_role("textbox", name="Momentum β")).to_be_disabled()
        (tmp_path / "free").touch()
        expect(page.get_by_text("Python is not answering")).to_be_hidden()

        page.get_by_role("textbox", name="Momentum β").fill("0.75")
        page.keyboard.press("Enter")
        steps = descentlab.run(surface="ellipse", method="momentum", beta=0.75).steps
        expect(page.locator(".verdict")).to_contain_text(f"{steps} steps")
        expect(page.locator(".bk-slider-title")).to_contain_text("0.75")

        cells.last.press("Control+Enter")
        expect(page.get_by_text(f"beta is 0.75 after {steps} steps")).to_be_visible()
        expect(page.get_by_role("button", name="Saddle", exact=True)).to_have_attribute("aria-pressed", "true")
