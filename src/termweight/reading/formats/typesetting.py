"""Undoes what setting a text in pages did to it: running headers, hyphens and loose accents."""

import re
import unicodedata
from collections import defaultdict
from functools import partial
from itertools import chain, pairwise, takewhile

from termweight.kernels.text.characters import HANGUL, SPACED, script_of

_EDGE_LINES = 3
_FEWEST_REPEATS = 3
# A book has each header on every other page, and changes it with the chapter.
_NEAR_PAGES = 4
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
# PDFium joins the lines at a hyphen, and leaves this in its place.
_LINE_END_HYPHEN = "\ufffe"
_CUT = re.compile(r"[-\u00ad\u2010](?<=\w.)\n+(?=\w)")
_FULL_LINE_END = re.compile(r"\n(?=[^\W\0-\xff])(?<=.{20}\n)")  # A heading is shorter.
_WORD = re.compile(r"\w+")
_PUNCTUATION = ".,;:!?()[]\"'‘’“”«»"
# Words that show a language which has compounds with a hyphen and no capital.
_DICTIONARIES = dict.fromkeys(["the", "and", "this", "with"], "en") | {"les": "fr", "une": "fr"}
_COMBINING = dict(
    zip(
        "´`¨ˆ˜¸˚ˇ˘˙˝˛¯",
        "\u0301\u0300\u0308\u0302\u0303\u0327\u030a\u030c\u0306\u0307\u030b\u0328\u0304",
        strict=True,
    )
)
# TeX draws an accent and then its letter. But "it´s" has an apostrophe, and `a' is a quotation.
_LOOSE_ACCENT = re.compile(
    r"([´¨ˆ˜¸˚ˇ˘˙˝˛¯]|`(?:(?<=\w`)|(?=a )))(?:(?<=\w.) )?(?!(?<=´)[sml]l?\b)([^\W\d])"
)


def running_text(pages: list[str]) -> str:
    # The line that PDFium joined to a hyphen may be the footer.
    pages = [page.replace(_LINE_END_HYPHEN, "-\n") for page in pages]
    lines = [list(filter(None, map(str.strip, page.splitlines()))) for page in pages]
    text = "\n\n".join(filter(None, map("\n".join, _without_running_lines(lines))))
    return _without_hyphens(_LOOSE_ACCENT.sub(_accented, _FULL_LINE_END.sub(_line_end, text)))


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """A header or footer is at the edge of page after page, the same but for the page's number."""
    places = defaultdict(set)
    for number, lines in enumerate(pages):
        for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]:
            for form in _forms(line, number):
                places[form].add(number)
    fewest = 2 if len(pages) == 2 else _FEWEST_REPEATS

    def is_running(number: int, line: str) -> bool:
        near = set(range(number - _NEAR_PAGES, number + _NEAR_PAGES + 1))
        return any(len(near & places[form]) >= fewest for form in _forms(line, number))

    kept = []
    for number, lines in enumerate(pages):
        edges = lines[:_EDGE_LINES], lines[::-1][:_EDGE_LINES]
        top, bottom = (len(list(takewhile(partial(is_running, number), edge))) for edge in edges)
        kept.append(lines[top : len(lines) - bottom])
    return kept if any(kept) else pages


def _forms(line: str, page: int) -> list[str]:
    """The line, and the line with its first or last number counted from the page's."""
    numbers = list(_NUMBER.finditer(line))
    return [line] + [
        f"{line[: found.start()]}\0{int(found[0]) - page}\0{line[found.end() :]}"
        for found in numbers[:1] + numbers[1:][-1:]
    ]


def _line_end(found: re.Match[str]) -> str:
    """In a script without spaces, it may fall in the middle of a word."""
    scripts = {script_of(ord(found.string[at])) for at in (found.start() - 1, found.end())}
    return "" if scripts.isdisjoint((SPACED, HANGUL)) else "\n"


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _COMBINING[found[1]])
    return letter if len(letter) == 1 else found[0]


def _without_hyphens(text: str) -> str:
    """A hyphen stays if the rest of the text, or else a dictionary, shows that it belongs."""
    parts = _CUT.split(text)
    if len(parts) == 1:
        return text
    halves = [
        (_first_word(before[:-60:-1])[::-1], _first_word(after[:60]))
        for before, after in pairwise(parts)
    ]
    # The halves are left out, so that they do not count as words.
    tokens = set(_LINE_END_HYPHEN.join(parts).lower().split())
    words = {token.strip(_PUNCTUATION) for token in tokens}
    joints = ("-" if _is_compound(left, right, words) else "" for left, right in halves)
    return "".join(chain(*zip(parts, chain(joints, [""]), strict=True)))


def _first_word(text: str) -> str:
    return found[0] if (found := _WORD.match(text)) else ""


def _is_compound(left: str, right: str, words: set[str]) -> bool:
    if (left + right).lower() in words:
        return False
    are_unlike = not (left[-1] + right[0]).isalpha() or left[-1].isupper() != right[0].isupper()
    left, right = left.lower(), right.lower()
    if are_unlike or f"{left}-{right}" in words:
        return True
    language = next((code for word, code in _DICTIONARIES.items() if word in words), None)
    if language is None:
        return min(len(left), len(right)) > 3 and left in words and right in words
    import simplemma

    is_known = partial(simplemma.is_known, lang=language, low_memory=True)
    if is_known(f"{left}-{right}"):
        return True
    are_words = all(len(half) > 3 and (half in words or is_known(half)) for half in (left, right))
    return are_words and not is_known(left + right)
