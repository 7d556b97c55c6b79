"""The main interactions, uploads and downloads in an installed Firefox.

Playwright drives only its own build, so these go through Marionette, the remote control that is part of Firefox.
"""

import json

import pytest
from harness import free_port, program, serving
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import descentlab
from descentlab.experiment.storage.links import read_link

ROWS = "u,v\n" + "".join(f"{n},{2 * n + 1}\n" for n in range(700))
IS_PAINTED = "each => each.getContext('2d').getImageData(0, 0, 999, 999).data.some(Boolean)"
WATCH_FOR_ERRORS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
"""


class Firefox:
    """The page as a visitor handles it."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, url):
        self.driver.navigate(url)
        return self.watch()

    def watch(self):
        self.driver.execute_script(WATCH_FOR_ERRORS, sandbox=None)
        self.until("lab.channel.connected")
        return self.settle()

    def evaluate(self, expression):
        """A JavaScript expression in `lab`, the page's own state."""
        script = f"const lab = document.querySelector('.lab')?.lab; return lab && ({expression})"
        return self.driver.execute_script(script, sandbox=None)

    def until(self, expression):
        return Wait(self.driver, timeout=60).until(lambda _: self.evaluate(expression), message=expression)

    def settle(self):
        self.until("lab.root.getAttribute('aria-busy') === 'false' && lab.channel.settled")
        return self

    def expect_text(self, selector, text):
        self.until(f"lab.root.querySelector({json.dumps(selector)})?.textContent.includes({json.dumps(text)})")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, name):
        self.driver.find_element(By.XPATH, f"//button[normalize-space()='{name}']").click()
        return self.settle()

    def type(self, selector, text):
        self.evaluate(f"lab.root.querySelector({json.dumps(selector)}).select()")
        self.find(selector).send_keys(text, Keys.ENTER)
        return self.settle()

    def mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def pixel(self, x, y):
        box = self.find(".landscape").rect
        across, down = self.evaluate(f"lab.plots.landscape.frame.toPixels({x}, {y})")
        return round(box["x"] + across), round(box["y"] + down)

    @property
    def settings(self):
        self.settle().until("location.search === lab.parts.link")
        return read_link(self.evaluate("location.search"))[0]

    @property
    def start(self):
        return tuple(map(float, self.settings["start"].split(",")))

    def choose_file(self, button, path):
        """No test can answer the system's dialog, so the input that would open it gets the file directly."""
        self.evaluate("void (HTMLInputElement.prototype.click = function () { window.chooser = this })")
        self.find(button).click()
        self.evaluate("void (chooser.isConnected || document.body.append(Object.assign(chooser, {hidden: true})))")
        self.evaluate("chooser").send_keys(str(path))

    def download(self, kind):
        self.find(".export > summary").click()
        self.find(f"[data-export={kind}]").click()

        def finished(_):  # Firefox reserves the name with an empty file
            return [each for each in self.downloads.glob(f"*.{kind}") if each.stat().st_size]

        return Wait(self.driver, timeout=90).until(finished)[0]


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    executable = program("firefox", "firefox-esr")
    port, profile, downloads = free_port(), tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("downloads")
    preferences = {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        # Firefox would call its makers' servers. Loopback bypasses a proxy, and all else meets this closed port.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": free_port(),
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    )
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with serving(command, port):
        driver = Marionette("127.0.0.1", port=port)
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1366, height=860)
        yield Firefox(driver, downloads)
        driver.delete_session()


@pytest.fixture
def firefox(running_firefox):
    """Every test also checks that no script fails and no problem is shown."""
    yield running_firefox
    assert running_firefox.evaluate("faults") == []
    assert running_firefox.evaluate("lab.root.querySelector('.problem')?.textContent") is None


def test_a_click_plays_a_run_and_a_drag_moves_its_start(firefox, address):
    firefox.open(address).expect_text(".readout", "3.620")
    firefox.mouse().pointer_move(*firefox.pixel(1, -1)).click().perform()
    assert firefox.start == pytest.approx((1, -1), abs=0.03)
    firefox.until("lab.player.step > 0")
    firefox.mouse().pointer_down().pointer_move(*firefox.pixel(-1, 0.5), duration=200).pointer_up().perform()
    assert firefox.start == pytest.approx((-1, 0.5), abs=0.03)
    canvas = "[...lab.plots.landscape.host.querySelectorAll(':scope > canvas')]"
    firefox.until(f"{canvas}.some({IS_PAINTED})")


def test_buttons_boxes_and_sliders_change_the_experiment(firefox, address):
    firefox.open(address).type("[data-setting=eta]", "1").expect_text(".verdict", "in 1 step")
    firefox.find("[data-slide=eta]").send_keys(Keys.ARROW_LEFT)
    assert float(firefox.settings["eta"]) < 1
    settings = firefox.press("Ellipse").press("Momentum").settings
    assert (settings["surface"], settings["method"]) == ("ellipse", "momentum")
    firefox.press("Reset").press("Step").until("lab.player.step === 1")
    firefox.press("Type a formula").type(".box.formula", "x^4 + y^2")
    assert firefox.settings["formula"].replace(" ", "") == "x^4+y^2"


def test_every_view_the_3d_surface_and_a_lesson_open(firefox, address):
    firefox.open(f"{address}?surface=ellipse&steps=20&theory=true")
    for view in firefox.driver.find_elements(By.CSS_SELECTOR, ".tabs button:not(.enlarge)"):
        view.click()
        firefox.settle()
        assert view.get_attribute("aria-pressed") == "true"
    firefox.press("3D").until(f"[...lab.root.querySelectorAll('.relief canvas')].some({IS_PAINTED})")
    firefox.find(".lesson-opener").click()
    firefox.find(".lesson-menu button").click()
    assert firefox.settle().find(".lesson").is_displayed()
    assert not firefox.find(".lesson-menu").is_displayed()


def test_an_upload_is_fitted_and_survives_a_reload(firefox, address, tmp_path):
    (file := tmp_path / "rows.csv").write_text(ROWS)
    firefox.open(f"{address}?surface=line-fit&method=newton").choose_file("[data-upload]", file)
    firefox.expect_text("[data-region=data]", "700 rows")
    settings = firefox.settings
    firefox.until("sessionStorage.length")
    firefox.driver.refresh()
    firefox.watch().expect_text("[data-region=data]", "700 rows")
    assert firefox.settings == settings


def test_downloads_arrive_and_an_exported_experiment_opens_again(firefox, address):
    link = "?surface=ellipse&method=momentum&steps=12"
    firefox.open(address + link)
    assert firefox.download("png").read_bytes().startswith(b"\x89PNG")
    saved, settings = firefox.download("json"), firefox.settings
    assert descentlab.run(saved).path == pytest.approx(descentlab.run(link).path)

    firefox.open(address).find(".export > summary").click()
    firefox.choose_file("[data-open-saved]", saved)
    firefox.expect_text(".verdict", "Momentum")
    assert firefox.settings == settings
