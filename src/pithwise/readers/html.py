"""Web pages: the article, without the site around it.

trafilatura finds where the article is. The text itself is taken from the page, because trafilatura's
copy loses short paragraphs and some headings, and can change the spaces around inline markup.
"""

import re
import warnings
from collections.abc import Iterator

from lxml import etree

from pithwise.readers.builder import Builder
from pithwise.readers.clean import normalize
from pithwise.readers.limits import Limits
from pithwise.readers.markup import Block, add_blocks, parse_html, text_blocks
from pithwise.text.document import Document

_SITE_PART = re.compile(
    r"(?:(?:site|page|main|top|post|user|reader|blog|article|entry)[-_]?)?"
    r"(?:comments?|disqus|respond|replies|sidebar|sphinxsidebar|footer|nav|navbar|navigation|menu|masthead"
    r"|breadcrumbs?|cookies?|consent|newsletter|subscribe|share|sharing|social|related|promo|ads?|advert"
    r"|advertisement|sponsored|pagination|docnav)"
    r"(?:[-_]?(?:list|area|section|box|bar|banner|notice|thread|wrap|wrapper|container|links|buttons|posts"
    r"|articles|stories|signup|body|content|form))?"
)
# Past these, trafilatura is slow or overflows the stack, and the page is a book rather than an article.
_LONGEST_PAGE = 3_000_000
_MOST_BLOCKS = 3000
# A block is known by this many of its first letters. Fewer than `_TELLING` could match by chance.
_OPENING, _TELLING = 60, 25
_MAIN = "//main | //*[@role='main']"


def read_html(text: str, limits: Limits) -> Document:
    root = parse_html(text, limits)
    whole = text_blocks(root, limits)
    blocks = text_blocks(root, limits, without=_site_parts(root, whole))
    blocks = _in_main(root, whole if all(block.is_heading for block in blocks) else blocks)
    if len(text) < _LONGEST_PAGE and len(blocks) < _MOST_BLOCKS:
        blocks = _article(text, blocks)
    builder = Builder(limits)
    if blocks and not blocks[0].is_heading and not any(block.element.tag == "h1" for block in blocks):
        builder.heading(root.findtext("head/title") or "")
    add_blocks(builder, blocks)
    return builder.document()


def _site_parts(root: etree._Element, blocks: list[Block]) -> Iterator[etree._Element]:
    """Elements whose tag or name says that they are no part of an article."""
    title = next((block.element for block in blocks if block.element.tag == "h1"), None)
    # A page can have an article inside a <div class="sidebar">, but not one inside its comments.
    around_article = {parent for element in root.xpath(_MAIN)[:1] for parent in element.iterancestors()}
    if title is not None and not around_article:
        around_article = {parent for parent in title.iterancestors() if parent.tag not in ("header", "aside")}
    for element in root.iter(
        "aside", "footer", "header", "div", "section", "ol", "ul", "p", "article", "form"
    ):
        if element in around_article:
            continue
        if element.tag in ("aside", "footer"):
            yield element
        elif element.tag == "header":
            if (
                element.find(".//h1") is None
                and next(element.iterancestors("article", "main", "section"), None) is None
            ):
                yield element
        elif any(map(_SITE_PART.fullmatch, _names(element))):
            yield element


def _names(element: etree._Element) -> list[str]:
    classes: list[str] = element.get("class", "").lower().split()
    # A manual names each section after its heading, which may well be "Comments" or "Cookies".
    if _is_section(element) and any(map(_is_section, element.iterancestors())):
        return classes
    return [*classes, element.get("id", "").lower()]


def _is_section(element: etree._Element) -> bool:
    return element.tag == "section" or "section" in element.get("class", "").split()


def _in_main(root: etree._Element, blocks: list[Block]) -> list[Block]:
    """Trust a page that marks its main part, unless little is there. The title may stand above it."""
    inside = {element for main in root.xpath(_MAIN) for element in main.iter()}
    main = [block for block in blocks if block.element in inside]
    if sum(len(block.text) for block in main) <= sum(len(block.text) for block in blocks) / 4:
        return blocks
    if any(block.element.tag == "h1" for block in main):
        return main
    return [block for block in blocks[: blocks.index(main[0])] if block.element.tag == "h1"][-1:] + main


def _article(page: str, blocks: list[Block]) -> list[Block]:
    """The blocks that trafilatura keeps, those set in the same way, and the headings over them."""
    prose = [block for block in blocks if not block.is_heading]
    if len({_setting(block) for block in prose}) < 2:
        return blocks
    found = _letters(_extract(page))
    openings = {block: _letters(block.text)[:_OPENING] for block in prose}
    sure = [block for block in prose if len(openings[block]) > _TELLING and openings[block] in found]
    if not sure:
        return blocks
    settings = {_setting(block) for block in sure}
    containers = {block.element.getparent() for block in sure if block.element.tag == "p"}
    kept: list[Block] = []
    keep = False
    for block in reversed(blocks):
        if block.is_heading:
            keep = keep or (block.element.tag == "h1" and bool(kept))
        else:
            keep = _setting(block) in settings or _is_inside(block, containers) or openings[block] in found
        if keep:
            kept.append(block)
    return kept[::-1]


def _extract(page: str) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is never used, warns of missing options
        import trafilatura
    try:
        return trafilatura.extract(page, include_comments=False, favor_recall=True, fast=True) or ""
    except RecursionError:
        return ""


def _is_inside(block: Block, containers: set[etree._Element]) -> bool:
    """Whether it is a paragraph, list, quotation or table among the article's paragraphs."""
    element = block.element
    while element is not None and element.tag not in ("div", "section", "form", "body"):
        if (element := element.getparent()) in containers:
            return True
    return False


def _setting(block: Block) -> tuple[str | None, ...]:
    """Blocks that a site's template treats alike have the same tag and class, as have their parents."""
    element = block.element
    parent = element if element.getparent() is None else element.getparent()
    name = parent.get("class", parent.get("id") if parent.tag == "div" else None)
    return element.tag, element.get("class"), parent.tag, name


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalize(text)).lower()
