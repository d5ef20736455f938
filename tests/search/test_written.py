"""One reading of the texts gives the lists and the words that two readings do."""

import random

import numpy as np
import pytest
from samples import random_texts

import termweight as tw
from termweight.search.postings import Postings
from termweight.search.wording import Wording
from termweight.search.written import Written

PIECES = [
    *" .-_\"'’+#,\n",
    "++",
    "C",
    "Node",
    "js",
    "NET",
    "the",
    "WHO",
    "l'",
    "İı",
    "É",
    "e\u0301",
]
PIECES += ["ﬁ", "ße", "ΟΣ", "2", "٢", "iPhone", "圖書", "カナ", "ไทย", "דו", "ח", "ي", "한국"]


@pytest.mark.parametrize(
    "options",
    [{"language": language} for language in ("en", "fr", "tr", "fa", "ja", "none")]
    + [{"language": "en", "keep_case": True}, {"language": "de", "lemmatize": True}],
    ids=str,
)
def test_one_reading_equals_two(options, monkeypatch):
    monkeypatch.setattr("termweight.engine.texts.BATCH_BYTES", 2000)
    chance, analyzer = random.Random(0), tw.Analyzer(**options).settle("search")
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(12))) for _ in range(1500)]
    texts += random_texts(chance, 300)
    written = Written(texts, analyzer, 3)
    monkeypatch.setattr(Written, "suits", lambda *_: False)
    once, twice = Postings.of_written(written, analyzer, 3), Postings.of_texts(texts, analyzer, 1)
    assert once.terms.tolist() == twice.terms.tolist()
    assert np.array_equal(once.data, twice.data)
    assert np.array_equal(once.sizes, twice.sizes)
    one, other = Wording.of_written(written, analyzer, 3), Wording.of_texts(texts, analyzer, 1)
    assert set(one.words) == set(other.words)
    assert all(map(np.array_equal, one.rows, other.rows))
