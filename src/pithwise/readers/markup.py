"""HTML elements to blocks of text, as a browser lays them out. Shared by web pages, EPUB and Markdown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from pithwise.readers.builder import Builder
from pithwise.readers.clean import one_line, raise_exponent
from pithwise.readers.limits import Limits, too_deep, too_large
from pithwise.text.blocks import is_closed

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "footer form header hgroup hr html legend li main menu nav ol p pre section summary table tbody td tfoot "
    "th thead tr ul".split()
)
_NEVER_TEXT = frozenset(
    "annotation annotation-xml audio button canvas datalist del dialog head iframe map nav noembed noframes "
    "noscript object rp rt script select style svg template textarea title video".split()
)
_NOT_BODY_ROLES = frozenset(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search toolbar tooltip "
    "doc-backlink doc-endnote doc-endnotes doc-footnote doc-index doc-noteref doc-pagebreak doc-toc "
    "copyright-page endnote endnotes footnote footnotes landmarks noteref pagebreak rearnotes toc".split()
)
_NOT_BODY_CLASSES = frozenset(
    "footnote footnotes footnote-ref footnote-reference headerlink mw-editsection navfooter navheader "
    "screen-reader-text sr-only visually-hidden toc toctree-wrapper list-of-tables list-of-figures "
    "list-of-examples katex-html link-target legalnotice".split()
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\[[^\[\]]{1,24}\]|[\d*†‡]{1,3}")
_LONGEST_VALUE = 80


@dataclass(eq=False)
class Block:
    """A paragraph, a heading, or the cells of a table's row."""

    element: etree._Element
    cells: list[str]
    linked: int
    """How many of its characters are inside links."""
    row: etree._Element | None = None

    @property
    def text(self) -> str:
        return " ".join(self.cells)

    @property
    def is_heading(self) -> bool:
        return self.element.tag in HEADINGS


def parse_html(text: str, limits: Limits) -> etree._Element:
    if text.count("<") > limits.tags:
        raise too_large("it has more than", limits.tags, "tags")
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # The parser stops at the closing tag, where browsers read on.
    text = re.sub(r"(?i)</(?:html|body)\s*>", "", text.replace("\0", ""))
    root = etree.fromstring(text.encode(errors="ignore") or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise too_deep("its elements are", limits.max_depth)
    return etree.Element("html") if root is None else root


def text_blocks(root: etree._Element, limits: Limits, without: Iterable[etree._Element] = ()) -> list[Block]:
    """The visible prose under `root`, less code listings, notes, lists of links and `without`."""
    layout = _Layout([root])
    left_out = set(without)
    depth = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            if (depth := depth + 1) > limits.max_depth:
                raise too_deep("its elements are", limits.max_depth)
            layout.open(element)
            if element in left_out or _is_not_prose(element):
                walk.skip_subtree()
            elif element.tag == "sup" and layout.pieces:
                layout.write(raise_exponent(layout.pieces[-1], element.text or ""))
            else:
                layout.write(element.text)
        else:
            depth -= 1
            layout.close(element)
            layout.write(element.tail)
    layout.end_block()
    blocks = [block for block in layout.blocks if not _is_link(block)]
    return blocks or _preformatted(root)


def add_blocks(builder: Builder, blocks: Iterable[Block], **location: int | str) -> None:
    """Without a `location`, text under no heading is located by its line in the markup."""
    for block in blocks:
        if block.is_heading:
            builder.heading(block.text, **location)
        elif location or builder.has_heading:
            builder.row(block.cells, **location)
        else:
            builder.row(block.cells, line=block.element.sourceline or 1)


@dataclass
class _Layout:
    open_blocks: list[etree._Element]
    blocks: list[Block] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    rows: list[etree._Element] = field(default_factory=list)
    links: int = 0
    linked: int = 0
    after_break: bool = False

    def open(self, element: etree._Element) -> None:
        tag = element.tag
        if tag in _BLOCKS:
            self.end_block()
            self.open_blocks.append(element)
            if tag == "tr":
                self.rows.append(element)
        elif tag == "br":
            if self.after_break:
                self.end_block()
            self.pieces.append("\n")
            self.after_break = True
        self.links += tag == "a" and "href" in element.attrib

    def close(self, element: etree._Element) -> None:
        if element.tag in _BLOCKS:
            self.end_block()
            self.open_blocks.pop()
            if element.tag == "tr":
                self.rows.pop()
        self.links -= element.tag == "a" and "href" in element.attrib

    def write(self, text: str | None) -> None:
        if text:
            self.pieces.append(text)
            self.after_break &= text.isspace()
            self.linked += len(one_line(text)) if self.links else 0

    def end_block(self) -> None:
        if self.pieces and (text := one_line("".join(self.pieces))):
            element = self.open_blocks[-1]
            # A long cell is a paragraph, or a whole column of a page laid out with tables.
            is_value = self.rows and len(text) <= _LONGEST_VALUE and element.tag not in HEADINGS
            row = self.rows[-1] if is_value else None
            if row is not None and self.blocks and self.blocks[-1].row is row:
                self.blocks[-1].cells.append(text)
                self.blocks[-1].linked += self.linked
            else:
                self.blocks.append(Block(element, [text], self.linked, row))
        self.pieces, self.linked = [], 0


def _is_not_prose(element: etree._Element) -> bool:
    tag = element.tag
    if tag in _NEVER_TEXT or tag == "pre":
        return True
    if tag == "sup":
        text = "".join(element.itertext()).strip()
        is_note = text.startswith("[") or element.find(".//a") is not None or element.getparent().tag == "a"
        return is_note and bool(_NOTE_MARK.fullmatch(text))
    if not element.attrib or tag in ("html", "body"):  # pages hide these until a script has run
        return False
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".split()
    return (
        element.get("hidden") not in (None, "until-found")
        or not _NOT_BODY_ROLES.isdisjoint(roles)
        or not _NOT_BODY_CLASSES.isdisjoint(element.get("class", "").split())
        or bool(_HIDDEN_STYLE.search(element.get("style", "")))
    )


def _is_link(block: Block) -> bool:
    """An entry of a menu or of a table of contents."""
    text = block.text
    if not block.linked or block.is_heading:
        return False
    if block.element.tag == "p" and is_closed(text):
        return False
    return block.linked > 0.7 * (len(text) - 3 * text.count("|") - 2 * (len(block.cells) - 1))


def _preformatted(root: etree._Element) -> list[Block]:
    """On a page with nothing else, such as an archived mail, preformatted text is the body."""
    if root.find(".//code") is not None or root.find("head") is None:
        return []
    return [
        Block(element, [text], 0)
        for element in root.xpath("//pre[not(ancestor::pre)]")
        for text in map(one_line, re.split(r"\n[ \t\r]*\n", "".join(element.itertext())))
        if text
    ]
