"""The lab in a teacher's own app, and in JupyterLab."""

import os
import sys

import nbformat
import pytest
from harness import ROOT, free_port, panel_serve, serving
from playwright.sync_api import expect

import descentlab

CELLS = [
    """import descentlab, panel as pn
lab = descentlab.show(surface="ellipse", method="momentum")
pn.Column(pn.widgets.FloatSlider.from_param(lab.param.beta, label="Mine"), lab)""",
    'print("beta is", lab.beta, "after", lab.result.steps, "steps")\nlab.surface = "saddle"',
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


@pytest.fixture
def notebook_in_jupyterlab(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    port = free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--IdentityProvider.token=test", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    with serving(command, port, cwd=tmp_path, env=os.environ | folders):
        yield f"http://localhost:{port}/lab/tree/lab.ipynb?token=test"


def test_the_page_works_in_jupyterlab_with_no_network(browser, notebook_in_jupyterlab):
    with browser.new_page(viewport={"width": 1366, "height": 1200}) as page:
        page.route(lambda url: not url.startswith("http://localhost"), lambda route: route.abort())
        page.goto(notebook_in_jupyterlab)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        cells = page.locator(".jp-Cell .cm-content")
        cells.first.press("Control+Enter")
        expect(page.locator(".readout")).to_contain_text("step 0", timeout=40_000)

        page.get_by_role("textbox", name="Momentum β").fill("0.75")
        page.keyboard.press("Enter")
        steps = descentlab.run(surface="ellipse", method="momentum", beta=0.75).steps
        expect(page.locator(".verdict")).to_contain_text(f"{steps} steps")
        expect(page.locator(".bk-slider-title")).to_contain_text("0.75")

        cells.last.press("Control+Enter")
        expect(page.get_by_text(f"beta is 0.75 after {steps} steps")).to_be_visible()
        expect(page.get_by_role("button", name="Saddle", exact=True)).to_have_attribute("aria-pressed", "true")
