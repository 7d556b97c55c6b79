import numpy as np
import pytest
from playwright.sync_api import expect

HOURS = np.arange(600) / 50
SCORES = np.round(40 + 3 * HOURS + 5 * np.sin(np.arange(600.0)), 2)
ROWS = [f"{u};{v};{'ja' if v > 55 else 'nein'}".replace(".", ",") for u, v in zip(HOURS, SCORES, strict=True)]
FILE = "\r\n".join(["Übung;Punkte;bestanden", *ROWS, "3;;"]).encode("utf-8-sig")


def upload(tab, content=FILE):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload").click()
    chooser.value.set_files({"name": "class.csv", "mimeType": "text/csv", "buffer": content})


def expect_rows(tab, text):
    expect(tab.page.locator(".source summary")).to_contain_text(text)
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
