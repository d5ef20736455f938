"""Takes the particles off Korean words, so that a keyword is a noun and not half a sentence."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from termweight.engine.strings import Strings
from termweight.kernels.phrases.runs import CLOSING, FILLER

# Case particles, and the forms of "do", "become" and "be" that make a verb of a noun.
_SURE = (
    "[를은는에와]|(?<![마가노])을|(?<![주강회])의|(에서|에게|으로|부터|까지|처럼|보다)[은는도의만서써부터]*|[에로와과][는서써]|에도"
    "|들[이의과도]?|[하되][는고여며면다기지게어었였겠려도자][가-힣]*|[합됩입]니[다까]"
    "|[했됐였][가-힣]+|[할된될]|해[야서]|이[다며고었]|적인"
)
# These also end many nouns: 고양이, 전문가, 회의.
_DOUBTFUL = "[이가의과도만로한]"
_WORD = re.compile(f"([가-힣]{{2,}}?)(?:들?({_SURE})|{_DOUBTFUL})")
_VERB = re.compile(
    "[가-힣]*(니다|[었았있없않겠했됐][가-힣]*|[는한된]다|세요|[어아해]요|[하되][는고면며여기지게]|[하되]면서)"
    "|[가-힣]([을를은는에]|에서|으로)"  # A syllable with a particle is seldom more than grammar.
)


def without_particles(words: Strings, roles: NDArray[np.int32]) -> Strings:
    """Marks in `roles` the words that lost one, and the verbs.

    A doubtful one comes off only if some other word shows the same noun.
    """
    first_bytes = words.data[words.offsets[:-1]]
    if not len(places := np.flatnonzero((first_bytes >= 0xEA) & (first_bytes <= 0xED))):
        return words
    bare = words.tolist()
    parsed = {place: _WORD.fullmatch(bare[place]) for place in places.tolist()}
    forms = Counter(parts[1] for parts in parsed.values() if parts)
    wholes = {bare[place] for place, parts in parsed.items() if not (parts and parts[2])}
    for place, parts in parsed.items():
        # A word that takes a particle itself, as 고양이 does in 고양이가, has none.
        is_shown = parts and forms[parts[1]] + (parts[1] in wholes) > 1 and not forms[bare[place]]
        if parts and (parts[2] or is_shown):
            bare[place] = parts[1]
            roles[place] |= CLOSING
        if _VERB.fullmatch(bare[place]):
            roles[place] |= FILLER
    return Strings.of(bare)
