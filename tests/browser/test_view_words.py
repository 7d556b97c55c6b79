from playwright.sync_api import expect


def test_a_promise_that_wraps_is_shown_whole(visit):
    promise = visit("?formula=exp(x)%2By^2&view=step&present=true").page.locator(".promise")
    expect(promise).to_contain_text("Here f")
    promise.evaluate("element => element.style.width = '12em'")
    assert promise.evaluate("element => element.scrollHeight - element.clientHeight") <= 1


def test_scaling_shows_its_table_and_not_the_verdict_of_an_unrelated_run(visit):
    page = visit("?view=scaling").page
    expect(page.locator(".slopes")).to_be_visible()
    expect(page.locator(".verdict")).to_be_hidden()
