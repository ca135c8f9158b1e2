import pytest

import pithwise
from pithwise.readers import read_bytes

BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
    "book/package.opf": """<package><manifest>
        <item id="b" href="a%20late.xhtml"/><item id="a" href="text/early.xhtml"/>
        <item id="n" href="nav.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>""",
    "book/a late.xhtml": '<head><title/><script src="a.js"/></head><h1>Return</h1><p>They came home.</p>',
    "book/text/early.xhtml": '<h1>Voyage</h1><p><a id="p"/>They set sail.</p><p epub:type="footnote">No.</p>',
    "book/nav.xhtml": "<p>The table of contents.</p>",
}


def test_chapters_follow_the_spine(zipped, places):
    document = read_bytes(zipped(BOOK))
    assert document.text == "Voyage\n\nThey set sail.\n\nReturn\n\nThey came home."
    assert places(document)["They came home."] == {"heading": "Return"}


def test_a_locked_chapter_is_refused_but_a_locked_font_is_not(zipped):
    def locking(name):
        return zipped(
            BOOK | {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}
        )

    assert "They came home." in read_bytes(locking("book/font.otf")).text
    with pytest.raises(pithwise.InputError, match="DRM"):
        read_bytes(locking("book/a%20late.xhtml"))


def test_a_missing_chapter_is_named(zipped):
    with pytest.raises(pithwise.InputError, match=r"corrupt.*early\.xhtml"):
        read_bytes(zipped({name: page for name, page in BOOK.items() if "early" not in name}))
