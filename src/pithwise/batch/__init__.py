"""Corpus files, and work on many inputs: on one core, on many, or on a cluster."""

from pithwise.batch.corpus import read_corpus, scan_corpus
from pithwise.batch.example import BadRecord, Columns, Example

__all__ = ["BadRecord", "Columns", "Example", "read_corpus", "scan_corpus"]
