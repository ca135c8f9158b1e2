import pytest

import pithwise
from pithwise.readers import read_bytes

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:compatibility"'


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{''.join(runs)}</w:p>"


def row(*cells, style=""):
    return f"<w:tr><w:trPr>{style}</w:trPr>{''.join(f'<w:tc>{p(run(cell))}</w:tc>' for cell in cells)}</w:tr>"


@pytest.fixture
def docx(zipped):
    def make(body, prolog=""):
        styles = (
            f'<w:styles {W}><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>'
        )
        document = f"{prolog}<w:document {W}><w:body>{body}</w:body></w:document>"
        return read_bytes(zipped({"word/document.xml": document, "word/styles.xml": styles}), "a.docx")

    return make


BOX = f"<w:txbxContent>{p(run('In a box.'))}</w:txbxContent>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            p(run("Un"), run("believ", "<w:b/>"), run("able"), "<w:r><w:tab/></w:r>", run("news.")),
            "Unbelievable news.",
        ),
        (p(run("It is "), f"<w:del>{run('shut')}</w:del><w:ins>{run('open')}</w:ins>"), "It is open"),
        (
            p(f"<w:moveFrom>{run('Moved.')}</w:moveFrom>") + p(f"<w:moveTo>{run('Moved.')}</w:moveTo>"),
            "Moved.",
        ),
        (p(run("One "), style="<w:rPr><w:del/></w:rPr>") + p(run("sentence.")), "One sentence."),
        (
            p(run("Seen."), run("Hidden.", "<w:vanish/>"), "<w:r><w:instrText>PAGE</w:instrText></w:r>"),
            "Seen.",
        ),
        (p(run("10"), run("6", '<w:vertAlign w:val="superscript"/>')), "10⁶"),
        (
            p(
                run("Before "),
                f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>",
                run("after."),
            ),
            "Before after.\n\nIn a box.",
        ),
        (
            f"<w:tbl>{row('Tern', '40')}{row('Gull', '12', style='<w:del/>')}"
            f"{row('Risk', 'The hull may leak.')}</w:tbl>",
            "Tern; 40\n\nRisk\n\nThe hull may leak.",
        ),
    ],
)
def test_the_text_is_what_word_shows_with_changes_accepted(docx, body, text):
    assert docx(body).text == text


def test_headings_are_found_in_a_translated_word(docx, places):
    document = docx(p(run("Kosten"), style='<w:pStyle w:val="berschrift1"/>') + p(run("Der Steg ist teuer.")))
    assert places(document)["Der Steg ist teuer."] == {"heading": "Kosten"}


def test_tracked_changes_and_tables_from_real_programs(producers, paragraphs):
    source = producers.folder / "changes.md"
    source.write_text(
        "The pier is [shut]{.deletion author=A}[open]{.insertion author=A} today.\n\n"
        "| Boat | State |\n|--|--|\n| Tern | The hull needs new paint. |\n"
    )
    written = producers.pandoc(source, "changes.docx")
    expected = ["The pier is open today.", "Boat; State", "Tern", "The hull needs new paint."]
    assert paragraphs(pithwise.read(written)) == expected
    assert paragraphs(pithwise.read(producers.libreoffice(written, "docx"))) == expected


def test_an_entity_cannot_read_a_file(docx, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    assert docx(p(run("Public.&e;")), prolog).text == "Public."
