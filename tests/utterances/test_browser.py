"""An analyst's round in a real browser: correct the types in the editor, publish, and read the report."""

from threading import Thread

import pytest
from playwright.sync_api import expect

from taxogen.editor.calls import CallsProject
from taxogen.editor.session import Session
from taxogen.editor.web import Application
from taxogen.publish.serve import listen

STOLEN = [f"{start} card was stolen{end}" for start in ("my", "our", "the") for end in ("", " today")]


@pytest.fixture
def edited(run, table, calls):
    """The run, and the address of its editor."""
    path = table(calls + [(text, "") for text in STOLEN])
    result = run(path, "--vectors", "words")
    application = Application(Session(CallsProject(path, result.folder, {})))
    with listen(application, 0) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield result, f"http://127.0.0.1:{server.port}/{application.token}/"
        server.shutdown()


def answer(page, text):
    page.locator("dialog[open] input").fill(text)
    page.keyboard.press("Enter")


def test_review_merge_search_rename_and_publish(page, edited):
    result, address = edited
    page.goto(f"{address}#review")
    first = page.locator("#panel li").first
    expect(first.locator("b")).to_have_text("card stolen")
    expect(first.locator(".doubt")).to_contain_text("much like “lost card”")
    first.get_by_role("button", name="Merge…").click()
    answer(page, "lost card")
    expect(page.locator("#toast")).to_contain_text("Merged")
    expect(page.locator("#panel")).not_to_contain_text("card stolen")

    page.get_by_role("searchbox").fill("was stolen")  # only its examples say so
    expect(page.locator("#panel li b")).to_have_text(["lost card"])
    page.locator("#panel li").get_by_role("button", name="Rename").click()
    answer(page, "Missing cards")
    expect(page.locator(".state")).to_contain_text("not yet published")
    expect(page.locator("#toast")).to_contain_text("Renamed")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".state")).to_contain_text("up to date", timeout=60_000)
    page.goto("about:blank")

    top = result.rows("types.csv")[0]
    assert (top["cluster_name"], top["calls"]) == ("Missing cards", "16")
    assert result.rows()[-1]["cluster_name"] == "Missing cards"


def test_what_changed_fits_a_phone(open_page, run, table, calls):
    first = run(table(calls), "--vectors", "words")
    later = run(table(calls + calls[:10] * 9), "--assign", first.folder, to="later")
    with open_page(viewport={"width": 320, "height": 640}) as page:
        page.goto((later.folder / "site/index.html").as_uri())
        expect(page.get_by_text("10 → 100")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
