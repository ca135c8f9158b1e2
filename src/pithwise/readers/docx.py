"""Word documents, read with every tracked change accepted."""

import re

from lxml import etree

from pithwise.readers.archive import Archive
from pithwise.readers.builder import Builder
from pithwise.readers.clean import raise_exponent
from pithwise.readers.limits import Limits, too_deep
from pithwise.text.document import Document

# Removed text, a second copy for older programs, pronunciation guides, and formatting.
_SKIPPED = frozenset(["del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"])
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ?\d|title|subtitle")
_NOT_BODY_STYLE = re.compile(
    r"toc ?(\d|heading)|contents ?(\d|heading)|table of figures|index ?\d|source ?code|html ?preformatted"
    r"|preformatted ?text|header|footer"
)


def read_docx(archive: Archive, limits: Limits) -> Document:
    builder = Builder(limits)
    roles = _style_roles(archive)
    paragraphs: list[list[str]] = []  # a text box is a paragraph inside a paragraph
    boxes: list[str] = []
    rows: list[list[list[str]]] = []  # the paragraphs of each cell of each open row
    carried = ""
    depth = 0
    walk = etree.iterwalk(archive.xml(_main_part(archive)), events=("start", "end"))
    for event, element in walk:
        tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
        if event == "start":
            if (depth := depth + 1) > limits.max_depth:
                raise too_deep("its elements are", limits.max_depth)
            if tag in _SKIPPED or _is_hidden(element, tag):
                walk.skip_subtree()
            if tag == "p":
                paragraphs.append([carried])
                carried = ""
            elif tag == "tr":
                rows.append([])
            elif tag == "tc" and rows:
                rows[-1].append([])
            elif tag == "t" and paragraphs:
                raised = _attribute(element.getparent().find("{*}rPr/{*}vertAlign")) == "superscript"
                text = element.text or ""
                paragraphs[-1].append(raise_exponent(paragraphs[-1][-1], text) if raised else text)
            elif tag in _CHARACTERS and paragraphs:
                paragraphs[-1].append(_CHARACTERS[tag])
            continue
        depth -= 1
        if tag == "tr":
            cells = [text for cell in rows.pop() for text in cell]
            if rows and rows[-1]:
                rows[-1][-1] += cells
            else:
                builder.row(cells)
        elif tag == "p":
            text = "".join(paragraphs.pop())
            properties = element.find("{*}pPr")
            role = _role(properties, roles)
            if role == "skip":
                text = ""
            if paragraphs:
                boxes.append(text)
                continue
            if _joins_next(element, properties):
                carried = text
            elif rows and rows[-1]:
                rows[-1][-1].append(text)
            elif role == "heading":
                builder.heading(text)
            else:
                for part in re.split(r"\n[ \n]*\n", text):
                    builder.paragraph(part)
            for box in boxes:
                builder.paragraph(box)
            boxes = []
    builder.paragraph(carried)
    return builder.document()


def _main_part(archive: Archive) -> str:
    if "_rels/.rels" in archive:
        for relation in archive.xml("_rels/.rels").iterfind("{*}Relationship"):
            if relation.get("Type", "").endswith("/officeDocument"):
                return str(relation.get("Target", "")).lstrip("/")
    return "word/document.xml"


def _attribute(element: etree._Element | None, name: str = "val") -> str | None:
    """Found by local name, because Strict and Transitional files use different namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith("}" + name)), None)


def _is_hidden(element: etree._Element, tag: str) -> bool:
    if tag == "r":
        vanish = element.find("{*}rPr/{*}vanish")
        return vanish is not None and _attribute(vanish) not in ("0", "false", "off")
    if tag == "sdt":
        gallery = element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
        return (
            _attribute(gallery) == "Table of Contents"
            or element.find("{*}sdtPr/{*}showingPlcHdr") is not None
        )
    return tag == "tr" and element.find("{*}trPr/{*}del") is not None


def _joins_next(paragraph: etree._Element, properties: etree._Element | None) -> bool:
    """Whether the paragraph's own end was deleted, or it is only the large first letter of the next."""
    if properties is None or paragraph.getnext() is None:
        return False
    drop_cap = _attribute(properties.find("{*}framePr"), "dropCap") in ("drop", "margin")
    return drop_cap or properties.find("{*}rPr/{*}del") is not None


def _in_outline(properties: etree._Element | None) -> bool:
    return properties is not None and _attribute(properties.find("{*}outlineLvl")) not in (None, "9")


def _role(properties: etree._Element | None, roles: dict[str, str]) -> str:
    style = _attribute(None if properties is None else properties.find("{*}pStyle")) or ""
    return roles.get(style) or ("heading" if _in_outline(properties) else _role_by_name(style))


def _role_by_name(name: str) -> str:
    if _NOT_BODY_STYLE.fullmatch(name.lower()):
        return "skip"
    return "heading" if _HEADING_STYLE.fullmatch(name.lower()) else ""


def _style_roles(archive: Archive) -> dict[str, str]:
    """By id. Word translates a built-in style's id, but not its name."""
    if "word/styles.xml" not in archive:
        return {}
    roles, parents = {}, {}
    for style in archive.xml("word/styles.xml").iterfind("{*}style"):
        key = _attribute(style, "styleId") or ""
        role = _role_by_name(_attribute(style.find("{*}name")) or "")
        roles[key] = role or ("heading" if _in_outline(style.find("{*}pPr")) else "")
        parents[key] = _attribute(style.find("{*}basedOn")) or ""
    return {
        key: role or ("heading" if roles.get(parents[key]) == "heading" else "")
        for key, role in roles.items()
    }
