"""How stems are shown to people."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counting import gather, sequences
from termweight.engine.statistics import Statistics
from termweight.engine.texts import as_texts


def written_forms(texts: Any, analyzer: Analyzer, threads: int | None = None) -> dict[str, str]:
    """For each stem of a settled analyzer, the commonest word in `texts` that gives it."""
    return gathered_forms(lambda words: gather(as_texts(texts), words.recipe, threads), analyzer)


def gathered_forms(
    gather_with: Callable[[Analyzer], Statistics], analyzer: Analyzer
) -> dict[str, str]:
    """As `written_forms`, for texts that are elsewhere."""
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
