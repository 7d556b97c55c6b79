"""Click, playback, drag and first plot, beside the plain Panel baseline. Run: python tests/benchmarks/page.py"""

import time
from statistics import median

from measuring import SCENE, Stopwatch, chromium, server, table

EIGHT = SCENE + "".join(
    f"&vs={name}" for name in ["momentum", "sgd", "nesterov", "nesterov-schedule", "adagrad", "rmsprop", "adam"]
)
FORMULAS = ["x^4 + y^4 - 3x y", "sin(3x) cos(2y) + (x^2 + y^2)/5", "ln(1 + x^2) + |y - x|^3", "e^(x/2) + (y - x^2)^2"]


def measure(browser, url):
    Stopwatch(browser, url).context.close()  # the server's own first visit is not the browser's cold cache
    firsts, connections = [], []
    for _ in range(9):
        with Stopwatch(browser, url) as tab:
            firsts.append(tab.first_plot)
            connections.append(tab.connected)
    with Stopwatch(browser, url) as tab:
        clicks = [tab.click() for _ in range(20)]
        return {
            "first": median(firsts),
            "ready": median(connections),
            "click": median(clicks),
            "play": tab.playback(),
            "drag": tab.drag(),
        }


def formula_times(browser, url):
    """From Enter to the paint of the new contours."""
    with Stopwatch(browser, url + "?formula=x^2+y^4&theory=true") as tab:
        for formula in FORMULAS:
            box = tab.page.get_by_role("textbox", name="Formula")
            box.fill(formula)
            tab.page.locator(".lab").evaluate("""root => {
                root.addEventListener("change", event => probe.entered = event.timeStamp, {once: true});
                const {repainted} = Bokeh.index.find_one(root.lab.plots.landscape.backdrop.plot);
                probe.shown = null;
                repainted.connect(() => probe.shown ??= performance.now());
            }""")
            box.press("Enter")
            time.sleep(0.6)
            yield tab.page.wait_for_function("probe.shown && probe.shown - probe.entered").json_value()


with chromium() as browser:
    with server("baseline") as (url, _):
        plain = measure(browser, url)
    with server("panel") as (url, _):
        ours = measure(browser, url + SCENE)
        with Stopwatch(browser, url + EIGHT) as tab:
            eight = tab.playback()[0], tab.drag()
        with Stopwatch(browser, url + SCENE) as tab:
            tab.page.get_by_role("button", name="3D").click()
            time.sleep(1)
            tab.page.get_by_role("button", name="Animate").click()
            relief = tab.rate("playhead", lambda: tab.circle((640, 330), 70))
        formulas = list(formula_times(browser, url))

table(
    ("", "Descent Lab", "plain Panel", "ratio"),
    *(
        (name, f"{ours[key]:.0f} ms", f"{plain[key]:.0f} ms", f"{plain[key] / ours[key]:.1f}×")
        for name, key in (
            ("click to painted path", "click"),
            ("first plot, cold cache", "first"),
            ("ready for a click", "ready"),
        )
    ),
    (
        "playback",
        *("{:.0f} fps, {} websocket frames".format(*each["play"]) for each in (ours, plain)),
        f"{ours['play'][0] / plain['play'][0]:.1f}×",
    ),
    ("dragging the start", f"{ours['drag']:.0f}/s", f"{plain['drag']:.0f}/s", f"{ours['drag'] / plain['drag']:.1f}×"),
    ("eight runs: playback, dragging", "{:.0f} fps, {:.0f}/s".format(*eight), "", ""),
    ("3D, turned while playing", f"{relief:.0f} fps", "", ""),
    ("a typed formula on screen, slowest of four", f"{max(formulas):.0f} ms", "", ""),
)
