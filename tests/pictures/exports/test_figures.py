import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from pypdf import PdfReader

import descentlab
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.mathematics.losses.window import Window
from descentlab.pictures.charts.axes import linear_axis, log_axis
from descentlab.pictures.charts.chart import Area, Arrow, Chart, Contours, Dots, Flipbook, Line, Raster, Track
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.charts.thinning import frame_steps
from descentlab.pictures.exports.animation import MOST_FRAMES
from descentlab.pictures.exports.subplot import Panel

LIGHT = THEMES["light"]
TEN = linear_axis("", 0, 10)
ODD_NAMES = ['=1+1 $a$ <b>&"', "</script>\x01'\\frac{$"]


def rgb(color):
    return tuple(round(255 * channel) for channel in to_rgb(color))


def texts(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def count(image, color):
    return (abs(np.asarray(image.convert("RGB"), dtype=int) - rgb(color)).max(axis=2) < 12).sum()


def painted(chart, playhead=0):
    """The colour at a place in a chart, given as shares of its width and height."""
    figure, file = Figure((200 / 72, 200 / 72)), io.BytesIO()
    Panel(figure.add_axes((0, 0, 1, 1)), Frame(chart, 200, 200), LIGHT, False).draw_at(playhead)
    figure.savefig(file, dpi=216)
    image = Image.open(file).convert("RGB")
    return lambda across, up: image.getpixel((int(across * image.width), int((1 - up) * image.height)))


@pytest.mark.parametrize(
    "mark",
    [
        Line([1, 5], [1000, 1000], "run1", width=3),
        Line([3, 3], [1e-300, 1e300], "run1", width=3),
        Area([2, 4, 4, 2], [0, 0, 1e4, 1e4], "run1"),
        Dots(3, 1000, "run1"),
        Dots([3], [1000], "run1", radius=6, shape="cross"),
        Dots([2.6], [1000], "run1", radius=8, shape="ring"),
        Arrow([3, 3], [10, 1e4], "run1"),
        Track([1, 3, 9], [1, 1000, 1000], "run1", steps=np.array([0, 5, 6])),
        Flipbook([[9], [3], [9]], [[1000], [1000], [1000]], "run1", steps=np.array([0, 4, 6]), radius=4),
        Flipbook([1, 5], [[1, 1], [1000, 1000]], "run1", steps=np.array([0, 5])),
    ],
)
def test_every_kind_of_mark_lands_where_its_axes_put_it(mark):
    color_at = painted(Chart(TEN, log_axis("", 1, 1e4), [mark], ""), playhead=5)
    assert color_at(0.3, 0.75) == rgb(LIGHT["run1"])
    assert color_at(0.9, 0.752) != rgb(LIGHT["run1"])


def test_a_raster_has_its_first_row_at_the_bottom():
    pixels = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [0, 0, 0, 0]]], dtype=np.uint8)
    color_at = painted(Chart(TEN, TEN, [], "", Raster(pixels, Window(0, 10, 0, 5))))
    corners = [color_at(across, up) for up in (0.1, 0.4) for across in (0.2, 0.8)]
    assert corners == [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]


def test_a_hole_in_a_contour_stays_open():
    ring = np.array([[1, 9, 9, 1, 1, np.nan, 4, 4, 6, 6, 4], [1, 1, 9, 9, 1, np.nan, 4, 6, 6, 4, 4]])
    color_at = painted(Chart(TEN, TEN, [], "", Contours((ring,), (0.0,), Window(0, 10, 0, 10))))
    assert (color_at(0.2, 0.5), color_at(0.5, 0.5)) == (rgb(LIGHT["low"]), (255, 255, 255))


@given(st.lists(st.tuples(*[st.integers(-150, 250).map(lambda n: n + 0.25)] * 2), min_size=2, max_size=6))
def test_clipping_keeps_exactly_the_length_that_is_inside(corners):
    frame, line = Frame(Chart(TEN, TEN, [], ""), 100, 80), np.array(corners)
    samples = np.linspace(line[:-1], line[1:], 4000)
    inside = frame.holds(samples).mean(axis=0) @ np.hypot(*np.diff(line, axis=0).T)
    assert np.nansum(np.hypot(*np.diff(frame.clip(line), axis=0).T)) == pytest.approx(inside, abs=1)


def test_figures_carry_a_link_that_makes_the_same_run(tmp_path):
    run = descentlab.run(surface="ellipse", method="momentum", eta="1/L", steps=8)
    svg, pdf, png, gif = (run.save(tmp_path / f"a.{kind}", theme="dark") for kind in ("svg", "pdf", "PNG", "gif"))
    (link,) = {
        ElementTree.parse(svg).findtext(".//{*}description"),
        PdfReader(pdf).metadata.subject,
        Image.open(png).info["Description"],
        Image.open(gif).info["comment"].decode(),
    }
    again = descentlab.run(link)
    assert np.array_equal(again.path, run.path)
    assert again.save(tmp_path / "b.svg").read_bytes() == svg.read_bytes()
    assert Image.open(png).convert("RGB").getpixel((0, 0)) == rgb(THEMES["dark"]["paper"])
    assert "Ellipse, κ = 25, L = 9" in PdfReader(pdf).pages[0].extract_text()


def test_a_comparison_names_every_run_and_one_of_them_can_be_saved_alone(tmp_path):
    runs = descentlab.compare("gd,eta=0.2", "momentum,eta=0.05,beta=0.75", surface="ellipse")
    gd = f"GD (η = 0.2) reaches the minimum in {runs[0].steps} steps."
    momentum = f"Momentum (η = 0.05, β = 0.75) reaches the minimum in {runs[1].steps} steps."
    assert {gd, momentum, "start", "minimum", "step k"} <= {*texts(runs.save(tmp_path / "a.svg"))}
    assert {gd, momentum} & {*texts(runs[1].save(tmp_path / "a.svg"))} == {momentum}

    bare = texts(runs.save(tmp_path / "a.svg", panels="charts", caption=False))
    assert {"GD (η = 0.2)", "step k"} <= {*bare}
    assert not any("start" in text or "Ellipse" in text or "reaches" in text for text in bare)
    assert "step k" not in texts(runs.save(tmp_path / "a.svg", panels="landscape"))
    assert "step 7" in texts(runs.save(tmp_path / "a.svg", at=7))


@pytest.mark.parametrize("name", VIEWING["view"].options())
def test_every_view_is_drawn_with_its_own_charts(name, tmp_path):
    view = descentlab.view(name, surface="bowl", method="sgd", steps=12, seeds=5)
    shown = texts(view.save(tmp_path / "a.svg"))
    assert ("Bowl" in shown) == (name != "scaling")
    assert all(chart.y.label in shown for chart in view.charts)


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("loss", {"surface": "bowl"}, "Guarantee (PL rate): fₖ − f* ≤ (1 − 2μη(1 − Lη/2))ᵏ Δ, where Δ is f − f*"),
        ("loss", {"surface": "bowl", "eta": 0.5}, "by 10⁶: at most 10 promised, 10 measured."),
        ("loss", {"vs": "momentum"}, "For GD (η = 0.2):"),
        ("step", {"start": (3, 4), "eta": 0.5}, "a fall of at least 9.37. Here f falls by 9.37."),
        ("step", {"start": (3, 4), "eta": 3, "steps": 9}, "promises no fall. Here f rises by 37.5."),
        ("scaling", {}, "Fitted slopes: GD 1.00; Momentum 0.55; Nesterov 0.42."),
        ("holds", {"surface": "trough"}, "strongly convex: refuted"),
    ],
)
def test_the_caption_carries_the_mathematics(name, settings, said, tmp_path):
    view = descentlab.view(name, **settings)
    assert said in " ".join(texts(view.save(tmp_path / "a.svg")))
    assert said not in " ".join(texts(view.save(tmp_path / "a.svg", caption=False)))
    assert said in view.save(tmp_path / "a.html").read_text(encoding="utf-8")


def test_scaling_is_exported_without_the_surface_and_run_that_it_does_not_use(tmp_path):
    view = descentlab.view("scaling", surface="bowl")
    shown = texts(view.save(tmp_path / "a.svg"))
    assert "Steps against κ" in shown
    assert not any("start" in text or "reaches" in text for text in shown)
    assert "reaches the minimum" not in view.save(tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_map_has_its_key_and_alone_has_no_legend_of_runs(tmp_path):
    view = descentlab.view("maps", surface="ellipse", method="momentum", steps=60)
    shown = texts(view.save(tmp_path / "a.svg", panels="charts"))
    assert {"diverges", "unfinished", "minimum in {} to {} steps".format(*view.findings.key.steps)} <= {*shown}
    assert not any("Momentum (" in text for text in shown)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"surface": "ellipse", "eta": 0.25}, "out of view from step 2"),
        ({"surface": "rosenbrock", "eta": 1e30}, "out of view from step 1"),
        ({"formula": "sqrt(x) + y^2", "start": (1, 1)}, "undefined here"),
        ({"surface": "bowl", "start": (0, 0)}, "start"),
        ({"surface": "bowl", "start": (1e50, 1e50), "steps": 2}, "minimum"),
        ({"formula": "1 + 0x"}, "f(x) = 1 + 0x"),
    ],
)
def test_runs_that_go_badly_still_make_pictures(settings, words, tmp_path):
    run = descentlab.run(**settings)
    svg = run.save(tmp_path / "a.svg")
    assert words in texts(svg)
    paths = ElementTree.parse(svg).iterfind(".//{*}path[@d]")
    assert max(abs(float(word)) for path in paths for word in path.get("d").split() if not word.isalpha()) < 1e5
    assert Image.open(run.save(tmp_path / "a.gif", panels="landscape")).n_frames == len(
        frame_steps(run.steps, MOST_FRAMES)
    )


def test_column_names_stay_text(tmp_path):
    run = descentlab.run(data=dict(zip(ODD_NAMES, ([1, 2, 3], [2, 4, 7]), strict=True)), steps=3)
    title = f"Line fit of {ODD_NAMES[1]} on {ODD_NAMES[0]}".replace("\x01", " ")
    assert title in texts(run.save(tmp_path / "a.svg"))
    assert PdfReader(run.save(tmp_path / "a.pdf")).metadata.title == title
    assert ODD_NAMES[1] not in run.save(tmp_path / "a.html").read_text(encoding="utf-8")


def test_the_path_grows_from_frame_to_frame(tmp_path):
    run = descentlab.run(surface="ellipse", steps=6)
    frames = ImageSequence.Iterator(Image.open(run.save(tmp_path / "a.gif", panels="landscape")))
    bright = [count(frame, LIGHT["run0"]) for frame in frames]
    assert len(bright) == 7
    assert frames[0].convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert (np.diff(bright) > 0).all()


@given(st.integers(0, 10**6))
def test_an_animation_has_few_frames_and_skips_no_early_step(last):
    steps = frame_steps(last, MOST_FRAMES)
    assert len(steps) <= MOST_FRAMES
    assert steps[:5] == list(range(min(5, last + 1)))
    assert steps[-1] == last


def test_the_callers_matplotlib_settings_neither_matter_nor_change(tmp_path):
    run = descentlab.run(steps=2)
    plain = run.save(tmp_path / "a.svg").read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "svg.fonttype": "path"}):
        assert run.save(tmp_path / "a.svg").read_bytes() == plain
        assert matplotlib.rcParams["svg.fonttype"] == "path"


def test_libraries_load_only_when_a_file_needs_them(tmp_path):
    script = """
import sys, descentlab
heavy = lambda: sorted({"panel", "bokeh", "matplotlib", "matplotlib.pyplot"} & {*sys.modules})
for kind in ("json", "csv", "py", "html"):
    descentlab.run(steps=2).save("a." + kind)
print(heavy())
descentlab.run(steps=2).save("a.png")
print(heavy())
"""
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.splitlines() == ["[]", "['matplotlib']"]
