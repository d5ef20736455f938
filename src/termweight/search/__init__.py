"""Ranked retrieval, over a corpus in memory or an index on disk."""
