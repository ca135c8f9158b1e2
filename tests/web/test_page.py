"""The page, in a real browser."""

import json

import pytest

import pithwise

expect = pytest.importorskip("playwright.sync_api").expect

ORCHARD = (
    "The orchard picked a record crop of apples this autumn. Most of the apples go to the cider press.\n\n"
    "A late frost in April spared the orchard. Pickers worked for six weeks. "
    "The beekeeper lost four hives to wasps. The orchard will plant more apples next year."
)


@pytest.fixture
def page(browser, server):
    """Fails the test on a script error, a dialog, or a request that leaves the server."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    opened, faults = context.new_page(), []
    opened.on("pageerror", faults.append)
    opened.on("dialog", faults.append)
    opened.on("request", lambda request: server.url in request.url or faults.append(request.url))
    opened.goto(server.url)
    yield opened
    context.close()
    assert faults == []


def paste(page, text):
    page.get_by_label("Text to summarize").fill(text)
    page.get_by_role("button", name="Summarize").click()
    expect(sentences(page).first).to_be_visible()


def sentences(page, side="a"):
    return page.locator(f".card.{side} .sentence")


def expect_summary(page, text, side="a", **options):
    lines = pithwise.summarize(text, **options).text.splitlines()
    expect(sentences(page, side)).to_have_text(lines)
    expect(page.locator(f"mark.{side}")).to_have_text(lines)
    return lines


def test_pasted_text_is_summarized_and_highlighted(page):
    page.evaluate("text => navigator.clipboard.writeText(text)", ORCHARD)
    page.keyboard.press("ControlOrMeta+V")
    page.keyboard.press("ControlOrMeta+Enter")
    expect_summary(page, ORCHARD)


def test_the_slider_sends_no_text_and_ends_on_its_last_position(page):
    paste(page, ORCHARD)
    sent = []
    page.on("request", lambda request: sent.append(request.post_data))
    slider = page.get_by_label("Length")
    slider.press("End")
    assert len(expect_summary(page, ORCHARD, words=50)) == 6
    for _ in range(6):
        slider.press("ArrowLeft")
    expect_summary(page, ORCHARD, words=20)
    assert sent and not any("orchard" in body for body in sent)


def test_a_question_changes_the_summary(page):
    paste(page, ORCHARD)
    page.get_by_label("Length").fill("10")
    page.get_by_label("Question").fill("What happened to the beekeeper's hives?")
    expect(sentences(page)).to_have_text(["The beekeeper lost four hives to wasps."])
    page.get_by_label("Question").fill("submarines")
    expect(page.get_by_text("No word of your question")).to_be_visible()


def test_files_are_chosen_dropped_and_removed_and_a_bad_one_loses_nothing(page):
    files = {
        "crop.md": b"# Crop\n\nThe **pears** ripened early.",
        "scan.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
    }
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(
        [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
    )
    expect(page.get_by_role("alert")).to_contain_text("scan.png: this is an image")
    dropped = page.evaluate_handle(
        """() => {
            const data = new DataTransfer();
            data.items.add(new File(["1\\n00:01:05,000 --> 00:01:07,000\\nPlums came late.\\n"], "talk.srt"));
            return data;
        }"""
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(sentences(page)).to_have_text(["Crop", "The pears ripened early.", "Plums came late."])
    expect(page.locator("cite").last).to_have_text("talk.srt · 00:01:05")
    page.get_by_label("Remove crop.md").click()
    expect(sentences(page)).to_have_text(["Plums came late."])


@pytest.mark.parametrize("width", [1280, 360])
def test_a_sentence_jumps_to_its_place_and_back_by_keyboard(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    text = b"The same filler comes again and again.\n\n" * 3000 + b"The key is under the mat."
    page.set_input_files("#files", {"name": "long.txt", "mimeType": "text/plain", "buffer": text})
    link, mark = page.get_by_role("link", name="The key is"), page.locator("mark", has_text="The key is")
    page.get_by_label("Length").fill("50")
    expect(page.locator(".card.a")).to_have_attribute("aria-busy", "false")
    expect(mark).not_to_be_in_viewport()
    link.press("Enter")
    expect(mark).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_highlights_stay_right_after_emoji_and_arabic_runs_right_to_left(page):
    lines = ["The 👩‍👩‍👧 family 🎉🎉 came.", "They ate 𝕔𝕒𝕜𝕖 at noon.", "وصلت العائلة ظهرا."]
    paste(page, f"{lines[0]} {lines[1]}\n\n{lines[2]}")
    assert page.locator("mark").all_text_contents() == lines
    for shown in (sentences(page), page.locator("mark")):
        expect(shown.first).to_have_css("direction", "ltr")
        expect(shown.last).to_have_css("direction", "rtl")


def test_markup_in_a_source_or_its_name_is_shown_as_text(page):
    text = 'Write <b>bold</b> &amp; <img src="x" onerror="alert(1)"> or <script>alert(2)</script> here.'
    paste(page, text)
    page.set_input_files(
        "#files", {"name": "<u>name.txt", "mimeType": "text/plain", "buffer": b"Plain words."}
    )
    expect(page.locator("cite").last).to_contain_text("<u>name.txt")
    expect(page.locator(".prose").first).to_have_text(text)
    assert " ".join(sentences(page).all_text_contents()) == f"{text} Plain words."
    expect(page.locator("main :is(b, img, script, u)")).to_have_count(0)


def test_the_sample_can_be_copied_and_downloaded_with_citations(page):
    page.get_by_role("button", name="Try a sample").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    shown = sentences(page).all_text_contents()
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == shown
    with page.expect_download() as download:
        page.get_by_role("button", name="Download Markdown").click()
    items = download.value.path().read_text(encoding="utf-8").splitlines()
    assert all(line in item and ", line " in item for line, item in zip(shown, items, strict=True))


def test_two_methods_stand_side_by_side_and_asrl_has_a_plot(page):
    paste(page, ORCHARD)
    page.get_by_role("tab", name="Summary").press("ArrowRight")
    page.locator(".card.a").get_by_label("Method").select_option("lead")
    expect_summary(page, ORCHARD, "a", method="lead")
    expect_summary(page, ORCHARD, "b", method="asrl")
    expect(page.get_by_role("img", name="Reward over 300 episodes")).to_have_count(1)


def test_a_preference_is_stored_as_it_was_shown(page, feedback_path):
    paste(page, ORCHARD)
    page.get_by_role("tab", name="Teach").click()
    expect(sentences(page, "b").first).to_be_visible()
    shown = [sentences(page, side).all_text_contents() for side in "ab"]
    page.get_by_role("button", name="B is better").dblclick(delay=200)
    expect(page.get_by_text("1 choice saved")).to_be_visible()
    record = json.loads(feedback_path.read_text())
    assert [[each["text"] for each in record[side]] for side in ("worse", "better")] == shown
    assert shown[0] != shown[1]
    assert (record["format_version"], record["documents"][0]["text"]) == (1, ORCHARD)


def test_the_page_recovers_from_a_lost_connection_and_from_forgotten_sources(page):
    paste(page, ORCHARD)
    page.route("**/page/summary", lambda route: route.abort(), times=1)
    page.get_by_label("Length").fill("20")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.route("**/page/summary", lambda route: route.continue_(post_data={"ids": ["forgotten"]}), times=1)
    with page.expect_request("**/page/text"):
        page.get_by_role("button", name="Try again").click()
    expect_summary(page, ORCHARD, words=20)
