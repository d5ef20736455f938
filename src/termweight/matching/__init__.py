"""Cosine joins, and the jobs that they do: match, dedupe and similar."""
