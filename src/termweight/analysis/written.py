"""How stems are shown to people."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counting import sequences
from termweight.engine.statistics import Statistics


def gathered_forms(
    gather_with: Callable[[Analyzer], Statistics], analyzer: Analyzer
) -> dict[str, str]:
    """For each stem of a settled analyzer, its commonest word. `gather_with` reads the texts."""
    if not analyzer.stem or analyzer.char_ngrams:
        return {}
    stemming = replace(analyzer, ngrams=(1, 1))
    words = gather_with(replace(stemming, stem=False))
    rarest_first = np.argsort(-words.totals, kind="stable")[::-1]
    listed = words.terms.take(rarest_first).tolist()
    stems = sequences([[word] for word in listed], stemming.recipe).tolist()
    return {stem[0]: word for stem, word in zip(stems, listed, strict=True) if stem}


def as_written(term: str, forms: dict[str, str]) -> str:
    return " ".join(forms.get(stem, stem) for stem in term.split(" "))
