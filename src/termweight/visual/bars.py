"""Keyword bars, a panel for each document or group."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.errors import TermweightError
from termweight.output.table import Table
from termweight.visual.picture import FONT_SIZE, WIDTH, Picture, chosen_positions, label, name_label
from termweight.visual.style import INK, group_colour

_PANELS, _BARS = 12, 20
# In inches.
_PANEL_WIDTH, _BAR_HEIGHT, _PANEL_MARGIN = 3.7, 0.23, 0.7


def keyword_bars(
    keywords: Table, names: Sequence[Any], offsets: NDArray[np.int64], only: Iterable[Any] | None
) -> Picture:
    """The keywords of `names[i]` are the rows from `offsets[i]` up to `offsets[i + 1]`."""
    sizes = np.diff(offsets)
    chosen = np.flatnonzero(sizes)[:_PANELS] if only is None else chosen_positions(only, names)
    bars = min(int(sizes[chosen].max(initial=0)), _BARS)
    if not bars:
        raise TermweightError("There are no keywords to draw. Check that the documents have text.")
    columns = 2 if len(chosen) == 4 else min(len(chosen), 3)
    rows = math.ceil(len(chosen) / columns)
    part = f" ({len(chosen):,} of {len(names):,})" if len(chosen) < len(names) else ""
    picture = Picture(
        f"Keywords by {'group' if 'group' in keywords.columns else 'document'}{part}",
        height=0.4 + rows * (bars * _BAR_HEIGHT + _PANEL_MARGIN),
        width=max(columns * _PANEL_WIDTH, WIDTH),
    )
    for place, position in enumerate(chosen):
        best = keywords[offsets[position] : offsets[position + 1]][:bars]
        axes = picture.panel(rows, columns, place + 1, grid="x")
        axes.barh(range(len(best)), best["score"], height=0.72, color=group_colour(place))
        axes.set_yticks(range(len(best)), [label(term, 26) for term in best["term"]])
        axes.set_ylim(bars - 0.4, -0.6)
        axes.locator_params("x", nbins=3)
        title = name_label(names[position], 26)
        axes.set_title(title, loc="left", color=INK, size=FONT_SIZE, weight="bold")
    return picture
