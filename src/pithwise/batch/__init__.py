"""Corpus files, and work on many inputs: on one core, on many, or on a cluster."""

from pithwise.batch.corpus import read_corpus
from pithwise.batch.corpus import scan_corpus as scan_corpus
from pithwise.batch.example import BadRecord as BadRecord
from pithwise.batch.example import Columns, Example
from pithwise.batch.many import summarize_many
from pithwise.batch.parallel import parallel_map as parallel_map

# The other names are for the package's own commands.
__all__ = ["Columns", "Example", "read_corpus", "summarize_many"]
