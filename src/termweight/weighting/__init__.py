"""Turns counts into weights: a `Scheme` names the formula, and a `Weigher` applies it."""
