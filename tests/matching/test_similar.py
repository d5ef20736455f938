import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import termweight as tw

NOTES = {"train": "night train to the coast", "boat": "night boat", "soup": "the hot soup"}


@pytest.fixture
def notes():
    return tw.Corpus(list(NOTES.values()), ids=list(NOTES), analyzer=tw.Analyzer(language="en"))


def test_neighbours_equal_scikit_learn():
    chance = random.Random(0)
    words, shares = [f"w{n}" for n in range(800)], [1 / n for n in range(1, 801)]
    texts = [" ".join(chance.choices(words, shares, k=chance.randint(20, 90))) for _ in range(300)]
    texts += texts[:5]
    matrix = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    scores = (matrix @ matrix.T).toarray().round(12)
    np.fill_diagonal(scores, 0)
    corpus = tw.Corpus(texts)
    table = corpus.similar(top=4)
    assert table.columns == ["id", "rank", "other_id", "score"]
    assert table["other_id"] == np.argsort(-scores, kind="stable")[:, :4].ravel().tolist()
    assert table["score"] == pytest.approx(scores[table["id"], table["other_id"]])
    assert table["rank"] == [1, 2, 3, 4] * len(texts)
    for doc in (0, 77, 300):
        assert corpus.similar(doc, top=4) == table[4 * doc : 4 * doc + 4]


def test_only_documents_that_share_a_term_are_listed(notes):
    [row] = notes.similar("train", why=True)
    assert row[:3] == ("train", 1, "boat")
    assert row.shared == f"night {row.score:.3f}"
    assert len(notes.similar("soup")) == len(notes.similar("train", min_score=0.9)) == 0


def test_a_new_text(notes):
    assert list(notes.similar(text="Soup, hot!")) == [(None, 1, "soup", 1.0)]
    assert notes.similar(text="hot soup tractor")[0].score == pytest.approx((2 / 3) ** 0.5)
    assert len(notes.similar(text="")) == 0


def test_bad_questions(notes):
    with pytest.raises(tw.TermweightError, match="Did you mean 'train'"):
        notes.similar("trains")
    with pytest.raises(tw.TermweightError, match="not both"):
        notes.similar("train", text="night")


def test_an_index_answers_as_a_corpus_of_its_live_documents(tmp_path):
    index = tw.Index.create(tmp_path / "notes.idx")
    assert len(index.similar()) == len(index.similar(text="night")) == 0
    index.add([*NOTES.values(), "night trains"], ids=[*NOTES, "gone"])
    assert "gone" in index.similar("train")["other_id"]
    index.delete("gone")
    corpus = tw.Corpus(list(NOTES.values()), ids=list(NOTES), analyzer=index.analyzer)
    for question in ({}, {"doc": "boat"}, {"text": "trains at night"}):
        assert index.similar(**question, why=True) == corpus.similar(**question, why=True)
