"""Scoring methods and other tools' summaries on a corpus, with intervals and paired tests."""
