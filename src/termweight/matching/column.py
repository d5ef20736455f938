"""One column of a list of records: how well it tells rows apart, and how far two cells agree."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.languages import NO_LANGUAGE
from termweight.analysis.variants import without_accents
from termweight.documents.collection import Collection
from termweight.documents.columns import Distinct
from termweight.engine.intake import as_texts
from termweight.engine.texts import Texts
from termweight.kernels.joining.spelling import Spellings, shares_misspelt
from termweight.kernels.joining.vectors import Vectors, shared_features
from termweight.kernels.joining.wording import IDEOGRAPHIC
from termweight.kernels.text.characters import script_of
from termweight.matching.blanks import is_blank, squeezed
from termweight.matching.blocking import Rows, hashed
from termweight.matching.lists import Listed
from termweight.matching.space import fit
from termweight.matching.wording import CLOSE, Differences, NamePairs
from termweight.matching.words import spellings
from termweight.weighting.scheme import Scheme

# Cells do not agree at all once this share of their letters is wrong.
_MOST_MISSPELT = 0.4
# What is left of the agreement of "12 Mill Lane" with "14 Mill Lane", or with "12 Park Lane".
_NEAR_MISS = 0.25
_SHORT_NAME_LETTERS = 28
# Several words, and not just the parts of a number.
_PHRASE = re.compile(r"[^\W\d] | [^\W\d]")
# How these letters are written where a keyboard or a passport lacks them.
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


def _letters(cell: str) -> str:
    return squeezed(without_accents(cell, NO_LANGUAGE))


def _is_phrase(cell: str) -> bool:
    scripts = () if cell.isascii() else map(script_of, map(ord, cell))
    return bool(_PHRASE.search(cell)) or any(script in IDEOGRAPHIC for script in scripts)


class Cells(NamedTuple):
    """One column of a list. Row `i` has the distinct value `codes[i]`, which indexes the rest."""

    codes: Rows
    texts: Texts
    vectors: Vectors
    letters: Spellings
    hashes: NDArray[np.uint64]  # Of the letters, or 0 for a blank.
    spelt_out: NDArray[np.uint64]  # The same, but with ue for ü and so on.
    is_worded: NDArray[np.bool_]
    is_phrase: NDArray[np.bool_]

    @classmethod
    def of(cls, distinct: Distinct, vectors: Vectors) -> "Cells":
        keys = distinct.keys
        letters = list(map(_letters, keys))
        hashes = np.array([0 if is_blank(text) else hashed(text) for text in letters], np.uint64)
        spelt_out = hashes.copy()
        for place, key in enumerate(keys):
            if not key.isascii() and hashes[place]:
                spelt_out[place] = hashed(_letters(key.translate(_SPELT_OUT)))
        is_phrase = np.array(list(map(_is_phrase, keys)), np.bool_)
        is_worded = is_phrase | np.array(list(map(str.isalpha, letters)), np.bool_)
        return cls(
            distinct.codes,
            as_texts(keys),
            vectors,
            spellings(letters),
            hashes,
            spelt_out,
            is_worded,
            is_phrase,
        )


class Column:
    """What the fitted list says about one of its columns.

    Attributes:
        weight: The mean, over the filled cells, of ln(rows / other rows with that value).
    """

    def __init__(self, listed: Listed, name: str, scheme: Scheme | str | None) -> None:
        self.name, self._threads = name, listed.collection.threads
        distinct = Distinct(listed.cells(name))
        values = Collection(
            distinct.keys, analyzer=listed.collection.analyzer, threads=self._threads
        )
        self._space, vectors = fit(values, scheme, "match")
        self.cells = cells = Cells.of(distinct, vectors)
        _, spellings = np.unique(cells.hashes, return_inverse=True)
        others = np.bincount(spellings[cells.codes])[spellings] - 1
        self._rarity = np.log((len(cells.codes) + 1) / others.clip(min=1))
        filled = cells.codes[cells.hashes[cells.codes] != 0]
        self.weight = float(self._rarity[filled].mean()) if len(filled) else 0.0

    def rarity(self, rows: Rows) -> NDArray[np.float64]:
        """Never far below the weight, since a value may be common only for its many duplicates."""
        return self._rarity[self.cells.codes[rows]].clip(min=self.weight / 2)

    def cells_of(self, listed: Listed, name: str) -> Cells:
        """Another list's column, in the terms of this one."""
        distinct = Distinct(listed.cells(name))
        return Cells.of(distinct, self._space.vectors(as_texts(distinct.keys), self._threads))


class CellPairs(NamedTuple):
    """Pairs of distinct values. An agreement is from 0 to 1, or NaN where either is blank."""

    left: Cells
    lefts: Rows
    right: Cells
    rights: Rows

    def agreement(self, freely_worded: bool, is_strict: bool) -> NDArray[np.float64]:
        """By letters or by terms, whichever is more, and then corrected by the wording.

        If `is_strict`, as for the names in one list, two words in place of two count as well,
        and so does a short word added to a short name.
        """
        agreement = np.maximum(self.spelt_alike(), self._cosines())
        is_worded = self.left.is_worded[self.lefts] | self.right.is_worded[self.rights]
        read = np.flatnonzero(is_worded & ~self.are_equal() & (agreement > 0.3))
        if len(read):
            differences = self._differences(read)
            # One says all that the other does: "West Ogden Avenue" and "W. Ogden".
            agreement[read[differences.words.min(axis=0) == 0]] **= 0.5
            if not freely_worded:
                missed = differences.near_misses(1)
                if is_strict:
                    letters = np.maximum(
                        self.left.letters.lengths(self.lefts[read]),
                        self.right.letters.lengths(self.rights[read]),
                    )
                    missed |= differences.one_more(differences.short_words) & (
                        letters <= _SHORT_NAME_LETTERS
                    )
                    missed |= differences.near_misses(2) & (
                        differences.words[0] == differences.words[1]
                    )
                # A single word has been judged by its letters already.
                missed &= (
                    self.left.is_phrase[self.lefts[read]] | self.right.is_phrase[self.rights[read]]
                )
                agreement[read[missed]] *= _NEAR_MISS
        return agreement

    def spelt_alike(self) -> NDArray[np.float64]:
        misspelt = shares_misspelt(
            self.left.letters, self.lefts, self.right.letters, self.rights, _MOST_MISSPELT
        )
        alike = np.maximum(1 - misspelt / _MOST_MISSPELT, 0)
        alike[self.are_equal()] = 1
        alike[(self.left.hashes[self.lefts] == 0) | (self.right.hashes[self.rights] == 0)] = np.nan
        return alike

    def are_equal(self) -> NDArray[np.bool_]:
        """Müller equals both Muller and Mueller, though these two differ."""
        left, lefts, right, rights = self
        return (left.hashes[lefts] == right.hashes[rights]) | (
            left.spelt_out[lefts] == right.spelt_out[rights]
        )

    def are_freely_worded(self) -> bool:
        return self._differences(np.arange(len(self.lefts))).are_usual(self._cosines() >= CLOSE)

    def _cosines(self) -> NDArray[np.float64]:
        return shared_features(self.left.vectors, self.lefts, self.right.vectors, self.rights, 1)[0]

    def _differences(self, pairs: NDArray[np.intp]) -> Differences:
        left, lefts, right, rights = self
        pairs_of_names = NamePairs.of(left.texts, lefts[pairs], right.texts, rights[pairs])
        return pairs_of_names.forgiving(1).differences()
