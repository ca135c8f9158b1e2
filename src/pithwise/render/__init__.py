"""A summary as people read it: with citations in Markdown, or beside its sources in HTML."""

from pithwise.render.citations import cite, markdown
from pithwise.render.page import html

__all__ = ["cite", "html", "markdown"]
