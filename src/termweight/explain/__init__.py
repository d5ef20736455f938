"""Worked solutions: the arithmetic behind each weight, step by step."""
