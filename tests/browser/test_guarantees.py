from playwright.sync_api import expect


def test_the_chips_lead_to_what_holds_and_back(visit):
    tab = visit("?surface=network")
    tab.page.locator(".holdings .badge", has_text="not PL").click()
    expect(tab.page.locator(".properties")).to_contain_text("At (0, 0) the gradient is 0")
    assert tab.settings["view"] == "holds"
    tab.page.get_by_role("button", name="Back to the loss").click()
    expect(tab.page.locator(".guarantee")).to_contain_text("f is not L-smooth")


def test_the_guarantee_follows_the_quantity_and_the_step_size(visit):
    tab = visit("?surface=ellipse&L=10&kappa=100&start=1,1&eta=1/L")
    guarantee = tab.page.locator(".guarantee")
    expect(guarantee).to_contain_text("at most 1,375 promised, 458 measured")
    tab.choose("Show", "distance")
    expect(guarantee).to_contain_text("the squared distance")
    tab.type("Learning rate η", "0.15")
    expect(guarantee).to_contain_text("η = 0.15 is above 1/L = 0.1")


def test_the_chart_changes_its_quantity_and_marks_the_stopping_rules(visit):
    tab = visit("?formula=x^2&start=10&eta=0.2&stop=loss&tol=0.01&theory=false")
    tab.choose("Show", "step size")
    expect(tab.page.get_by_role("img", name="step size along each run")).to_be_visible()
    tab.press("Mark the stopping rules").press("Run on without a rule")
    expect(tab.page.locator(".stops")).to_contain_text("small gradient at step 15")
    assert (tab.settings["quantity"], tab.settings["stop_marks"]) == ("step-size", "true")


def test_the_settings_on_offer_switch_on_the_selected_runs_guarantee(visit):
    tab = visit("?surface=ellipse&vs=nesterov&run=2")
    tab.page.locator(".guarantee").get_by_role("button", name="Use these settings").click()
    expect(tab.page.locator(".guarantee")).to_contain_text("promised")
    assert (tab.settings["eta"], "eta=1/L" in tab.settings["vs"][0]) == ("0.2", True)
