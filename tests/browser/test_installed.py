"""The command, from an empty folder. CI runs this again with INSTALLED_COMMAND naming a fresh install of the wheel."""

import subprocess

from harness import COMMAND, free_port, serving
from playwright.sync_api import expect


def test_it_serves_the_page_with_its_surfaces_data_and_lessons(visit, tmp_path):
    port = free_port()
    with serving([*COMMAND, "serve", "--port", str(port)], port, cwd=tmp_path):
        tab = visit(url=f"http://localhost:{port}/")
        expect(tab.readout).to_contain_text("f = 3.620")
        expect(tab.choose("More surfaces", "line-fit").verdict).to_contain_text("minimum")
        assert tab.page.locator("[data-region=lessons] [data-action]").count() >= 12
        expect(tab.problem).to_have_count(0)


def test_it_runs_and_exports(tmp_path):
    printed = subprocess.check_output([*COMMAND, "run", "--surface", "ellipse"], cwd=tmp_path, encoding="utf-8")
    assert "in 181 steps" in printed
    for name in ("figure.svg", "replay.html"):
        subprocess.run([*COMMAND, "export", "--output", name], cwd=tmp_path, check=True)
        assert (tmp_path / name).stat().st_size > 10_000
