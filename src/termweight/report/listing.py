"""Which documents a report lists, and the figures that its script shows beside them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.recipes import adds_forms
from termweight.documents.collection import Collection
from termweight.documents.ids import Ids
from termweight.engine.counts import entry_rows
from termweight.keywords.result import Keywords
from termweight.phrasing import decimal
from termweight.report.pieces import cut_into_pieces
from termweight.weighting.weigher import Weigher

WHOLE_BYTES = 64_000_000
SAMPLE_BYTES = 16_000_000

Rows = NDArray[np.int64]


def text_sizes(collection: Collection) -> NDArray[np.int64]:
    """The bytes of each text, in UTF-8."""
    bounds = np.concatenate([batch.spans().bounds for batch in collection.texts.batches()])
    return (bounds[1::2] - bounds[::2]).astype(np.int64)


def listed_rows(sizes: NDArray[np.int64], wanted: list[int]) -> Rows:
    """Every row or, if the texts are too large, the `wanted` ones and a random sample."""
    if sizes.sum() <= WHOLE_BYTES:
        return np.arange(len(sizes))
    rows = np.random.RandomState(0).permutation(np.flatnonzero(sizes <= SAMPLE_BYTES))
    rows = rows[np.argsort(~np.isin(rows, wanted), kind="stable")]
    return np.sort(rows[sizes[rows].cumsum() <= SAMPLE_BYTES])


def documents(collection: Collection, rows: Rows) -> dict[str, Any]:
    """Their ids and texts, and what it takes to read a query as the texts were read."""
    analyzer = collection.analyzer_for("weights")
    analysis = {
        "ngrams": analyzer.ngrams,
        "language": collection.language,
        "keepsCase": analyzer.keep_case is True,
        "foldsAccents": bool(analyzer.fold_accents),
        "addsForms": adds_forms(analyzer),
        "stems": bool(analyzer.stem or analyzer.lemmatize),
    }
    pieces = cut_into_pieces(collection.texts.take(rows), analyzer.recipe)
    return {"total": len(collection), "ids": _ids(collection.ids, rows), **analysis, **pieces}


def _ids(ids: Ids, rows: Rows) -> list[str] | int:
    """The ids as text; or just the first, if they only count up from 0 or 1."""
    every = ids.tolist()
    for first in (0, 1):
        if every == list(range(first, first + len(rows))):
            return first
    return [str(every[row]) for row in rows.tolist()]


def arithmetic(collection: Collection, rows: Rows, weigher: Weigher) -> dict[str, Any]:
    """Every tf, idf and norm, from the corpus's own Weigher. The script only counts and multiplies.

    `tf` has a value for each different count in each document, in ascending order of count.
    A sample cannot show a df, so it comes with that of each term of each document.
    """
    counts, scheme = collection.counts("weights"), weigher.scheme
    listed = counts.take(rows)
    owners = entry_rows(listed.indptr)
    keys = owners * (int(listed.values.max(initial=0)) + 1) + listed.values
    _, firsts = np.unique(keys, return_index=True)
    df = counts.statistics.df
    different_df, columns = np.unique(df, return_index=True)
    blanks = {name: f"{{{name}}}" for name in ("count", "length", "max_count", "distinct", "df")}
    known = {"N": len(counts), "mean_length": decimal(weigher.mean_length)}
    formulas = {
        part: {"named": scheme.written(part), "blank": scheme.written(part, **blanks, **known)}
        for part in ("tf", "idf", "norm")
    }
    return {
        "formulas": formulas,
        "tf": weigher.term_frequencies(listed.indptr, listed.values)[firsts],
        "tfSizes": np.bincount(owners[firsts], minlength=len(rows)),
        "idf": dict(zip(different_df.tolist(), weigher.idf[columns].tolist(), strict=True)),
        "norms": None if scheme.norm == "none" else weigher.norms(*listed),
        "df": df[listed.indices] if len(rows) < len(counts) else None,
        "dfSizes": np.diff(listed.indptr) if len(rows) < len(counts) else None,
    }


def keyword_places(collection: Collection, rows: Rows, found: Keywords) -> dict[str, Any]:
    """Each keyword as its start and length in its text, or spelt out if it is not there as such."""
    terms, offsets = found["term"], found.offsets.tolist()
    starts, lengths, spelt = [], [], []
    for row, text in zip(rows.tolist(), collection.texts.take(rows), strict=True):
        for term in terms[offsets[row] : offsets[row + 1]]:
            start = text.find(term)
            starts.append(start + 1)
            lengths.append(len(term) if start >= 0 else 0)
            spelt.append("" if start >= 0 else term)
    return {
        "keywordSizes": np.diff(found.offsets)[rows],
        "keywordStarts": np.array(starts, np.int64),
        "keywordLengths": np.array(lengths, np.int64),
        "keywordSpellings": spelt,
    }
