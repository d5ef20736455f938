"""Chooses the columns of a table that hold the text and the ids."""

import re
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from termweight.cells import find_column, folded, require_column
from termweight.errors import TermweightError
from termweight.reading.header import PROSE_WORDS, is_name, rough_word_count
from termweight.reading.options import ReadOptions

# In a JSON object these hold a document, where `message` may only be a server's remark.
DOCUMENT_NAMES = frozenset({"text", "body", "content"})
TEXT_NAMES = DOCUMENT_NAMES | {"comment", "feedback", "message", "review", "sentence", "tweet"}
TERM_NAMES = frozenset({"term", "terms", "word", "words", "token"})
DOCUMENT_ID_NAMES = frozenset({"doc", "docs", "document", "documents", "id", "docid", "doc id"})
_TITLES = frozenset({"title", "name", "subject", "headline", "heading"})
# These hold what someone concluded of a text, and not what it says.
_ANSWERS = frozenset({"label", "labels", "sentiment", "target", "cluster"})
_MOST_LISTED = 40
_USES_OF_A_CHOICE = 4
_FIGURE = re.compile(r" *[-–—]?[\d,. ]*")
NUMBERED_DOCUMENT = re.compile(r"(?:d|doc\w*|text|)[-_ .#]*\d{1,3}(?: \(\d+\))?")


class _Export(NamedTuple):
    """A well-known layout: its text columns, others that it has, and those that may be its ids."""

    text: list[str]
    signs: tuple[str, ...] = ()
    ids: tuple[str, ...] = ("id", "_id")


_EXPORTS = [
    _Export(["title", "text"], ("_id",)),  # BEIR
    _Export(["ti", "ab"], ("pt",), ids=("ut",)),  # Web of Science, whose ID holds keywords
    _Export(["ti"], ("pt", "au"), ids=("ut",)),
    _Export(["article title", "abstract"]),  # The same, as a workbook
    _Export(["title", "abstract note"]),  # Zotero
    _Export(["title", "abstract"]),
    _Export(["subject", "body"], ("sender", "date")),
]


class Choice(NamedTuple):
    text: list[str]
    id: str | None

    def searched(self, others: Iterable[str], options: ReadOptions) -> tuple[str, ...]:
        """Those of the other columns that a search looks in too, where the text is a guess.

        A known export has its text complete, and a column named "text" lacks at most its title.
        """
        if options.text_columns or len(self.text) > 1:
            return ()
        if folded(self.text[0]) == "text":
            return tuple(name for name in others if folded(name) in _TITLES)
        return tuple(name for name in others if folded(name) not in _ANSWERS)

    def notes(self, options: ReadOptions) -> list[str]:
        """A job on whole records says for itself which columns it used."""
        text = [] if options.records else [f"text from {' + '.join(map(repr, self.text))}"]
        return [*text, *([f"ids from {self.id!r}"] if self.id else [])]


def choose_columns(sample: Mapping[str, list[str]], options: ReadOptions) -> Choice:
    names = set(map(folded, sample))
    # A table that names its text is no export but BEIR's, whatever else it has.
    exports = _EXPORTS[:1] if "text" in names else _EXPORTS
    export = next((one for one in exports if names >= {*one.text, *one.signs}), _Export([]))
    id_column = None
    if options.id:
        id_column = require_column(options.id, sample)
    elif options.id is None:
        id_column = next(filter(None, (find_column(name, sample) for name in export.ids)), None)
    text = [require_column(name, sample) for name in options.text_columns or export.text]
    text = text or [find_column("text", sample) or _wordiest(sample, id_column, options.records)]
    if not (options.text_columns or options.records or id_column) and _holds_counts(sample):
        raise TermweightError(
            "this looks like a table of counts. Give it to weights or explain with --counts "
            f"(Corpus.from_counts in Python). If {text[0]!r} is the text, name it with --text."
        )
    return Choice(text, id_column)


def _holds_counts(sample: Mapping[str, list[str]]) -> bool:
    """Different single words beside numbers alone, if something shows that they are terms.

    A list of people with their ages has the same shape.
    """
    (first, terms), *others = sample.items()
    figures = [cell.strip() for _, cells in others for cell in cells]
    if not (
        any(figures)
        and all(map(_FIGURE.fullmatch, figures))
        and len(set(terms)) == len(terms)
        and 0.5 < fmean(map(rough_word_count, terms)) <= 1.5
    ):
        return False
    if (name := folded(first)) in TERM_NAMES:
        return True
    if len(others) < 2 or name in TEXT_NAMES:
        return False
    if name == "1":  # It has no name, and with no header the others are numbered too.
        return "0" in figures or "".join(terms).islower()
    return (
        name in DOCUMENT_ID_NAMES
        or all(NUMBERED_DOCUMENT.fullmatch(folded(other)) for other, _ in others)
        or ("0" in figures and "".join(terms).islower() and not is_name(first))
    )


def _is_named_as_text(name: str) -> bool:
    """As "Review" and "Any comments?" are, and "Review date" is not."""
    return any(
        word.removesuffix("s") in TEXT_NAMES for word in re.findall(r"[^\W_]+", folded(name))[-1:]
    )


def _likeliest_prose(
    sample: Mapping[str, list[str]], long: list[str], short: list[str], named: list[str]
) -> list[str]:
    """Of the `long` columns, and the `short` ones among those `named` as a text."""

    def is_ticked(name: str) -> bool:
        cells = list(filter(None, sample[name]))
        return _USES_OF_A_CHOICE * len(set(cells)) < len(cells)

    def is_capitalised(name: str) -> bool:
        words = [word for cell in sample[name] for word in cell[:300].split()]
        return sum(word[0].isupper() for word in words) > sum(word[0].islower() for word in words)

    # "Neither agree nor disagree" is long, and so are addresses and the names of products.
    free = [name for name in long if not is_ticked(name)]
    named = [name for name in named if not is_ticked(name)]
    if not long or not named:
        return free or long
    sentences = [name for name in free if name in named or not is_capitalised(name)]
    return list({*sentences, *(name for name in named if name in short or not sentences)})


def _wordiest(sample: Mapping[str, list[str]], id_column: str | None, any_will_do: bool) -> str:
    words = {
        name: fmean([rough_word_count(cell) for cell in cells if cell.strip()] or [0])
        for name, cells in sample.items()
        if name != id_column and folded(name) != "id"
    }
    wordy = [name for name in words if words[name]]
    prose = [name for name in wordy if words[name] >= PROSE_WORDS]
    likely = [name for name in wordy if _is_named_as_text(name)]
    prose = _likeliest_prose(sample, prose, [name for name in likely if words[name] >= 2], likely)
    leading = [name for name in wordy if 2 * words[name] > max(words.values())]
    for candidates in [prose] if prose else [likely, leading, list(words)]:
        if len(candidates) == 1:
            return candidates[0]
    if any_will_do and words:
        return max(words, key=words.__getitem__)
    listed = [repr(name[:80]) for name in sample][:_MOST_LISTED]
    more = f" and {len(sample) - len(listed):,} more" if len(sample) > len(listed) else ""
    raise TermweightError(
        "which column holds the text? Name it with --text (text= in Python). "
        f"The columns are {', '.join(listed)}{more}."
    )
