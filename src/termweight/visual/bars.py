"""Keyword bars, a panel for each document or group."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from termweight.errors import TermweightError
from termweight.visual.picture import FONT_SIZE, WIDTH, Picture, label, name_label
from termweight.visual.style import INK, group_colour

MOST_PANELS = 12
_MOST_BARS = 20
_PANEL_WIDTH, _BAR_HEIGHT, _PANEL_MARGIN = 3.7, 0.23, 0.7


class Panel(NamedTuple):
    name: object
    terms: Sequence[str]
    scores: Sequence[float]


def keyword_bars(panels: Sequence[Panel], kind: str, total: int) -> Picture:
    """`panels` are of some of the `total` documents or groups; `kind` says which."""
    bars = min(max((len(panel.terms) for panel in panels), default=0), _MOST_BARS)
    if not bars:
        raise TermweightError("There are no keywords to draw. Check that the documents have text.")
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    part = f" ({len(panels):,} of {total:,})" if len(panels) < total else ""
    picture = Picture(
        f"Keywords by {kind}{part}",
        height=0.4 + rows * (bars * _BAR_HEIGHT + _PANEL_MARGIN),
        width=max(columns * _PANEL_WIDTH, WIDTH),
    )
    for position, (name, terms, scores) in enumerate(panels):
        axes = picture.panel(rows, columns, position + 1, grid="x")
        shown = range(min(len(terms), bars))
        axes.barh(shown, scores[:bars], height=0.72, color=group_colour(position))
        axes.set_yticks(shown, [label(term, 26) for term in terms[:bars]])
        axes.set_ylim(bars - 0.4, -0.6)
        axes.locator_params("x", nbins=3)
        axes.set_title(name_label(name, 26), loc="left", color=INK, size=FONT_SIZE, weight="bold")
    return picture
