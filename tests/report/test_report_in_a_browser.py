import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import termweight as tw

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
MARKUP = """</script><script>window.ran = 1</script>"><img src=absent.png onerror=ran=1><!--"""
ODD_TEXT = f"😀 zebra {MARKUP} {{{{ 7 * 7 }}}} 绿茶 Zebra"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    reviews = tw.Corpus.read(REVIEWS)
    corpus = tw.Corpus(
        [*reviews.texts, ODD_TEXT, "A zebra on the night train", ""],
        [*reviews.ids, MARKUP, "zoo", "empty"],
        columns={MARKUP: [*reviews.column("label").to_pylist(), MARKUP, MARKUP, None]},
    )
    path = tmp_path_factory.mktemp("report") / "report.html"
    corpus.report(path, by=MARKUP, title=MARKUP, k=4)
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser, report):
    """The open report. Whatever a test does, it must ask for nothing else and log no error."""
    page, requests, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(report.as_uri())
    yield page
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert errors == []
    page.close()


def open_the_odd_document(page):
    page.fill("#query", "绿茶 ZEBRA")
    page.click("summary")
    expect(page.locator(".text")).to_be_visible()


def test_markup_stays_text(page):
    open_the_odd_document(page)
    assert page.text_content(".text") == ODD_TEXT
    assert page.title() == page.text_content("h1") == page.text_content(".name bdi") == MARKUP
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 2
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 5


def test_words_are_shaded_and_a_chosen_one_shows_its_arithmetic(page):
    open_the_odd_document(page)
    page.click(".text .word:text-is('Zebra')")
    assert page.locator(".text .chosen").all_text_contents() == ["zebra", "Zebra"]
    length = len(tw.Analyzer()(ODD_TEXT))
    working = page.text_content(".working")
    assert f"2/{length} = {2 / length:.6f}".rstrip("0") in working
    assert "ln(43/2) = 3.068053" in working
    assert f"2/{length} × 3.068053 = {2 / length * 3.068052935:.6f}".rstrip("0") in working
    shade = "word => Number(word.style.getPropertyValue('--shade'))"
    once, twice = (
        page.locator(f".text .word:text-is('{w}')").evaluate(shade) for w in ("img", "Zebra")
    )
    assert 0 < once < twice


def test_filters_and_paging(page):
    rows = page.locator("details")
    expect(rows).to_have_count(20)
    page.click("#more")
    page.click("#more")
    expect(rows).to_have_count(43)
    expect(page.locator("#more")).to_be_hidden()
    page.select_option("#group", label="hotel")
    expect(page.locator("#matches")).to_have_text("10 of 43 documents")
    page.fill("#query", "zebra")
    expect(rows).to_have_count(0)


def test_a_card_leads_to_its_documents(page):
    card = page.locator("[data-cluster='2']")
    card.locator(".members").click()
    expect(page.locator("details")).to_have_count(
        int(card.locator(".members").inner_text().split()[0])
    )
    typical = card.locator("[data-row]").first
    typical.click()
    expect(page.locator("details[open] .name bdi").first).to_have_text(typical.inner_text())


def test_nothing_sticks_out_sideways(page):
    open_the_odd_document(page)
    for width in (340, 700, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
