"""Walks through the pages in headless Chromium."""

import hostile
from playwright.sync_api import expect


def test_from_the_front_page_to_an_article_and_its_story(page, site):
    page.goto(site)
    page.get_by_label("Day", exact=True).fill("2024-01-08")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("h1")).to_have_text("Monday 8 January 2024")

    page.get_by_text("All outlets").click()
    page.get_by_role("checkbox", name="Northgate Post").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".stories .outlet")).to_have_text(["Northgate Post"])

    page.get_by_role("link", name="Tolland Bridge shut after inspectors find cable crack").click()
    expect(page.locator(".body")).to_contain_text("Drivers queued for two hours")
    page.get_by_role("link", name="Whole story").click()
    expect(page.get_by_role("link", name="Cracked cable closes Tolland Bridge")).to_be_visible()


def test_through_a_search_to_a_date_curve_by_keyboard(page, site):
    page.goto(site)
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to the content")
    expect(page.locator(":focus")).to_be_in_viewport()
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type("Tolland bridge")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Tolland bridge")

    page.locator(".listing li:has(.estimated) h2 a").first.press("Enter")
    expect(page.get_by_role("heading", name="Date estimated")).to_be_visible()
    frame, curve = (
        page.locator(f"#date {part}").first.bounding_box() for part in ("svg", "svg [style*='ink-1']")
    )
    assert frame["height"] / 3 < curve["height"] <= frame["height"] + 1


def test_markup_is_shown_as_text_and_no_link_runs_a_script(page, site):
    page.goto(f"{site}/?day=2024-01-15")
    page.get_by_role("link", name="Zeppelin lands").first.click()
    expect(page.locator("h1")).to_have_text(hostile.TITLE)
    assert page.title().startswith(hostile.TITLE)
    protocols = page.eval_on_selector_all("a", "links => links.map(link => link.protocol)")
    assert set(protocols) <= {"http:", "https:"}


def test_pages_fit_a_phone_and_follow_dark_mode(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    addresses = ["", "?day=2024-01-15", "articles/1", "articles/1/story", "search?q=zeppelin", "archive"]
    for address in [*addresses, "topics", "topics/1", "events/1", "suspects"]:
        page.goto(f"{site}/{address}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, address

    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    assert brightness("dark") < 50 and brightness("light") > 200
