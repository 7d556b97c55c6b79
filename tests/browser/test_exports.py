from io import BytesIO

import pandas as pd
import pytest
from playwright.sync_api import expect

import descentlab
from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.exports import KINDS

LINK = "?surface=ellipse&method=momentum&eta=1/L&beta=0.5&steps=12&vs=sgd"
INK_AT_THE_HEAD = """(host, color) => {
  const canvas = [...host.querySelectorAll("canvas")].at(-1);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const hits = [];
  for (let i = 0; i < data.length; i += 4) {
    if (String(data.subarray(i, i + 4)) === color) hits.push(i / 4 % canvas.width);
  }
  return hits.reduce((sum, x) => sum + x, 0) / hits.length / canvas.width;
}"""


def download(tab, kind):
    tab.page.get_by_text("Export ▾").click()
    with tab.page.expect_download(timeout=90_000) as started:
        tab.page.locator(f"[data-export={kind}]").click()
    assert started.value.suggested_filename.endswith(f".{kind}")
    return started.value.path().read_bytes()


def open_saved(tab, path):
    tab.page.get_by_text("Export ▾").click()
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Open an exported JSON…").click()
    chooser.value.set_files(path)


@pytest.mark.served_only
def test_each_download_is_the_file_that_python_saves(visit, tmp_path):
    tab, runs = visit(LINK), descentlab.compare(LINK, bounds="sharpest")  # as the page opens
    assert tab.page.locator("[data-export]").count() == len(KINDS)
    for kind in KINDS:
        assert download(tab, kind) == runs.save(tmp_path / f"a.{kind}").read_bytes(), kind

    tab.press("Step").page.get_by_text("Export ▾").click()
    tab.choose("Pictures show", "landscape").page.get_by_label("Title and verdict").uncheck()
    tab.page.keyboard.press("Escape")
    assert download(tab, "svg") == runs.save(tmp_path / "a.svg", at=1, panels="landscape", caption=False).read_bytes()


def test_the_numbers_and_code_that_are_downloaded_are_those_that_python_saves(visit, tmp_path):
    tab, runs = visit(LINK), descentlab.compare(LINK, bounds="sharpest")
    assert download(tab, "py") == runs.save(tmp_path / "a.py").read_bytes()
    (tmp_path / "a.json").write_bytes(download(tab, "json"))
    assert descentlab.compare(tmp_path / "a.json").verify()
    wanted = pd.read_csv(runs.save(tmp_path / "a.csv"))
    pd.testing.assert_frame_equal(pd.read_csv(BytesIO(download(tab, "csv"))), wanted, rtol=1e-14, atol=0)


def test_an_exported_json_file_opens_and_any_other_is_refused(visit, tmp_path):
    tab, runs = visit(), descentlab.compare(LINK)
    (tmp_path / "other.json").write_text("[1, 2]")
    open_saved(tab, tmp_path / "other.json")
    expect(tab.problem).to_contain_text("not a JSON file that Descent Lab exported")

    open_saved(tab, runs.save(tmp_path / "a.json"))
    expect(tab.verdict).to_contain_text("Momentum")
    assert tab.evaluate("lab.parts.link") == f"{runs.link}&theory=true"
    expect(tab.problem).to_have_count(0)


@pytest.fixture
def replay(browser, tmp_path):
    """Opens a result's HTML file with no network. No script may fail, and nothing may be asked for."""
    context, faults = browser.new_context(offline=True), []

    def open_file(result, **looks):
        page, address = context.new_page(), result.save(tmp_path / "a.html", **looks).as_uri()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults


def test_the_html_file_plays_offline(replay):
    run = descentlab.run(surface="bowl", eta=0.5, start=(-2, 0), window=(-3, 3, -2.5, 2.5), steps=5)
    page = replay(run)
    readout, color = page.locator(".readout"), ",".join(map(str, [*bytes.fromhex(THEMES["light"]["run0"][1:]), 255]))
    expect(readout).to_contain_text("f = 2.000")
    page.get_by_role("button", name="Step").click()
    expect(readout).to_contain_text("f = 0.5000")
    assert page.locator(".landscape").evaluate(INK_AT_THE_HEAD, color) == pytest.approx(1 / 3, abs=0.005)
    page.get_by_role("button", name="Animate").click()
    expect(readout).to_contain_text("step 5")
    expect(page.locator(".verdict")).to_contain_text("in 5 steps")


def test_markup_in_a_column_name_stays_text_in_the_html_file(replay):
    names = ["</script><img src=x>", "</title>'\"&amp;{{ 1 }}"]
    page = replay(descentlab.run(data=dict(zip(names, ([1, 2, 3], [2, 4, 7]), strict=True))))
    expect(page.get_by_role("heading")).to_have_text(f"Line fit of {names[1]} on {names[0]}")
    expect(page.locator(".readout")).to_contain_text("step 0")
    expect(page.locator("img")).to_have_count(0)


def test_a_replay_of_the_table_follows_the_playhead(replay):
    page = replay(descentlab.run(surface="bowl", eta=0.5, start=(3, 4), steps=30, stop="budget"), view="table")
    page.get_by_role("button", name="Step").click()
    expect(page.locator("tr[aria-current=step] > *")).to_have_text(["1", "1.5", "2", "3.125", "2.5", "0.5"])
    page.get_by_label("Playhead").fill("30")
    expect(page.locator("tbody th")).to_have_text([str(step) for step in range(20, 31)])


@pytest.mark.parametrize("more", [{}, {"relief": True}, {"formula": "x^2+y^2+z^2", "start": (3, 4, 5)}])
def test_a_replay_of_a_long_run_is_small_and_stops_only_at_steps_that_it_holds(replay, tmp_path, more):
    settings = {"formula": "x^2+y^2", "start": (3, 4), "eta": 1 - 1e-5, "steps": 60_000, "stop": "budget"} | more
    looks = {"relief": settings.pop("relief", False), "view": "table", "at": 30_001}
    page = replay(run := descentlab.run(**settings), **looks)
    assert (tmp_path / "a.html").stat().st_size < 1_200_000  # its iterates alone would take 2,600,000
    expect(page.get_by_text("the playhead skips the others")).to_be_visible()
    expect(step := page.locator("[data-reads=step]")).to_have_text("30001")
    for move in page.get_by_role("button", name="Step").click, lambda: page.get_by_label("Playhead").fill("45678"):
        before = step.inner_text()
        move()
        expect(step).not_to_have_text(before)
        expect(page.locator("tr[aria-current=step] > th")).to_have_text(step.inner_text())
        assert float(page.locator("[data-reads=loss]").inner_text()) == pytest.approx(
            run.loss[int(step.inner_text())], rel=1e-3
        )
        for row in page.locator("tbody tr").all_inner_texts():
            k, x = row.replace("−", "-").split()[:2]
            assert float(x) == pytest.approx(run.path[int(k), 0], rel=1e-5)


def test_a_replay_of_a_curves_table_has_one_coordinate(replay):
    page = replay(descentlab.run(formula="w^2", eta=0.25, start=3, steps=4), view="table")
    expect(page.locator("thead th")).to_have_text(["step", "w", "loss f", "|∇f|", "step size"])
    expect(page.locator("tr[aria-current=step] > *")).to_have_text(["0", "3", "9", "6", "0.25"])


def test_a_replay_of_one_step_works_out_each_step(replay):
    page = replay(descentlab.run(surface="bowl", eta=0.5, start=(3, 4)), view="step")
    expect(page.locator(".findings")).to_contain_text("Here f falls by 9.37.")
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".findings")).to_contain_text("From step 1 to 2")
    expect(page.locator(".findings")).to_contain_text("Here f falls by 2.34.")
    expect(page.get_by_role("img", name="The change in f along the line of this step.")).to_be_visible()


def test_a_replay_in_3d_can_be_turned(replay):
    page = replay(descentlab.run(surface="saddle"), relief=True)
    expect(page.locator(".readout")).to_contain_text("step 0")
    view = page.get_by_role("application", name="three dimensions")
    before = view.locator("canvas").first.evaluate("it => it.toDataURL()")
    view.press("ArrowLeft")
    page.wait_for_function("before => document.querySelector('.relief canvas').toDataURL() !== before", arg=before)


@pytest.mark.served_only
def test_3d_is_exported_as_it_has_been_turned(visit, tmp_path):
    tab = visit("?surface=saddle&steps=5&relief=true")
    tab.page.get_by_role("application", name="three dimensions").press("ArrowLeft")
    spin, tilt = tab.page.locator(".relief").evaluate("it => it.relief.angles")
    run = descentlab.run("?surface=saddle&steps=5&relief=true&bounds=sharpest")
    turned = download(tab, "svg")
    assert turned == run.save(tmp_path / "a.svg", spin=spin, tilt=tilt).read_bytes()
    assert turned != run.save(tmp_path / "a.svg").read_bytes()


def test_rows_are_attached_to_one_picture_by_ticking_a_box(visit):
    tab = visit("?surface=line-fit&steps=2&data=hours,score~1,52.6071~2,61~4,70")
    tab.page.get_by_text("Export ▾").click()
    tab.page.get_by_label("Attach your table’s rows").check()
    tab.page.keyboard.press("Escape")
    assert b"52.6071" in download(tab, "html")
    assert b"52.6071" not in download(tab, "html")
