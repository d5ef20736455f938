"""A batch numbered in one call, against the same steps taken one by one."""

import random
from dataclasses import replace

import pyarrow as pa
import pytest
from samples import random_texts

import termweight as tw
from termweight.analysis.sklearn_rules import SklearnAnalyzer
from termweight.engine.folding import Folding
from termweight.engine.intake import as_texts
from termweight.engine.interner import Interner
from termweight.engine.numbering import numbered_words
from termweight.engine.recipe import runs_of

WORDS = tw.Analyzer().settle("features").recipe
RECIPES = {
    "words": WORDS,
    "joined": tw.Analyzer(language="en").settle("search").recipe,
    "pattern": SklearnAnalyzer().recipe,
    "words with spaces": replace(
        WORDS,
        runs=runs_of(lambda c: c.isalpha() or c == " ", 1),
        folding=Folding(str.lower, separator=","),
    ),
}


def uneven_texts():
    """The later ones have more words, new characters, and long words that fill a table's bytes."""
    rng = random.Random(0)
    hard = [text.replace("\ud800", "").replace("ﷺ", "") for text in random_texts(rng, 2000)]
    long = [" ".join(f"{rng.getrandbits(400):x}" for _ in range(30)) for _ in range(250)]
    return [*["one two"] * 3000, *hard, *long, " ".join(map(str, range(40_000))), "Ꙁ ᚠᚢ"]


def books():
    """Each is read in parts. They are of every width, and the last has no space to end a part."""
    hard = "".join(uneven_texts()[3000:5000]) + " ΟΔΟΣ Σ .NET C++ Wi-Fi "
    widths = (0x80, 0x100, 0x10000, 0x110000)
    kinds = ["".join(c for c in hard if ord(c) < limit) for limit in widths]
    return [*(kind * (200_000 // len(kind) + 1) for kind in kinds), "一二三，四五。" * 30_000]


@pytest.mark.parametrize("texts", [uneven_texts, books])
@pytest.mark.parametrize("container", [list, pa.array])
@pytest.mark.parametrize("name", [*RECIPES, "new characters"])
def test_one_call_gives_what_the_steps_give(name, container, texts):
    recipe = RECIPES.get(name) or replace(WORDS, folding=Folding(str.lower))
    batch, in_steps = as_texts(container(texts())), Interner()
    stream, traits = numbered_words(batch, recipe, Interner())
    words, _, expected_traits = recipe.split(batch.characters())
    assert stream.numbers.tolist() == in_steps.add(words.data, words.bounds).tolist()
    assert (stream.offsets.tolist(), traits) == (words.offsets.tolist(), expected_traits)


@pytest.mark.parametrize(
    "texts", [["a", None], ["ﷺ" * 9000], ["word " * 1_000_000]], ids=["missing", "swelling", "huge"]
)
def test_an_unusual_batch_is_left_to_the_steps(texts):
    assert numbered_words(as_texts(texts), WORDS, Interner()) is None
