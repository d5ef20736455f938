"""Sorting documents into classes that are given, or into clusters that are found."""
