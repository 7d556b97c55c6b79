"""Every lesson part and tab, on every screen, in the wide font that all these tests use."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from descentlab.experiment.course.lessons import lessons
from descentlab.experiment.settings.viewing import VIEWING

UNREADABLE_TEXT = Path(__file__).with_name("unreadable_text.js").read_text(encoding="utf-8")
UPRIGHT, SIDEWAYS, PROJECTOR = (390, 844), (844, 390), (1024, 768)
SCREENS = (UPRIGHT, SIDEWAYS, PROJECTOR, (1280, 720), (1920, 1080))
ETA = "[data-slide=eta]"

# Sizes are observed after a frame's callbacks, so only the second frame knows whether Python has been asked anything.
AT_REST = """async (root, action) => {
    const frame = () => new Promise(requestAnimationFrame);
    const givingUp = performance.now() + 120_000; // Playwright would wait for ever
    if (action) root.lab.send(action);
    for (let calm = 0; calm < 2; calm = root.ariaBusy === "false" ? calm + 1 : 0) {
        if (performance.now() > givingUp) throw new Error(`Still busy after ${JSON.stringify(action)}`);
        if (root.lab.player.playing) root.lab.player.seek(Infinity);
        await frame();
    }
}"""


def size(screen):
    return dict(zip(("width", "height"), screen, strict=True))


def come_to_rest(tab, **action):
    tab.page.locator(".lab").evaluate(AT_REST, action or None)
    return tab


def unreadable_text(tab):
    return tab.page.locator(".lab").evaluate(UNREADABLE_TEXT)


def links():
    for name, lesson in lessons().items():
        for part in range(1, len(lesson.step) + 1):
            yield f"?lesson={name}&part={part}&revealed=true"
    for view in VIEWING["view"].options():
        yield f"?surface=ellipse&vs=momentum&theory=true&view={view}{'&sigma=0.5' * (view == 'noise')}"
    yield from ("?theory=false", "?surface=parabola&theory=false&view=table")


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_no_text_is_cut_off_or_overprinted(visit, screen):
    """A lesson's strip keeps room for its longest text, so an answer stands for its question too."""
    tab, faults = visit(viewport=size(screen)), {}
    for link in links():
        come_to_rest(tab, do="open_link", link=f"{link}&present={screen == PROJECTOR}")
        assert tab.problem.count() == 0, link
        faults[link] = unreadable_text(tab)
    assert {link: found for link, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    ("query", "style", "fault"),
    [
        ("", ".at-step { width: 1em; min-width: 0 !important; overflow: hidden }", "“step” is cut off"),
        ("", ".at-loss { translate: -5.6em }", "“loss f =” overlaps “step”"),
        ("?present=true", ".tabs { margin-top: 100vh }", "“Loss” is cut off"),
    ],
)
def test_spoilt_text_is_found(visit, query, style, fault):
    tab = visit(query)
    assert fault not in unreadable_text(tab)
    tab.page.add_style_tag(content=style)
    assert fault in unreadable_text(tab)


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS], ids=str)
def test_a_phone_shows_the_main_picture_with_eta_and_keeps_messages_in_view(visit, screen):
    tab = visit(viewport=size(screen))
    each_lesson = (f"?lesson={name}&student=7" for name in lessons())  # a task offers η only once it has a name
    for link in ("?theory=false", "?surface=line-fit", *each_lesson):
        come_to_rest(tab, do="open_link", link=link)
        model = tab.page.locator("[data-slot=model]")
        leading = model if model.is_visible() else tab.landscape
        for part in (leading, tab.page.locator(ETA)):
            expect(part, link).to_be_in_viewport(ratio=0.99)
        assert leading.bounding_box()["height"] > 200, link
    come_to_rest(tab, do="open_link", link="?surface=bowl")
    tab.box("Start x").evaluate("box => box.scrollIntoView()")
    expect(tab.type("Start x", "far").problem).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("screen", [(700, 450), (500, 700)], ids=str)
def test_eta_holds_still_in_a_frame_while_the_verdict_grows(visit, screen):
    tab = visit("?surface=ellipse&hide=all,-eta,-charts,-verdict,-playback", viewport=size(screen))
    tab.page.add_style_tag(content=".lab .verdict { min-height: 0 !important }")
    places, heights = set(), set()
    for eta in (0.0001, 0.1, 5):
        come_to_rest(tab, do="change", values={"eta": eta})
        places.add(tab.page.locator(ETA).bounding_box()["y"])
        heights.add(tab.verdict.bounding_box()["height"])
    assert len(places) == 1 < len(heights)


@pytest.mark.parametrize("screen", [UPRIGHT, PROJECTOR], ids=str)
def test_the_caption_of_the_3d_view_has_its_own_room(visit, screen):
    tab = visit("?surface=rosenbrock&relief=true&present=true", viewport=size(screen))
    expect(tab.page.locator(".relief-caption")).to_contain_text("Drag to turn")
    picture, caption = (tab.page.locator(name).bounding_box() for name in (".relief", ".relief-caption"))
    assert 200 < picture["height"] <= caption["y"] - picture["y"] + 0.5


def test_hiding_the_insight_gives_no_answer_until_the_run_is_played(visit):
    """A run that settles and one that diverges look the same at their start."""
    tab = visit("?surface=ellipse&eta=0.1&hide=insight")
    marks = "all => all.map(canvas => canvas.toDataURL())"
    canvases = tab.landscape.locator("> canvas")
    come_to_rest(tab)
    settling = canvases.evaluate_all(marks)
    come_to_rest(tab, do="change", values={"eta": 0.3})
    assert canvases.evaluate_all(marks) == settling
    expect(tab.page.locator(".landmarks")).to_be_hidden()
    expect(tab.page.locator(".unstable")).to_be_hidden()
    tab.press("Step")
    expect(tab.readout).to_contain_text("step 1")  # which is written in the frame that draws it
    assert canvases.evaluate_all(marks) != settling
