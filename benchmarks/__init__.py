"""Benchmarks: each runs termweight and its peers on the same work, and checks that they agree."""
