"""Real Chromium against `infoflow serve`. Any console error or outside request fails the test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from infoflow.labels.log import LabelLog
from tests.support import need
from tests.web.sample import ACME, BETA, NEWS

pytestmark = pytest.mark.slow
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 180_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def server(browser, serve, loaded):
    return serve(loaded)


@pytest.fixture
def page(browser, server):
    address, problems = server[0], []
    with browser.new_context(base_url=address, viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        yield context.new_page()
    assert not problems


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def follow(page, keys):
    with page.expect_navigation():
        press(page, keys)


def open_screen(page, name):
    page.goto(f"/annotate/screens/{name}")
    page.get_by_label("Name").fill("Ana")
    follow(page, "Enter")
    expect(page.locator("#announcements [aria-current=true]")).to_be_visible()


def test_find_a_link_and_read_its_evidence(page):
    page.goto("/")
    expect(page.locator(".chart .bars")).to_be_attached()
    follow(page, "/ a c m e Enter")
    expect(page.locator(".chart .point")).to_have_count(2 * len(NEWS))
    follow(page, "j Enter")
    for side in ("announcement", "story"):
        expect(page.locator(f"#{side} mark.figure")).to_contain_text(["53.1"])
    expect(page.locator("#link")).to_contain_text("Yes")
    expect(page.locator("#link .reason .up").first).to_be_visible()
    page.locator("#story mark.figure").first.click()
    expect(page.locator("#announcement .shown")).to_contain_text(["53.1"])
    original = page.get_by_role("link", name="Original PDF").get_attribute("href")
    assert page.request.get(original).body().startswith(b"%PDF")


def test_label_a_screen_retrain_and_see_the_new_model(page, loaded):
    ((before,),) = loaded.query("select distinct model_id from pair_scores")
    open_screen(page, ACME)
    expect(page.locator("#story .text")).to_contain_text("Geelong")
    press(page, "j a u k")  # a slip, undone
    # Nothing in these stories looks like background to the starter, so the labels have something to teach.
    press(page, "f b ArrowRight " * len(NEWS) + "e")
    expect(page.locator("#status")).to_contain_text("Saved. Finished: 8 linked")
    follow(page, "g m")
    expect(page.locator("#current code")).to_have_text(before)
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#current tr", has_text="BACK")).to_contain_text("trained")
    ((after,),) = loaded.query("select distinct model_id from pair_scores")
    assert after != before
    expect(page.locator("#current code")).to_have_text(after)
    assert loaded.query("select count_if(is_link), count_if(is_back), count_if(is_anly) from labels") == [(8, 8, 0)]


def test_follow_a_failed_gate_to_its_rows(page, loaded, dumps):
    page.goto("/")
    expect(page.locator(".notice.failed")).to_have_count(0)
    for number in range(3):
        dumps.announcement(f"bad{number}", "ACME", "2025-03-03T10:00:00+11:00", "Damaged", pdf=b"%PDF-1.4 cut short")
    loaded.run(dumps, status=1)
    page.reload()
    page.get_by_role("link", name="See the failing rows").click()
    expect(page.locator("h1")).to_have_text("Gate extract · 2025")
    expect(page.locator(".failing-rows tbody tr")).to_contain_text(["bad0", "bad1", "bad2"])
    expect(page.locator("pre")).to_contain_text("infoflow waive extract 2025")


def test_a_cluster_shown_as_saved_survives_a_kill(page, server, loaded):
    open_screen(page, BETA)
    press(page, "c ArrowRight l")
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.locator("#announcements .clusters")).to_have_text(["1", "1"])
    expect(page.locator("#announcement .text")).to_contain_text("Kestrel")
    server[1].kill()
    saved = LabelLog(loaded.warehouse).current().select("announcement_id", "story_id", "is_link")
    assert saved.rows() == [("b/1", "leak", True), ("b2", "leak", True)]
