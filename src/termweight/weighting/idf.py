"""Inverse document frequency."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Each takes the logarithm to use, the number of documents and the document frequencies.
_FORMULAS: dict[str, Callable[..., NDArray[np.float64]]] = {
    "none": lambda log, n, df: np.ones_like(df),
    "ratio": lambda log, n, df: n / df,
    "plain": lambda log, n, df: log(n / df),
    "plain+1": lambda log, n, df: 1 + log(n / df),
    "df+1": lambda log, n, df: log(n / (df + 1)),
    "both+1": lambda log, n, df: log((n + 1) / (df + 1)),
    "smooth": lambda log, n, df: 1 + log((n + 1) / (df + 1)),
    "probabilistic": lambda log, n, df: np.maximum(0, log((n - df) / df)),
    "bm25": lambda log, n, df: log(1 + (n - df + 0.5) / (df + 0.5)),
}

# These give round results for round numbers, which ln(1000)/ln(10) does not.
_LOGARITHMS = {np.e: np.log, 2.0: np.log2, 10.0: np.log10}
_FEW_TERMS = 1000


def inverse_frequency(
    kind: str, log_base: float, df: ArrayLike, documents: int
) -> NDArray[np.float64]:
    """The idf of each term. Where the formula has no value, as for ln(N/0), it is 0."""
    df = np.asarray(df)
    if df.dtype == np.int64 and df.size > _FEW_TERMS and df.view(np.uint64).max() < df.size / 2:
        # Most terms then share their df, and a look-up is quicker than a logarithm.
        return inverse_frequency(kind, log_base, np.arange(df.max() + 1.0), documents).take(df)
    log = _LOGARITHMS.get(log_base) or (lambda ratio: np.log(ratio) / np.log(log_base))
    with np.errstate(divide="ignore", invalid="ignore"):
        idf = _FORMULAS[kind](log, documents, np.asarray(df, np.float64))
    return np.where(np.isfinite(idf), idf, 0.0)
