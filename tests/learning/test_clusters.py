import random
from itertools import product

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

import termweight as tw
from termweight.learning import cluster_search

TOPICS = [
    "goal league striker referee stadium keeper penalty coach".split(),  # noqa: SIM905
    "bank loan profit shares investor dividend merger bond".split(),  # noqa: SIM905
    "flour oven butter dough yeast sugar crust whisk".split(),  # noqa: SIM905
    "planet orbit comet telescope galaxy rocket lunar nebula".split(),  # noqa: SIM905
]


def documents(sizes, seed=0):
    """Texts of the first topics, with words of no topic among them; and the topic of each."""
    rng = random.Random(seed)
    truth = [topic for topic, size in enumerate(sizes) for _ in range(size)]
    rng.shuffle(truth)
    noise = [f"n{number}x" for number in range(300)]
    words = [rng.choices(TOPICS[topic], k=10) + rng.choices(noise, k=4) for topic in truth]
    return [", ".join(text) for text in words], truth


@pytest.mark.parametrize("sizes", [(4, 3, 2), (120, 60, 30, 15), (300, 40)])
@pytest.mark.parametrize("given", [True, False])
def test_topics_are_found_numbered_by_size_and_named(sizes, given):
    texts, truth = documents(sizes)
    clusters = tw.Corpus(texts).cluster(len(sizes) if given else None)
    assert clusters.k == len(sizes)
    assert clusters["cluster"] == [topic + 1 for topic in truth]
    assert clusters.summary["size"] == list(sizes)
    for row in clusters.summary:
        assert set(row.name.split(", ")) <= set(TOPICS[row.cluster - 1])


def test_few_documents_keep_their_exact_cosines():
    texts, _ = documents((20, 20))
    expected = TfidfVectorizer(stop_words=["and", "the"], sublinear_tf=True).fit_transform(texts)
    vectors = tw.Corpus(texts, analyzer=tw.Analyzer(language="en")).cluster(2).vectors
    np.testing.assert_allclose(vectors @ vectors.T, (expected @ expected.T).toarray(), atol=1e-4)


def test_the_search_reaches_the_best_partition_of_a_small_set():
    vectors = np.random.default_rng(0).normal(size=(8, 5)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    every = np.eye(3)[list(product(range(3), repeat=8))].transpose(0, 2, 1) @ vectors
    best = np.linalg.norm(every, axis=2).sum(axis=1).max() / 8
    assert cluster_search.partition(vectors, 3, 0, 1).fit == pytest.approx(best, rel=1e-5)


def test_restarts_on_a_sample_find_the_same_clusters(monkeypatch):
    texts, truth = documents((200, 200, 200))
    monkeypatch.setattr(cluster_search, "_ROWS_FOR_RESTARTS", 100)
    assert adjusted_rand_score(truth, tw.Corpus(texts).cluster(3).labels) == 1


def test_the_seed_decides_and_threads_do_not():
    texts, _ = documents((300, 300))
    one, three = (tw.Corpus(texts, threads=threads).cluster(9) for threads in (1, 3))
    assert one == three
    assert np.array_equal(one.vectors, three.vectors)
    assert tw.Corpus(texts).cluster(9, seed=1) != one


def test_the_most_typical_document_is_nearest_to_the_mean():
    texts = ["tea, cup", "tea, cup, pot", "tea, pot", "rail"]
    clusters = tw.Corpus(texts, list("abcd")).cluster(2)
    assert clusters.typical(1, top=1) == ["b"]
    assert clusters.summary[1].typical == "d"
    with pytest.raises(tw.TermweightError, match="no cluster 3"):
        clusters.typical(3)


def test_empty_documents_are_in_cluster_0():
    clusters = tw.Corpus(["red tea", "", "green tea", None, "hot soup", "cold soup"]).cluster(2)
    assert clusters["cluster"] == [1, 0, 1, 0, 2, 2]
    assert clusters.summary["cluster"] == [1, 2, 0]


@pytest.mark.parametrize(
    ("texts", "made"), [(["tea", "oil", "jam"], 3), (["tea"] * 200, 1), (["", ""], 0), ([], 0)]
)
def test_k_falls_to_the_number_of_different_documents(texts, made):
    with pytest.warns(UserWarning, match=f"only enough for {made}"):
        clusters = tw.Corpus(texts).cluster(5)
    assert (clusters.k, len(clusters)) == (made, len(texts))


def test_chinese_clusters_are_named_by_words():
    texts = ["我喜欢绿茶", "绿茶很香", "这绿茶不错", "足球很好看", "他爱足球"]
    names = tw.Corpus(texts).cluster(2).names
    assert [name.split(", ")[0] for name in names[1:]] == ["绿茶", "足球"]


def test_clusters_of_character_grams_are_named_by_words():
    corpus = tw.Corpus(["teapot", "teapots", "railway"], analyzer=tw.Analyzer(char_ngrams=3))
    assert corpus.cluster(2).names[2] == "railway"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 0}, "k must be"), ({"seed": -1}, "seed must be"), ({"k": 2500}, "over the limit")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(tw.TermweightError, match=message):
        tw.Corpus(["tea"] * 3000).cluster(**options)


def test_a_name_does_not_repeat_itself():
    clusters = tw.Corpus(["America, America, America, American, American, jobs, steel"]).cluster()
    assert clusters.keywords["term"][:2] == ["America", "American"]
    assert clusters.names[1] == "America, jobs, steel"
