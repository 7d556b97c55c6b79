import re
from urllib.parse import urlsplit

import pytest
from harness import (
    HOW_TO_GET_A_BROWSER,
    SETTLED,
    free_port,
    launch_chromium,
    missing,
    only_dejavu,
    panel_serve,
    serving,
    serving_files,
)
from playwright.sync_api import expect, sync_playwright

from descentlab.experiment.storage.links import read_link

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser_environment(tmp_path_factory):
    return only_dejavu(tmp_path_factory.mktemp("fonts"))


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which other modules' tests cannot share
def browser(browser_environment):
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright, env=browser_environment)
        if chromium is None:
            missing(HOW_TO_GET_A_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def is_site(request):
    return request.config.getoption("host") == "site"


@pytest.fixture(scope="session")
def address(request, is_site):
    if is_site:
        with serving_files(request.getfixturevalue("site_folder")) as url:
            yield url
    else:
        with serving(panel_serve(port := free_port()), port):
            yield f"http://localhost:{port}/app"


@pytest.fixture(scope="session")
def notebook_address(tmp_path_factory):
    """The component that a notebook shows, with a server in the notebook's place."""
    port, script = free_port(), tmp_path_factory.mktemp("notebook") / "cell.py"
    script.write_text("import descentlab\ndescentlab.show().servable()\n")
    with serving(panel_serve(port, script), port):
        yield f"http://localhost:{port}/cell"


class Tab:
    """The page as a visitor handles it."""

    def __init__(self, page):
        self.page = page
        self.readout = page.locator(".readout")
        self.verdict = page.locator(".verdict")
        self.problem = page.locator(".problem")
        self.landscape = page.locator(".landscape")

    def settle(self):
        """Wait until Python has answered everything and the answer is drawn."""
        self.page.locator(SETTLED).wait_for(timeout=90_000)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.settle()

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def type(self, label, text):
        self.box(label).fill(text)
        self.box(label).press("Enter")
        return self.settle()

    def choose(self, label, value):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)
        return self.settle()

    def evaluate(self, expression):
        """A JavaScript expression in `lab`, the page's own state."""
        return self.page.locator(".lab").evaluate(f"({{lab}}) => {expression}")

    def pixel(self, x, y, slot="landscape"):
        """Where a position on a chart is on the screen."""
        box = self.page.locator(f"[data-slot={slot}]").bounding_box()
        across, down = self.evaluate(f"lab.plots.{slot}.frame.toPixels({x}, {y})")
        return box["x"] + across, box["y"] + down

    @property
    def settings(self):
        """What the address bar holds, once it has caught up."""
        self.settle()
        link = self.evaluate("lab.parts.link")
        self.page.wait_for_function("link => location.search === link", arg=link)
        return read_link(link)[0]


@pytest.fixture
def visit(browser, address, is_site):
    """Opens tabs, with theory on unless the query settles that or is to go `as_typed`.

    Every test also checks that no script fails and no request leaves the server, or the site's folder.
    """
    contexts, faults = [], []

    def open_tab(query="", url=address, **options):
        if url == address and not re.search("theory=|lesson=", query) and not options.pop("as_typed", False):
            query += f"{'&' if query else '?'}theory=true"
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()

        def is_own(asked):
            within = url.partition("?")[0].rpartition("/")[0] if is_site and url == address else ""
            return not urlsplit(asked).netloc or (
                urlsplit(asked).netloc == urlsplit(url).netloc and asked.startswith(within)
            )

        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        contexts[-1].on("request", lambda request: is_own(request.url) or faults.append(request.url))
        page.goto(url + query)
        return Tab(page).settle()

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults
