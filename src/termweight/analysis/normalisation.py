"""The one definition of how text is normalised. Kernels apply it through a table."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Literal

from termweight.engine.folding import Folding, is_mark
from termweight.kernels.text.characters import CJK, script_of

# Unicode's Default_Ignorable_Code_Point, bar the zero-width space, which separates words.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff"
)
_HEBREW_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\ufb1e"
# Not madda and hamza, U+0653-0655: those are parts of letters.
_ARABIC_VOWELS = (
    "\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed"
)
HALF_SPACE = "\u200c"  # Persian parts a compound with it, where people also type a space or none.
_TATWEEL = "\u0640"  # It only stretches a word.
_DROPPED = re.compile(f"[{_INVISIBLE}{_HEBREW_POINTS}{_ARABIC_VOWELS}{_TATWEEL}]")
_LATIN_OR_GREEK_ACCENTS = re.compile("(?<=[A-Za-z\u00c0-\u02af\u0370-\u03ff])[\u0300-\u036f]+")
_SLICE = 512
_STROKES = str.maketrans("łŁøØđĐħĦŧŦ", "lLoOdDhHtT")
_TYPED_APOSTROPHES = "’‘´"
_HEBREW_MARKS = {"׳": "'", "״": '"', "“": '"', "”": '"'}
_ARABIC_FORMS = {"ک": "ك", "ی": "ي", "٫": ".", "٬": ","}
_PERSIAN_FORMS = {"ك": "ک", "ي": "ی", "ى": "ی", "٫": ".", "٬": ","}
# These always end a word: the Chinese comma, which would normalise to the comma in 1,000, and the
# keycap that frames an emoji digit, which Unicode classes with accents.
_NEVER_JOIN = "，\u20e3"


def normalise(text: str, keep_case: bool = False, fold_accents: bool = False) -> str:
    """Unicode's NFKC_Casefold, with İ as plain i, and without Arabic and Hebrew vowel marks."""
    if text.isascii():
        return text if keep_case else text.lower()
    if not keep_case:
        text = text.replace("İ", "i")
    text = _DROPPED.sub("", _in_form("NFKD", text))
    if not keep_case:
        text = _in_form("NFKD", text.casefold()).replace("i\u0307", "i")
    if fold_accents:
        text = _LATIN_OR_GREEK_ACCENTS.sub("", text).translate(_STROKES)
    return _in_form("NFC", text)


def recompose(text: str) -> str:
    """Equals `normalise`, accents kept, for text whose characters are each normalised already."""
    return _in_form("NFC", text.replace("i\u0307", "i"))


def lower_turkish(word: str) -> str:
    """Only what is special in Turkish: the small letter of I has no dot."""
    return _in_form("NFC", word).replace("I", "ı")


def common_form(character: str, language: str) -> str:
    """One form for the digits of every script, for kaf and yeh, and for each Chinese character."""
    if character.isdecimal():
        return str(int(character))
    if script_of(ord(character)) == CJK and language != "ja":
        # OpenCC's table leaves this one, which is mostly a particle, to its list of phrases.
        return "着" if character == "著" else _simplifier()(character)
    return (_PERSIAN_FORMS if language == "fa" else _ARABIC_FORMS).get(character, character)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


@cache
def word_folding(
    keep_case: bool,
    fold_accents: bool,
    hebrew_marks: bool = False,
    forms_of: str | None = None,
    half_space: str = "",
) -> Folding:
    """Normalises, and turns each separator outside ASCII into a space, a hyphen or else "|".

    So the kernels that split words and phrases need to know only the separators of ASCII.

    Args:
        hebrew_marks: Geresh and gershayim become the quotation marks that are typed for them.
        forms_of: A language, to give each character its `common_form` in it.
        half_space: What to make of HALF_SPACE.
    """

    def replace(character: str) -> str:
        if character in _TYPED_APOSTROPHES:
            return "'"
        if character == HALF_SPACE and half_space:
            return half_space
        if hebrew_marks and character in _HEBREW_MARKS:
            return _HEBREW_MARKS[character]
        replacement = normalise(character, keep_case, fold_accents)
        if forms_of:
            replacement = "".join(common_form(part, forms_of) for part in replacement)
        if character in _NEVER_JOIN:
            return "|"
        if _is_spelled_out(character):
            replacement = f"|{replacement}|"
        if len(replacement) > 1 and replacement[0] == " ":
            return "|"  # A free-standing accent, whose mark would cling to the next word.
        return "".join(map(_word_character_or_separator, replacement))

    return Folding(replace, mark_scripts=True)


def _in_form(form: Literal["NFC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in slices, as its time is quadratic in a run of marks."""
    if len(text) <= _SLICE:
        return unicodedata.normalize(form, text)
    edges = [0]
    for edge in range(_SLICE, len(text), _SLICE):
        before = (at for at in range(edge, edge - 32, -1) if not is_mark(text[at]))
        edges.append(next(before, edge))
    slices = (text[start:end] for start, end in pairwise([*edges, len(text)]))
    return "".join([unicodedata.normalize(form, part) for part in slices])


def _is_spelled_out(character: str) -> bool:
    """Whether normalising would fasten letters or digits to a neighbour, as in Tea™ and 1½."""
    kind = unicodedata.decomposition(character).partition(" ")[0]
    is_symbol = unicodedata.category(character) == "So"
    return kind == "<fraction>" or (is_symbol and kind in ("<super>", "<compat>", "<square>"))


def _word_character_or_separator(character: str) -> str:
    if character.isascii() or unicodedata.category(character)[0] in "LMN":
        return character
    if character.isspace() or character == "\u200b":
        return " "
    return "-" if character == "\u2010" else "|"
