"""What people type for "no value" counts as blank: two missing names are not one name."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from termweight.engine.counting import OpenCounter
from termweight.engine.counts import Counts
from termweight.engine.intake import as_texts
from termweight.engine.strings import Strings
from termweight.engine.texts import Texts

_TYPED = """
    n/a, nan, nil, none, null, undefined, unknown, missing, blank, empty, no name, no data,
    not applicable, not available, not given, not known, not provided, not specified, not stated,
    unspecified, t.b.a., t.b.c., t.b.d., xxx, xxxx, n.v.t., inconnu, inconnue,
    non renseigné, unbekannt, keine angabe, desconocido, sin datos, sin nombre, desconhecido,
    sconosciuto, onbekend, okänd, brak danych, bilinmiyor, н/д, нет, нет данных, неизвестно,
    غير معروف, 无, 無, 暂无, 未知, 不详, 不明, なし, 없음
"""
# Spaces, punctuation, and accents that have been taken off their letters.
_NO_LETTERS = re.compile(r"[\0-/:-`{-\xbf\u0300-\u036f\u2000-\u206f\u3000-\u3004]+")


def squeezed(text: str) -> str:
    """Its letters and digits alone, in lower case and without accents."""
    return _NO_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold())


_BLANKS = frozenset(["", *map(squeezed, _TYPED.split(","))])


def is_blank(letters: str) -> bool:
    """Whether a `squeezed` text says nothing."""
    return letters in _BLANKS


def without_placeholders(counts: Counts, texts: Texts, counter: OpenCounter) -> Counts:
    """The counts that `counter` made of `texts`, with no terms for those that are placeholders."""
    sizes = counts.indptr[1:] - counts.indptr[:-1]
    rows = sizes.nonzero()[0]
    # Only a text that starts and ends with a placeholder's terms has to be read.
    telltale = _terms_of_placeholders(counter).find(counts.terms) >= 0
    rows = rows[telltale[counts.indices[counts.indptr[rows]]]]
    rows = rows[telltale[counts.indices[counts.indptr[rows + 1] - 1]]]
    if not (blanks := [row for row in rows.tolist() if is_blank(squeezed(texts[row]))]):
        return counts
    is_kept = np.ones(len(sizes), np.bool_)
    is_kept[blanks] = False
    kept = is_kept.repeat(sizes)
    indptr = np.append(0, np.cumsum(sizes * is_kept))
    return Counts(indptr, counts.indices[kept], counts.values[kept], counts.terms)


@lru_cache(maxsize=16)
def _terms_of_placeholders(counter: OpenCounter) -> Strings:
    forms = _TYPED, _TYPED.replace(".", " "), re.sub("[./]", "", _TYPED)
    return counter.count(as_texts([" ".join(forms)]), 1).terms
