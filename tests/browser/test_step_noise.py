from playwright.sync_api import expect


def test_one_step_follows_the_playhead_and_its_charts_hold_still(visit):
    tab = visit("?view=step&surface=ellipse&method=momentum")
    heading, chart = tab.page.locator(".worked h2"), tab.page.locator("[data-slot=first]")
    place = chart.bounding_box()
    tab.press("Step")
    expect(heading).to_have_text("Step 1 → 2")
    tab.page.get_by_role("slider", name="Playhead").press("End")
    expect(heading).to_contain_text("the last")
    assert chart.bounding_box() == place


def test_a_run_without_noise_leads_to_two_floors(visit):
    tab = visit("?view=noise&surface=bowl")
    rows = tab.page.locator(".floors tbody tr")
    tab.button("Add noise").click()
    expect(rows).to_contain_text(["0.0556"])
    tab.button("two step sizes").click()
    expect(rows).to_contain_text(["0.0556", "0.0128"])
