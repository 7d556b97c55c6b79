import re

import numpy as np
import pytest
from playwright.sync_api import expect

import descentlab

HOURS = np.arange(600) / 50
SCORES = np.round(40 + 3 * HOURS + 5 * np.sin(np.arange(600.0)), 2)
ROWS = [f"{u};{v};{'ja' if v > 55 else 'nein'}".replace(".", ",") for u, v in zip(HOURS, SCORES, strict=True)]
FILE = "\r\n".join(["Übung;Punkte;bestanden", *ROWS, "3;;"]).encode("utf-8-sig")


def upload(tab, content=FILE):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload").click()
    chooser.value.set_files({"name": "class.csv", "mimeType": "text/csv", "buffer": content})


def expect_rows(tab, text):
    expect(tab.page.locator(".source summary")).to_contain_text(re.compile(f"^{text}"))
    tab.settle()


def test_an_uploaded_file_is_fitted_as_the_run_plays(visit):
    tab = visit("?surface=line-fit")
    upload(tab)
    expect_rows(tab, "600 rows, 1 left out")
    tab.page.get_by_label("Standardize").check()
    expect(tab.page.locator(".kappas .current")).to_have_text("1")
    tab.settle()
    picture = "[...lab.plots.fit.host.querySelectorAll(':scope > canvas')].at(-1).toDataURL()"
    before = tab.evaluate(picture)
    tab.button("Animate").click()
    expect(tab.readout).to_contain_text(f"step {tab.evaluate('lab.player.last')}")
    shown = [float(text) for text in tab.page.locator("[data-coefficient]").all_inner_texts()]
    assert shown == pytest.approx(np.polyfit(HOURS, SCORES, 1), rel=1e-3)
    assert tab.evaluate(picture) != before
    tab.choose("More surfaces", "logistic")
    assert tab.settings["columns"] == "Übung,bestanden"


def test_an_upload_comes_back_for_its_own_link_only(visit):
    tab = visit("?surface=line-fit")
    upload(tab)
    expect_rows(tab, "600 rows")
    tab.choose("Feature column", "Punkte")
    tab.page.wait_for_function("location.search.includes('columns=Punkte') && sessionStorage.length")
    settings = tab.settings
    assert settings["data"] == "upload"
    tab.button("Copy link").click()
    expect(tab.page.locator(".notice")).to_contain_text("not in it")

    tab.page.reload()
    expect_rows(tab, "600 rows")
    with tab.page.expect_event("load"):
        tab.evaluate("void lab.address.comeBack(() => 3)")  # as after a lost connection
    expect_rows(tab, "600 rows")
    expect(tab.readout).to_contain_text("step 3")
    assert tab.settings == settings
    expect(tab.problem).to_have_count(0)

    tab.page.goto(tab.page.url.partition("?")[0] + "?surface=line-fit&data=upload")
    expect(tab.problem).to_contain_text("load it yourself")
    expect_rows(tab, "24 rows")


def test_cells_are_pasted_or_a_file_is_dropped(visit):
    tab = visit("?surface=line-fit")
    tab.button("Paste").click()
    tab.page.locator("#pasted").fill("größe\tb\n1\t2\n2\t5\n3\t4\n")
    tab.button("Use this table").click()
    expect_rows(tab, "3 rows")
    assert tab.settings["data"] == "upload"

    tab.press("Bowl")
    dropped = tab.page.evaluate_handle(
        "text => { const all = new DataTransfer(); all.items.add(new File([text], 'a.csv')); return all }",
        "a,b\n1,2\n2,3\n3,5\n4,4\n",
    )
    tab.landscape.dispatch_event("drop", {"dataTransfer": dropped})
    expect_rows(tab, "4 rows")


def test_a_file_over_the_limit_is_not_sent(visit):
    tab = visit("?surface=line-fit")
    tab.evaluate("void (lab.channel.send = () => { throw new Error('sent') })")
    upload(tab, b"1,2\n" * 2_600_000)
    expect(tab.page.locator(".notice")).to_contain_text("10 MB")


SMALL = b"id,hours,score\n1,1.5,47.125\n2,4,61.5\n3,6,69\n4,9,88\n"


def reload(tab):
    assert tab.settings["data"]
    tab.page.reload()


def another_tab(tab, url=None):
    """In the same browser. Without an address it is a copy, which starts with the first one's session storage."""
    if url:
        (page := tab.page.context.new_page()).goto(url)
    else:
        with tab.page.expect_popup() as opened:
            tab.page.evaluate("void open(location.href)")
        page = opened.value
    return type(tab)(page).settle()


def test_a_link_and_its_file_give_the_senders_run(visit):
    sender = visit("?surface=line-fit&method=sgd")
    upload(sender)
    expect_rows(sender, "600 rows")
    sender.choose("Feature column", "Punkte")
    expect(sender.page.get_by_label("Target column")).to_have_value("Übung")
    sender.press("16").type("Learning rate η", "0.00001")
    sender.landscape.click(position={"x": 200, "y": 200})
    sent = sender.settings

    receiver = visit(url=sender.page.url)
    expect(receiver.problem.locator("p")).to_have_text([re.compile("does not hold its table, with the columns")])
    reload(receiver)
    expect(receiver.problem).to_contain_text("load it yourself")
    receiver.press("Dismiss")
    upload(receiver)
    expect_rows(receiver, "600 rows")
    assert receiver.settings == sent
    assert receiver.evaluate("[...lab.parts.run.x]") == sender.evaluate("[...lab.parts.run.x]")


def test_rows_reach_a_link_only_by_their_own_button(visit):
    tab = visit("?surface=line-fit", permissions=["clipboard-read", "clipboard-write"])
    upload(tab, SMALL)
    expect_rows(tab, "4 rows")
    copied = {}
    for button, notice in {"Copy link": "not in it", "Copy link with rows": "Anyone who gets it"}.items():
        tab.button(button).click()
        expect(tab.page.locator(".notice")).to_contain_text(notice)
        copied[button] = tab.page.evaluate("navigator.clipboard.readText()")
    assert "47.125" not in copied["Copy link"] + tab.page.url
    receiver = visit(url=copied["Copy link with rows"])
    reload(receiver)
    expect_rows(receiver, "4 rows")
    assert receiver.settings["data"].startswith("hours,score~1.5,47.125")


def test_each_tab_keeps_its_own_table_and_no_other_can_read_it(visit):
    first = visit("?surface=line-fit")
    upload(first)
    expect_rows(first, "600 rows")
    assert first.settings["data"] == "upload"
    copy = another_tab(first)
    expect_rows(copy, "600 rows")
    upload(copy, SMALL)
    expect_rows(copy, "4 rows")
    for tab, rows in ((first, "600 rows"), (copy, "4 rows")):
        reload(tab)
        expect_rows(tab, rows)

    stranger = another_tab(first, first.page.url)
    expect(stranger.problem).to_contain_text("load it yourself")
    stored = "async () => sessionStorage.length + localStorage.length + (await indexedDB.databases()).length"
    assert stranger.page.evaluate(stored) == 0


def test_a_closed_tab_that_is_reopened_later_has_forgotten_its_table(visit):
    tab = visit("?surface=line-fit")
    upload(tab, SMALL)
    expect_rows(tab, "4 rows")
    tab.page.evaluate("Date.now = () => performance.timeOrigin - 3600_000")  # so it is left an hour before it opens
    reload(tab)
    expect(tab.problem).to_contain_text("load it yourself")
    assert tab.page.evaluate("sessionStorage.length") == 0


def test_a_dropped_json_file_opens_as_an_experiment_and_survives_a_reload(visit, tmp_path):
    run = descentlab.run(data=(HOURS, SCORES), method="momentum", eta=0.003, steps=20)
    tab = visit()
    dropped = tab.page.evaluate_handle(
        "text => { const all = new DataTransfer(); all.items.add(new File([text], 'a.json')); return all }",
        run.save(tmp_path / "a.json").read_text(),
    )
    tab.landscape.dispatch_event("drop", {"dataTransfer": dropped})
    expect_rows(tab, "600 rows")
    tab.type("Momentum β", "0.5")
    reload(tab)
    expect_rows(tab, "600 rows")
    assert (tab.settings["eta"], tab.settings["beta"]) == ("0.003", "0.5")


def test_what_was_read_is_shown_and_can_be_corrected(visit):
    tab = visit("?surface=line-fit")
    upload(tab, SMALL + b"Total,20.5,265.625\n")
    expect(tab.problem).to_contain_text("Line 6")
    tab.button("Leave out line 6").click()
    expect_rows(tab, "4 rows")
    expect(tab.page.locator(".passed-over")).to_contain_text("“id” (row numbers or identifiers)")
    tab.button("See what was read").click()
    dialog = tab.page.get_by_role("dialog", name="What was read")
    expect(dialog.get_by_role("row").nth(1)).to_have_text("21.547.125")
    dialog.get_by_label("Leave out lines").fill("2,6")
    tab.page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Left out lines 2, 6")
    reload(tab)
    expect_rows(tab, "3 rows")
