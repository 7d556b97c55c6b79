"""The page, the replay and a figure paint the same shapes."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect

import descentlab
from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.exports.figure import Drawing

CELLS = 24
WINDOW = "&window=-3,3,-2.5,2.5"


def inked(image):
    """Which cells of a coarse grid hold the first run's colour."""
    color = 255 * np.array(to_rgb(THEMES["light"]["run0"]))
    rows, columns = np.nonzero(abs(np.asarray(image.convert("RGB")) - color).max(axis=2) < 45)
    return {*zip(rows * CELLS // image.height, columns * CELLS // image.width, strict=True)}


def strays(cells, others):
    return [(a, b) for a, b in cells if not any(abs(a - c) <= 1 and abs(b - d) <= 1 for c, d in others)]


@pytest.mark.parametrize(
    "link",
    [
        "?surface=ellipse&eta=0.23",
        "?surface=ellipse&eta=0.23&steps=45",
        "?surface=bowl&method=sgd&sigma=3",
        "?surface=ellipse&method=momentum",
    ],
)
def test_a_figure_has_ink_where_the_page_has_and_nowhere_else(visit, link):
    tab = visit(link + WINDOW)
    tab.page.locator(".scenery").evaluate(
        "it => Object.assign(it.style, {flex: 'none', width: '600px', height: '500px'})"
    )
    tab.evaluate("(lab.player.seek(Infinity), new Promise(done => setTimeout(done, 100)))")
    tab.settle().evaluate("(lab.plots.landscape.chart.shapes.forEach(it => it.labels = []), lab.gestures.reframe())")
    page = inked(Image.open(io.BytesIO(tab.landscape.screenshot())))

    subject = descentlab.compare(link + WINDOW)._subject({"panels": "landscape"})
    drawing, file = Drawing(subject, subject.last_step), io.BytesIO()
    drawing.draw_at(subject.last_step)
    axes = drawing.figure.axes[0]
    for text in axes.texts:
        text.set_visible(False)
    inches = axes.bbox.transformed(drawing.figure.dpi_scale_trans.inverted())
    drawing.figure.savefig(file, dpi=100, bbox_inches=inches)
    figure = inked(Image.open(file))
    assert len(page) > 15
    assert (strays(page, figure), strays(figure, page)) == ([], [])


def test_the_exit_step_is_that_of_the_picture_on_screen_before_and_after_zooming(visit):
    tab = visit("?surface=bowl&eta=2.02&start=1,0&window=-2,2,-2,2", viewport={"width": 1420, "height": 768})
    for _ in range(2):
        tab.page.wait_for_function(
            """() => {
              const { chart, frame } = document.querySelector(".lab").lab.plots.landscape;
              const first = Math.ceil(Math.log(frame.box[1]) / Math.log(1.02));
              return chart.shapes.at(-1).labels[0].text === `out of view from step ${first}`;
            }"""
        )
        tab.landscape.press("-")
        tab.settle()


def test_3d_is_painted_without_context_reset(visit):
    tab = visit()
    tab.page.evaluate("delete CanvasRenderingContext2D.prototype.reset")  # as in Safari 16.4
    tab.press("3D")
    tab.page.wait_for_function(
        """() => {
          const canvas = document.querySelector(".relief canvas");
          return canvas?.getContext("2d").getImageData(canvas.width / 2, canvas.height * 0.6, 1, 1).data[3] > 0;
        }"""
    )


def test_a_run_that_leaves_the_picture_plays_with_no_traffic(visit):
    tab = visit("?surface=ellipse&eta=0.23&steps=12")
    tab.page.wait_for_function(
        """() => {
          const { chart, size } = document.querySelector(".lab").lab.plots.landscape;
          return Math.abs(chart.aspect - size[0] / size[1]) < 0.003;
        }"""
    )
    tab.settle().evaluate("(lab.sent = 0, lab.channel.send = () => lab.sent++, null)")
    tab.button("Animate").click()
    expect(tab.readout).to_contain_text("step 12")
    assert tab.evaluate("lab.sent") == 0
