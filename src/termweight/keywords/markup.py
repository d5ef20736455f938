"""Takes out the HTML that scraped and exported cells often hold."""

import html
import re

from termweight.engine.texts import ListTexts, Texts

_UNSEEN = r"(script|style)\b[^<>]*>[^<]*</\1>|!--[^<>]*-->"
_ANY_TAG = re.compile(rf"<(?:{_UNSEEN}|/?[a-z][^<>]*>)", re.IGNORECASE)
# Where no element is closed, capitals between brackets are more often a ticker or a placeholder.
_LIKELY_TAG = re.compile(
    rf"<(?:{_UNSEEN}|(?:[a-z][a-z\d]*|[BH]R|IMG|P)(?:\s[^<>=]*=[^<>]*|\s*/?)>)"
)
# Text that was escaped twice has &amp;quot;.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;|nbsp\b)")
_ENTITY_END = re.compile(r";(?:(?<= quot;)|(?<=#\d;)|(?<=#\d\d;)|(?<=#\d{3};)|(?<=\d{4};))")
_LOST_AMPERSAND = re.compile(r" (?=#\d+;|quot;)")


def without_markup(batch: Texts) -> Texts:
    """The texts with their entities decoded, and a break for each tag."""
    return ListTexts(list(map(_plain, batch.tolist())))


def _plain(text: str) -> str:
    if ";" in text and _occurs(_ENTITY_END, ";", text):
        text = _LOST_AMPERSAND.sub("&", text)
    if "&" in text and _occurs(_ENTITY, "&", text):
        text = _ENTITY.sub(_decoded, text)
    if "<" in text and _occurs(_ANY_TAG, "<", text):
        text = (_ANY_TAG if "</" in text else _LIKELY_TAG).sub("|", text)
    return text


def _occurs(pattern: re.Pattern[str], first: str, text: str) -> bool:
    """`str.find` passes over a long text many times as fast as a pattern does."""
    at = text.find(first)
    while at >= 0 and not pattern.match(text, at):
        at = text.find(first, at + 1)
    return at >= 0


def _decoded(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}")
