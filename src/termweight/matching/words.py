"""The words of names, in the form in which `kernels.joining.wording` compares them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.recipes import whole_word_recipe
from termweight.engine.counting import OpenCounter
from termweight.engine.counts import entry_rows
from termweight.engine.intake import as_texts
from termweight.engine.recipe import SPLITTING, Step
from termweight.engine.spans import Groups
from termweight.kernels.joining.spelling import Spellings
from termweight.kernels.joining.wording import (
    DETAIL,
    FILLER,
    IDEOGRAPHIC,
    NUMBER,
    QUALIFIER,
    WORD,
    Words,
)
from termweight.kernels.text.characters import ANY_WORD, script_of
from termweight.kernels.text.joins import COMPOUNDS
from termweight.matching.basis import closed_up

# A short list cannot show by its own counts what these say. Legal forms and articles say nothing.
_UNSPACED_FILLERS = "股份有限公司 有限责任公司 有限公司 公司 株式会社 有限会社 合同会社 주식회사"
_FILLERS = """
    ab ag aps asa bhd bv bvba cia cie co company corp corporation doo eirl gbr gmbh inc incorporated
    kft kg kk limited llc llp lp ltd ltda mbh nv ohg oy oyj plc pte pty pvt sa sarl sas sdn sl spa
    srl sro ug ао зао оао ооо пао тов 株 주 市 省
    and da de del der des di die du el et la le les of the und van von
"""
_DETAILS = "dr frau herr miss mme mr mrs ms prof sig sra dollar euro pound yen rupee"
# Each makes another place, person or product of the name that it is added to.
_QUALIFIERS = """
    north south east west northern southern eastern western northeast northwest southeast southwest
    upper lower new old nord sud est ouest ost norte sur sul este oeste ovest noord zuid oost neu
    jr sr junior senior pro max mini ultra lite zero diet non state
"""
# A denial or a sign changes the meaning as surely as a number does, however long the text.
_AS_NUMBERS = "not never plus plusplus minus sharp"
_KINDS = {
    word: kind
    for kind, words in [
        (FILLER, f"{_FILLERS} {_UNSPACED_FILLERS}"),
        (DETAIL, _DETAILS),
        (QUALIFIER, _QUALIFIERS),
        (NUMBER, _AS_NUMBERS),
    ]
    for word in words.split()
}
_SIGN_WORDS = {"+": "plus", "#": "sharp", "♯": "sharp", "<": "below", "≤": "below", ">": "above"}
_SIGN_WORDS |= {"≥": "above", "$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee"}
_SIGN_WORDS |= dict.fromkeys("-−–", "minus") | {"++": "plusplus"}
# The sign comes first, since `re` searches quickly for a leading set of characters.
_SIGNS = re.compile(
    r"""[-−–+#♯<>≤≥$€£¥₹](?:
    (?<=\w\+)\+?(?![\w+])                                   # C++ and Galaxy S21+
    | (?<=\b[^\W\d][-−–#♯])(?![^ ,;)/])                     # C# and blood of type A-
    | (?<=[-−–])(?<![^ (=:].)(?<!\d\ .)(?=[$€£.]?\d)        # -5, but not 2-5 or A-5
    | (?<=[<>≤≥])(?=[ =]?\d) | (?<=[$€£¥₹])
    )""",
    re.VERBOSE,
)
_NUMBER_OR_LETTERS = re.compile(r"\d+(?:[.,]\d+)*|\D+")
_FILLER_OR_CHARACTER = re.compile("|".join([*_UNSPACED_FILLERS.split(), "."]))
_UNSAID = re.compile(r"'|(?<=\d)(,(?=\d{3})|(st|nd|rd|th)\b)")
_IDLE_ZEROS = re.compile(r"^0+(?=\d)|\.0+$|(?<=\.\d)0+$")
# Numerals of one letter stay letters, since they are more often initials.
_ROMAN_NUMERALS = {
    numeral: str(10 * tens + ones)
    for tens, start in enumerate(["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"])
    for ones, end in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
    if len(numeral := start + end) > 1
}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMERALS = _ROMAN_NUMERALS | {word: str(n) for n, word in enumerate(_ORDINALS.split(), 1)}


def spellings(strings: Sequence[str]) -> Spellings:
    letters = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.uint32)
    return Spellings(letters, np.array([0, *accumulate(map(len, strings))], np.int64))


def words_of(texts: Sequence[str], threads: int | None = 1) -> Words:
    signed = as_texts([_SIGNS.sub(_spelt_out, text) for text in texts])
    indptr, numbers, terms = _reader().sequences(closed_up(signed, threads), threads)
    written, places = terms.tolist(), dict[str, int]()
    bare = np.array([places.setdefault(w.lstrip("-"), len(places)) for w in written], np.int32)
    hyphened = np.array([word[0] == "-" for word in written], np.bool_)
    kinds, slips = np.array(list(map(_kind, places)), np.uint8), np.zeros(len(places), np.uint8)
    return Words(indptr, bare[numbers], hyphened[numbers], kinds, slips, *spellings(list(places)))


def wording_keys(words: Words) -> NDArray[np.uint64]:
    """What names have in common if they have the same words and signs, with numbers in order."""
    kept = words.kinds[words.numbers] != FILLER
    rows = entry_rows(words.indptr)[kept]
    places = np.arange(len(rows)) - rows.searchsorted(rows)
    places *= words.kinds[words.numbers[kept]] == NUMBER
    chance = np.random.default_rng(0).integers(1 << 64, size=len(words.kinds), dtype=np.uint64)
    keys = np.zeros(len(words.indptr) - 1, np.uint64)
    np.add.at(keys, rows, chance[words.numbers[kept]] * (2 * places + 1).astype(np.uint64))
    return keys


def _spelt_out(sign: re.Match[str]) -> str:
    return f" {_SIGN_WORDS[sign[0]]} "


def _kind(word: str) -> int:
    return NUMBER if word[0].isdecimal() else _KINDS.get(word, WORD if len(word) > 1 else DETAIL)


@cache
def _reader() -> OpenCounter:
    recipe = whole_word_recipe(Analyzer(fold_accents=True))
    cutting = Step(SPLITTING, ANY_WORD, lambda words: Groups.of(list(map(_cut, words))))
    return OpenCounter(replace(recipe, steps=(*recipe.steps, cutting), joins=COMPOUNDS))


def _cut(compound: str) -> list[str]:
    """Its words. One that follows a hyphen keeps it."""
    words: list[str] = []
    for place, part in enumerate(compound.split("-")):
        first, *others = [piece for word in part.split("_") for piece in _pieces(word)]
        words += "-" * (place > 0) + first, *others
    return words


def _pieces(word: str) -> list[str]:
    """Parts numbers from letters, and spells equal numbers alike: II, 02 and 2.0."""
    if script_of(ord(word[0])) in IDEOGRAPHIC:
        return _FILLER_OR_CHARACTER.findall(word)
    pieces = [word] if word.isalpha() else _NUMBER_OR_LETTERS.findall(_UNSAID.sub("", word))
    return [_plain_number(p) if p[0].isdecimal() else _NUMERALS.get(p, p) for p in pieces]


def _plain_number(number: str) -> str:
    digits = [str(int(digit)) if digit.isdecimal() else "." for digit in number]
    return _IDLE_ZEROS.sub("", "".join(digits))
