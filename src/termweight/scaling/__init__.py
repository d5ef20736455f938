"""Corpora larger than memory or than one machine: the same engine, fed a batch at a time."""
