"""Safari 16.4 is the oldest that is supported. It cannot be run here, so Chromium stands in with features removed."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

OLD_SAFARI = Path(__file__).with_name("old_safari.js")


@pytest.fixture
def old_safari(visit):
    def open_tab(*arguments, **options):
        tab = visit(*arguments, **options)
        tab.page.add_init_script(path=OLD_SAFARI)
        tab.page.reload()
        assert tab.settle().page.evaluate("document.body.checkVisibility") is None
        return tab

    return open_tab


@pytest.mark.parametrize("host", ["address", "notebook_address"])
def test_the_lessons_menu_opens_and_closes(old_safari, request, host):
    tab = old_safari(url=request.getfixturevalue(host))
    menu, opener = tab.page.locator(".lesson-menu"), tab.page.locator(".lesson-opener")
    elsewhere, lesson = tab.page.locator("h1"), menu.get_by_role("button").first
    for close in (lambda: tab.page.keyboard.press("Escape"), elsewhere.click, lesson.click):
        expect(menu).to_be_hidden()
        opener.click()
        expect(menu).to_be_in_viewport(ratio=0.99)
        close()
    expect(menu).to_be_hidden()
    expect(tab.page.locator(".lesson")).to_be_visible()


def test_a_change_is_drawn_announced_and_exported_in_every_view(old_safari):
    tab = old_safari("?surface=ellipse").press("Momentum")
    expect(tab.page.locator(".announcer")).to_contain_text("Momentum")
    for view in tab.page.locator(".tabs button:not(.enlarge)").all():
        view.click()
        expect(tab.settle().problem).to_have_count(0)
    tab.page.locator(".export > summary").click()
    with tab.page.expect_download(timeout=90_000) as download:
        tab.page.locator("[data-export=csv]").click()
    assert download.value.path().stat().st_size > 1000


def test_the_3d_surface_is_painted(old_safari):
    old_safari().press("3D").page.wait_for_function(
        """[...document.querySelectorAll('.relief canvas')].some(
            each => each.getContext('2d').getImageData(0, 0, 999, 999).data.some(Boolean))"""
    )


def test_a_table_is_uploaded_and_survives_a_reload(old_safari):
    tab = old_safari("?surface=line-fit")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.locator("[data-upload]").click()
    rows = "u,v\n" + "".join(f"{n},{2 * n + n % 3}\n" for n in range(700))
    chooser.value.set_files({"name": "rows.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    expect(tab.page.locator("[data-region=data]")).to_contain_text("700 rows")
    assert tab.settings["data"]
    tab.page.wait_for_function("sessionStorage.length")
    tab.page.reload()
    expect(tab.page.locator("[data-region=data]")).to_contain_text("700 rows")


def test_no_style_rule_is_nested_in_another(visit):
    """Safari 16.4 drops such a rule, and no script can make Chromium do the same."""
    nested = """() => {
        const all = parent => [...parent.cssRules ?? []].flatMap(rule => [rule, ...all(rule)]);
        const rules = [...document.querySelectorAll('body > style')].flatMap(style => all(style.sheet));
        return rules.length && rules.filter(rule => rule.selectorText && rule.cssRules.length).map(r => r.selectorText);
    }"""
    assert visit().page.evaluate(nested) == []
