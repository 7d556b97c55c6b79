import numpy as np
import pytest
from playwright.sync_api import expect

from descentlab.experiment.data import built_in, choose

PICTURE = "[...lab.plots.model.host.querySelectorAll(':scope > canvas')].at(-1)"


def colour_at(tab, x, y):
    """Of what moves in the model's picture, at shares of its axes."""
    at = f"lab.plots.model.frame.toPixels({x}, {y}).map((pixel) => pixel * devicePixelRatio)"
    return tab.evaluate(f"[...{PICTURE}.getContext('2d').getImageData(...{at}, 1, 1).data]")


def area(tab, slot):
    box = tab.page.locator(f"[data-slot={slot}]").bounding_box()
    return box["width"] * box["height"]


def test_a_network_learns_its_boundary_in_the_largest_picture(visit):
    tab = visit("?theory=false")
    expect(tab.page.locator("[data-slot=model]")).to_be_hidden()
    tab.choose("More surfaces", "neural-net")
    tab.choose("Data", "xor")
    tab.type("Hidden layers", "6, 4")
    tab.press("ReLU")
    tab.press("20%")
    assert {"hidden": "6,4", "activation": "relu", "holdout": "0.2"}.items() <= tab.settings.items()
    assert colour_at(tab, 0.02, 0.98)[3] < 128  # it is still unsure
    tab.page.get_by_label("Playhead").press("End")
    expect(tab.readout).to_contain_text(f"step {tab.evaluate('lab.player.last')}")
    for x, is_blue in (0.02, True), (0.98, False):
        red, _, blue, opacity = colour_at(tab, x, 0.98)
        assert (blue > red, opacity > 240) == (is_blue, True)
    for width, height in (1366, 768), (1920, 800), (1024, 700), (800, 1100), (390, 844):
        tab.page.set_viewport_size({"width": width, "height": height})
        assert area(tab.settle(), "model") > 1.2 * area(tab, "landscape") > 30_000, width


def test_an_uploaded_table_gains_a_feature_and_a_class(visit):
    draws = np.random.RandomState(0)
    rows = [f"{a:.2f},{b:.2f},{'xyz'[i % 3]}" for i, (a, b) in enumerate(draws.rand(30, 2))]
    tab = visit("?surface=logistic")
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload").click()
    chooser.value.set_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": "\n".join(["a,b,kind", *rows]).encode()}
    )
    expect(tab.page.get_by_role("combobox", name="Class", exact=True)).to_be_visible()
    tab.choose("Class", "y")
    tab.choose("Add a feature", "b")
    expect(tab.page.locator("[data-slot=model]")).to_be_visible()
    assert (tab.settings["columns"], tab.settings["positive"]) == ("a,b,kind", "y")
    tab.page.get_by_label("Feature column").select_option(label="(remove)")
    expect(tab.page.locator("[data-slot=fit]")).to_be_visible()
    assert (tab.settings["columns"], tab.settings["positive"]) == ("b,kind", "y")


def test_a_typed_model_lists_its_parameters_at_the_playhead(visit):
    tab = visit("?surface=curve-fit")
    tab.type("Model", "m x +")
    expect(tab.problem).to_contain_text("model")
    tab.type("Model", "y = m x + c")
    tab.page.get_by_label("Playhead").press("End")
    expect(tab.readout).to_contain_text(f"step {tab.evaluate('lab.player.last')}")
    sample = choose(built_in("decay"), "curve-fit")
    shown = [float(text.replace("−", "-")) for text in tab.page.locator("[data-coefficient]").all_inner_texts()]
    assert shown == pytest.approx(np.polyfit(sample.u, sample.v, 1)[::-1], rel=1e-3)
