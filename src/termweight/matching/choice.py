"""Decides which of a row's candidates are its matches."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termweight.errors import TermweightError
from termweight.kernels.joining.choosing import first_allowed
from termweight.kernels.joining.pairs import Neighbours, without_mirrors
from termweight.matching.comparison import Comparison
from termweight.matching.decisions import Decisions
from termweight.matching.join import checked_score
from termweight.matching.one_to_one import in_a_crowd, in_the_running, pair_off
from termweight.matching.threshold import BOUNDS, CLEAR_LEAD, DOUBT, choose
from termweight.matching.wording import CLOSE, LONG_LIST, TITLE_LETTERS, Marks, NamePairs

# The candidates of a row whose best may be ruled out, and of one whose best may also be taken.
_DEPTH, _ONE_TO_ONE_DEPTH = 5, 10
# And of one whose best no other row wants. A search takes longer the deeper it goes.
_SURE_DEPTH = 3


class Settings(NamedTuple):
    top: int | None
    min_score: float | None
    one_to_one: bool
    for_review: bool = False
    learn: bool = False

    def checked(self) -> "Settings":
        if self.one_to_one and self.top not in (None, 1):
            raise TermweightError("One to one, a row has a single match. Leave out top.")
        if self.min_score is None:
            return self
        return self._replace(min_score=checked_score(self.min_score))


class Choice(NamedTuple):
    """The pairs that were considered, which of them are matches, and the threshold."""

    found: Neighbours
    kept: Marks
    min_score: float
    is_chosen: bool

    def doubtful(self, is_within: bool) -> Neighbours:
        """Matches that barely made it, and pairs that barely did not or that were ruled out."""
        found, kept, least, _ = self
        is_weak, is_missed = kept & (found.scores < min(least + DOUBT, 1)), ~kept
        if not is_within:
            owners, worst = found.owners(), np.full(len(found.sizes()), np.nan)
            np.fmin.at(worst, owners[kept], found.scores[kept])
            is_rival = ~kept & (found.scores > worst[owners] - DOUBT / 2)
            is_weak |= kept & np.isin(owners, owners[is_rival])
            is_missed = is_rival | (np.isnan(worst[owners]) & (found.ranks() == 0))
        return found.where(is_weak | (is_missed & (found.scores >= least - DOUBT)))


def choose_matches(comparison: Comparison, settings: Settings, decisions: Decisions) -> Choice:
    job = "match within" if comparison.is_within else "match"
    bounds, least = BOUNDS[job][comparison.right.are_records], settings.min_score
    floor = bounds.searched if least is None else least - DOUBT * settings.for_review
    found = _candidates(comparison, settings, checked_score(max(floor, 0)), decisions)
    confirmed = decisions.among(found, same=True)
    allowed = ~confirmed
    if least is None:
        contest = found.both_ways() if comparison.is_within else found
        if settings.one_to_one:
            allowed &= ~in_a_crowd(found)
            contest = in_the_running(found)
        least = choose(contest, bounds)
        best_only = settings.top == 1 and not (settings.one_to_one or comparison.is_within)
        if not (best_only and _are_all_exact(comparison, found)):
            allowed &= ~_near_misses(comparison, found, least, best_only)
    allowed &= found.scores >= least
    if settings.one_to_one:
        allowed = pair_off(comparison, found, allowed, confirmed, least)
    elif settings.top and not comparison.is_within:
        allowed = first_allowed(found.indptr, allowed, confirmed, min(settings.top, len(allowed)))
    return Choice(found, allowed | confirmed, least, settings.min_score is None)


def _candidates(
    comparison: Comparison, settings: Settings, least: float, decisions: Decisions
) -> Neighbours:
    """Enough for each row to have a runner-up, with the confirmed pairs and not the rejected."""
    top, spare = settings.top, decisions.most_for_a_row()
    if top and not comparison.is_within:
        top = max(top + 1, _DEPTH * (settings.min_score is None)) + spare
    if settings.one_to_one and comparison.records is None:
        found = comparison.contenders(_ONE_TO_ONE_DEPTH + spare, least, _SURE_DEPTH + spare)
    else:
        top, exactly = None if settings.one_to_one else top, settings.min_score is not None
        found = comparison.neighbours(top, least, exactly=exactly, learn=settings.learn)
    if comparison.is_within:
        found = (
            found.once_each() if settings.min_score is None else Neighbours(*without_mirrors(found))
        )
    if not spare:
        return found
    lefts, rights = decisions.pairs(same=True)
    return decisions.undecided(found).with_more(lefts, rights, comparison.scores(lefts, rights))


def _are_all_exact(comparison: Comparison, found: Neighbours) -> bool:
    """Whether each row's best candidate is that very text, which leaves no wording to read."""
    left, right = comparison.left.texts, comparison.right.texts
    spans = enumerate(pairwise(found.indptr.data))
    return all(left[row] == right[found.rows.item(at)] for row, (at, end) in spans if at < end)


def _near_misses(comparison: Comparison, found: Neighbours, least: float, best_only: bool) -> Marks:
    """Marks the pairs of names that only look alike."""
    marks = np.zeros(len(found.rows), np.bool_)
    if comparison.records:
        return comparison.records.namesakes.conflicts(
            found.owners(), found.rows, found.scores, least
        )
    is_read = found.scores >= min(least, CLOSE)
    if is_read.any() and comparison.fitted.space.basis.for_names:
        marks[is_read] = _conflicts(comparison, found, is_read, best_only)
    return marks


def _conflicts(comparison: Comparison, near: Neighbours, is_read: Marks, best_only: bool) -> Marks:
    left, right, found = comparison.left.texts, comparison.right.texts, near.where(is_read)
    pairs = NamePairs.of(left, lefts := found.owners(), right, found.rows)
    differences = pairs.as_typed(found.ranks() == 0, 2).differences()
    marks = differences.conflicts() | differences.one_more(differences.leading_words)
    if not marks.any():
        return marks
    leads = near.leads()[is_read]
    if differences.are_usual((found.scores >= CLOSE) & (leads >= CLEAR_LEAD)):
        # The lists are worded too freely for that alone to tell. But a row that is about as like
        # another name is more likely to be a third of their kind.
        marks &= best_only & (leads < CLEAR_LEAD / 2)
    elif len(right) >= LONG_LIST:
        # A title that is far ahead of all others is the same but for a slip.
        ahead = marks & (leads >= 2 * CLEAR_LEAD) & ~differences.numbers.any(axis=0)
        marks[ahead] = [len(left[row]) < TITLE_LETTERS for row in lefts[ahead].tolist()]
    if best_only:
        # Where the best is ruled out, the next must not pass just by differing in more words.
        marks |= marks[found.indptr[lefts]] & differences.words.all(axis=0)
    return marks
