"""Files to Documents: body text, headings, and the place that each part came from."""

from pithwise.readers.folders import find_files
from pithwise.readers.limits import Limits
from pithwise.readers.load import read, read_bytes, read_stream

__all__ = ["Limits", "find_files", "read", "read_bytes", "read_stream"]
