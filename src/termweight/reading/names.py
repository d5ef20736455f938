"""What people commonly call their columns. It settles the guesses that the cells leave open."""

import re

from termweight.reading.cells import folded

# In a JSON object these hold a document, where `message` may only be a server's remark.
DOCUMENT_NAMES = frozenset({"text", "body", "content"})
TEXT_NAMES = DOCUMENT_NAMES | {"comment", "feedback", "message", "review", "sentence", "tweet"}
_USUAL_NAMES = TEXT_NAMES | frozenset(
    "id name names title description abstract summary headline subject question answer "  # noqa: SIM905
    "response query document keyword phrase term word label category type date year author "
    "customer supplier vendor product item address city country email entity firm topic "
    "nom nombre nome naam titel titre título texte texto testo tekst название имя текст".split()
)
_MOST_WORDS = 3


def is_usual_name(cell: str) -> bool:
    return len(cell) < 100 and folded(cell) in _USUAL_NAMES


def has_usual_name(cell: str) -> bool:
    """Also true of "Company Name", "review_text" and "Name of firm"."""
    words = re.findall(r"[^\W_]+", folded(cell[:100]))
    return 0 < len(words) <= _MOST_WORDS and not _USUAL_NAMES.isdisjoint(words)
