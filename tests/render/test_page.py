import shutil
from dataclasses import replace

import pytest
from lxml import html

import pithwise
from pithwise import Document, render
from pithwise.readers import read_bytes

HOSTILE = "The <img src=x onerror=alert(1)> tag & </mark><script>alert(2)</script> stay as {typed}."
DOCUMENTS = [
    read_bytes(("# Ferry\n\n" + "The pier is shut.\n\n" * 200 + "The bus is free.").encode(), "ferry.md"),
    Document(f"The café 🎉 is\r\nopen.\r\n\r\n{HOSTILE}", '"><script>alert(3)</script>.txt'),
]


@pytest.fixture(scope="module")
def summary():
    whole = pithwise.summarize(DOCUMENTS, sentences=20, method="lead")
    return replace(whole, sentences=[sentence for sentence in whole.sentences if sentence.text != "Ferry"])


def test_each_sentence_is_marked_in_its_source_and_stays_text(summary):
    page = html.fromstring(render.html(summary, DOCUMENTS))
    texts = ["The pier is shut.", "The bus is free.", "The café 🎉 is open.", HOSTILE]
    assert [item.text_content() for item in page.xpath("//li/p")] == texts
    assert [" ".join(mark.text_content().split()) for mark in page.iter("mark")] == texts
    for article, document in zip(page.iter("article"), DOCUMENTS, strict=True):
        assert article.text_content().split() == f"{document.name} {document.text}".split()
    assert not page.xpath("//script | //img | //link")
    assert page.xpath("//h3/text()") == ["Ferry"]


def test_only_the_kept_words_of_a_shortened_sentence_are_marked(summary):
    cut = replace(summary.sentences[0], text="The is shut.", spans=[[7, 10], [16, 24]], shortened=True)
    page = html.fromstring(render.html(replace(summary, sentences=[cut]), DOCUMENTS))
    assert page.xpath("//mark/text()") == ["The", "is shut."]
    assert len(page.xpath("//*[@id='source-1']")) == 1


def test_other_documents_are_refused(summary):
    with pytest.raises(pithwise.UsageError, match="same order"):
        render.html(summary, DOCUMENTS[:1])


def test_in_a_browser_a_citation_leads_to_its_sentence_and_nothing_loads(summary, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    path = tmp_path / "summary.html"
    path.write_text(render.html(summary, DOCUMENTS), "utf-8")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        mark = page.locator("mark", has_text="The bus is free.")
        playwright.expect(mark).not_to_be_in_viewport()
        page.get_by_role("link", name="ferry.md, line 403").click()
        playwright.expect(mark).to_be_in_viewport()
        playwright.expect(page.locator("#summary-2")).to_be_in_viewport()
        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert requests == [path.as_uri()]
