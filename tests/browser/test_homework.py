import csv
import re
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from courses import write_course
from harness import COMMAND, static_site
from playwright.sync_api import expect

from descentlab.experiment.homework.variants import variant

VARY = {"L": [3, 30], "kappa": [5, 20]}
NAME, ETA = "Your name or number", "Learning rate η"


def feedback(tab):
    return tab.page.locator(".feedback")


def handed_in(tab):
    tab.press("Hand in")
    return tab.page.get_by_role("textbox", name="Your answers").input_value()


def test_a_course_is_published_solved_handed_in_and_marked(visit, tmp_path):
    course, hand_ins = write_course(tmp_path / "course"), tmp_path / "in"
    own = {name: variant(VARY, "sheet-2", 2, name) for name in ("Zoë Li", "s18")}
    edges = {name: f"{2 / float(numbers['L']):.4f}" for name, numbers in own.items()}
    with static_site(tmp_path / "site", "--course", course) as address:
        tab = visit("?lesson=sheet-2", url=address).type(NAME, "Zoë Li")
        expect(feedback(tab)).to_contain_text("135 steps (95 too many)")
        expect(feedback(tab.type(ETA, "0.2"))).to_contain_text("Goal met")
        expect(tab.press("Next").page.locator(".said")).to_contain_text(own["Zoë Li"]["kappa"])
        expect(feedback(tab.type(ETA, edges["s18"]))).to_contain_text("Not yet")
        expect(feedback(tab.type(ETA, edges["Zoë Li"]))).to_contain_text("Goal met")

        tab.page.goto(f"{address}?lesson=sheet-2")  # she comes back by the teacher's link
        expect(tab.settle().type(NAME, " ZOË  li").page.locator(".handing")).to_contain_text("2 of 2 tasks met")
        with tab.page.expect_download() as download:
            tab.press("Hand in").press("Save as a file")
        download.value.save_as(hand_ins / download.value.suggested_filename)
        tab.page.get_by_text("On a shared computer").click()
        expect(tab.press("Clear my answers").box(NAME)).to_have_value("")
        assert tab.page.evaluate("Object.keys(localStorage).filter((name) => name.includes('answers'))") == []

        # The next student at that computer loosens the tolerance, in the address and then in the hand-in.
        tab.page.goto(f"{address}?lesson=sheet-2&part=1&student=s18&eta=0.06&tol=0.5")
        expect(tab.settle().problem).to_contain_text("tol: This task fixes it")
        expect(feedback(tab)).to_contain_text("Not yet")
        expect(feedback(tab.press("Next").type(ETA, edges["s18"]))).to_contain_text("Goal met")
        (hand_ins / "s18.txt").write_text(handed_in(tab).replace("eta=0.06", "eta=0.06&tol=0.5"), encoding="utf-8")

    marks = tmp_path / "marks.csv"
    done = subprocess.run([*COMMAND, "check", course, hand_ins, "--output", marks], capture_output=True, check=True)
    assert [*csv.reader(marks.read_text(encoding="utf-8-sig").splitlines())] == [
        ["student", "sheet-2 part 1", "sheet-2 part 2", "total"],
        ["s18", "0", "2", "2"],
        ["ZOË li", "3", "2", "5"],
    ]
    assert done.stderr.decode().strip() == "s18, sheet-2 part 1: Ignored in s18.txt, as the task fixes it: tol."


def test_clicks_and_keys_change_nothing_fixed_and_two_tabs_keep_both_answers(visit):
    tab = visit("?lesson=problem-set&part=4&student=s17")
    before = tab.settings, tab.evaluate("lab.parts.start")
    tab.landscape.click(position={"x": 300, "y": 300})
    expect(tab.problem).to_contain_text("You may change η and β")
    for key in "hsmn":
        tab.page.keyboard.press(key)
    assert (tab.settings, tab.evaluate("lab.gestures.start")) == before

    other = type(tab)(tab.page.context.new_page())
    other.page.goto(tab.page.url.split("?")[0] + "?lesson=problem-set&part=1&student=S17&eta=0.4")
    expect(feedback(other.settle())).to_contain_text("Goal met")
    expect(tab.type(ETA, "0.28").type("Momentum β", "0.66").page.locator(".handing")).to_contain_text("2 of 9")
    assert handed_in(tab).count("lesson=problem-set") == 2
    assert not [
        each for each in Axe().run(tab.page).response["violations"] if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
)
def test_without_storage_the_page_works_and_says_so(visit, refusal):
    tab = visit("?lesson=problem-set&student=s17")
    expect(tab.page.locator(".unkept")).to_be_hidden()
    tab.page.evaluate(f"() => {{ {refusal} }}")
    expect(feedback(tab.type(ETA, "0.4"))).to_contain_text("Goal met")
    expect(tab.page.locator(".unkept")).to_be_visible()
    assert "part=1&student=s17&eta=0.4" in handed_in(tab)


def test_hand_in_stays_open_while_the_answer_just_typed_is_judged(visit):
    tab = visit("?lesson=problem-set&student=s17")
    tab.press("Hand in").evaluate("lab.send({ do: 'change', values: { eta: 0.45 } })")
    expect(tab.page.locator(".solved")).to_be_attached()
    expect(tab.page.locator(".hand-in")).to_be_visible()
    expect(tab.page.get_by_role("textbox", name="Your answers")).to_have_value(re.compile("eta=0.45"))
