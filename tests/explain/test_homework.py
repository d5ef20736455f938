import math
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner
from sklearn.feature_extraction.text import TfidfVectorizer
from solutions import evaluate, figures, prose

from termweight import Analyzer, Corpus, Scheme, TermweightError
from termweight.cli.main import cli
from termweight.phrasing import decimal

# Manning, Raghavan and Schütze, Introduction to Information Retrieval, figures 6.8 and 6.9.
BOOK = Path(__file__).parents[2] / "examples/counts.csv"
N = 806_791
PETS = ["The cat sleeps on the mat", "The dog chases the cat", "Foxes run in the garden and hide"]


def test_the_idf_and_weights_of_the_book():
    corpus = pickle.loads(pickle.dumps(Corpus.from_counts(BOOK, documents=N)))
    idf = {row.term: round(row.idf, 2) for row in corpus.terms(scheme="ntn")}
    assert idf == {"car": 1.65, "auto": 2.08, "insurance": 1.62, "best": 1.5}
    weights = {(row.id, row.term): row.weight for row in corpus.weights("ntn").to_table()}
    assert weights["Doc1", "car"] == pytest.approx(27 * math.log10(N / 18_165))
    assert "log10(806791/6723) = 2.079198" in prose(corpus.explain(scheme="ntn"))


def test_a_query_term_may_have_a_df_and_be_in_no_document_at_hand():
    table = {"term": ["auto", "best", "car", "insurance"], "d": [1, 0, 1, 2]}
    corpus = Corpus.from_counts(table, documents=10**6, df=[5000, 50_000, 10_000, 1000])
    (row,) = corpus.explain(query="best car insurance", scheme="lnc.ltc").to_table()
    query, document = np.log10([1, 20, 100, 1000]), np.array([1, 0, 1, 1 + math.log10(2)])
    assert row.score == pytest.approx(query @ document / math.hypot(*query) / math.hypot(*document))


def test_mean_lengths_are_of_the_table_and_pruning_keeps_the_given_df():
    corpus = Corpus.from_counts(BOOK, documents=N)
    (row, *_) = corpus.weights("bm25", min_df=19_000).to_table()
    idf = math.log(1 + (N - 25_235 + 0.5) / 25_235.5)
    assert row.weight == pytest.approx(idf * 14 / (14 + 1.5 * (0.25 + 0.75 * 14 / 31)))


@pytest.mark.parametrize(
    "table",
    [
        {"word": ["a", "c++"], "x": [2, 1], "y": [0, "1,000"]},
        {"x": {"a": 2, "c++": 1}, "y": {"c++": 1000}},
        [["x", "y"], ["a", 2, None], ["c++", 1, 1000.0]],
        [{"term": "a", "x": 2}, {"term": "c++", "x": 1, "y": 1000}],
        pd.DataFrame({"x": [2, 1], "y": [np.nan, 1000]}, ["a", "c++"]),
        pa.table({"term": ["a", "c++"], "x": [2, 1], "y": [0, 1000]}),
        ("t.csv", "Exercise 3\n\n;x;y\nA;2;\n\nc++;1;1 000\n"),
        ("t.txt", "     x  y\na    2  -\nc++  1  1000\n"),
    ],
)
def test_a_table_in_any_form(table, tmp_path):
    if isinstance(table, tuple):
        (tmp_path / table[0]).write_text(table[1])
        table = tmp_path / table[0]
    rows = [row[:3] for row in Corpus.from_counts(table).weights().to_table()]
    assert rows == [("x", "a", 2), ("x", "c++", 1), ("y", "c++", 1000)]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([["a", 1, -2]], {}, "“a” under “y” is “-2”"),
        ([["a", "many", 1]], {}, "“a” under “x” is “many”"),
        ([["a", 1.5, 1]], {}, "“1.5”"),
        ([["a", 1, 1], ["a", 1, 1]], {}, "Row 2 .* repeats"),
        ([["a", 1, 1], ["b", 1]], {}, "“b 1” has 2 cells"),
        ([["a", 1, 1]], {"df": [9]}, "more than N = 2.*--documents"),
        ([["a", 1, 1]], {"df": {"b": 1}}, "missing"),
        ([["a", 1, 1]], {"documents": 1}, "2 or more"),
        ([["a", 10**9, 1]], {}, "limit"),
        ([["a", 1, 0], ["A", 1, 0]], {"df": [1, 2]}, "two df"),
    ],
)
def test_a_bad_cell_is_named(rows, options, message):
    with pytest.raises(TermweightError, match=message):
        Corpus.from_counts([["term", "x", "y"], *rows], **options).weights()


@pytest.mark.parametrize("command", ["weights", "explain", "terms"])
def test_a_table_of_counts_is_not_taken_for_texts(command):
    assert "--counts" in CliRunner().invoke(cli, [command, str(BOOK)]).stderr
    assert CliRunner().invoke(cli, [command, str(BOOK), "--text", "term"]).exit_code == 0


@pytest.mark.parametrize(
    "table",
    [
        "document,car,bus\nD1,2,1\nD2,0,3\n",
        "term,D1,D2,Total\ncar,2,0,2\nbus,1,3,4\nTotal,3,3,6\n",
        "Wort;D1;D2;Summe\ncar;2;0;2\nbus;1;3;4\nSumme;3;3;6\n",
        ",term, D1 ,D2,\n,car,2,0,\n,bus,1,3,\n",
        ",car,bus\nD1,2,1\nD2,0,3\n",
        "term,D1,D2,Document frequency\ncar,2,0,1\nbus,1,3,2\n\nSource: the book\n",
    ],
)
def test_a_table_may_be_turned_round_or_have_totals(table, tmp_path):
    (path := tmp_path / "a.csv").write_text(table)
    corpus = Corpus.from_counts(path)
    found = corpus.terms("alpha")
    assert list(corpus.ids) == ["D1", "D2"]
    assert [list(found[name]) for name in ("term", "count")] == [["bus", "car"], [4, 2]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "table",
    [
        "| term | Doc 1 | Doc 2 |\n|---|--:|--:|\n| car | 2 | 0 |\n| bus | 1 | 3 |\n",
        "term,Doc 1,Doc 2\ncar,2,0\nbus,1,3\n",
        "Doc 1  Doc 2\ncar 2 0\nbus 1 3\n",
    ],
)
def test_a_table_in_plain_text(table, tmp_path):
    (path := tmp_path / "a.txt").write_text(table)
    corpus = Corpus.from_counts(path)
    assert (list(corpus.ids), corpus.terms("alpha")["count"]) == (["Doc 1", "Doc 2"], [4, 2])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("term,D1,D2\ncar,2,0\nbus,1,3\nTotal words,100,200\n", "lengths.* 97 and 197"),
        ("doc,term,count\nD1,car,2\nD1,bus,1\nD2,bus,3\n", "Pivot"),
        ("term,D1,D2,IDF (t)\ncar,2,0,3\nbus,1,3,1\n", "“IDF \\(t\\)” does not seem to count"),
        ("term,D1,log(N/df)\ncar,2,3\nbus,1,1\n", "does not seem to count"),
        ("doc,car,bus\nD1,2,0\nD2,1,3\nidf,1,2\n", "“idf” does not seem to count"),
    ],
)
def test_a_table_of_another_shape_is_named(table, message, tmp_path):
    (path := tmp_path / "a.csv").write_text(table)
    with pytest.raises(TermweightError, match=message):
        Corpus.from_counts(path)


def test_labels_before_the_texts_are_pointed_out():
    result = CliRunner().invoke(cli, ["explain", "-"], input="Doc 1: red tea\nDoc 2: soup\n")
    assert "labels such as 'Doc 1:'" in result.stderr


def test_a_first_row_of_counts_is_not_lost(tmp_path):
    (path := tmp_path / "a.csv").write_text("car,1,1\nbus,0,3\n")
    with pytest.raises(TermweightError, match="seems to hold counts"):
        Corpus.from_counts(path)


def test_the_counts_of_one_document_are_not_taken_for_texts(tmp_path):
    (path := tmp_path / "a.csv").write_text("term,count\ncar,27\nbus,3\n")
    with pytest.raises(TermweightError, match="--counts"):
        Corpus.read(path)


def test_counts_in_plain_text_are_not_taken_for_texts():
    table = "term d1 d2\ncar 1 2\nbus 0 3\n"
    assert "--counts" in CliRunner().invoke(cli, ["weights", "-"], input=table).stderr


def test_a_query_finds_a_term_of_several_words():
    corpus = Corpus.from_counts({"term": ["new york", "c++"], "x": [2, 5]})
    assert corpus.explain(query="C++ in New York?", scheme="counts").to_table()["score"] == [7]


def test_the_three_formulas_of_exercises():
    def weights(**parts):
        return Corpus(["a a a b", "b"]).weights(Scheme(**parts)).to_table()["weight"]

    assert weights(tf="max", idf="ratio") == pytest.approx([2, 1 / 3, 1])
    assert weights(tf="log1p", idf="none", log_base=2) == pytest.approx([2, 1, 1])


@pytest.mark.parametrize("texts", [PETS, [f"{text} I see" for text in PETS[:2]] + ["a"]])
def test_a_cosine_is_that_of_scikit_learn_or_says_why_not(texts):
    vectors = TfidfVectorizer().fit_transform(texts).toarray()
    solution = Corpus(texts).explain(doc=0, other=1, scheme="sklearn")
    theirs = vectors[0] @ vectors[1]
    if texts is PETS:
        assert solution.to_table()[0].cosine == pytest.approx(theirs)
    else:
        assert f"so gives {decimal(theirs)}" in prose(solution)


def test_a_cosine_says_what_similar_gives():
    corpus = Corpus(PETS)
    said = prose(corpus.explain(doc=0, other=1, scheme="sklearn"))
    score = corpus.similar(0, scheme="sklearn")[0].score
    assert f"similar removes stop words, so with this scheme it gives {decimal(score)}" in said
    stopped = Corpus(PETS, analyzer=Analyzer(stop_words=True))
    assert "command similar" not in prose(stopped.explain(doc=0, other=1, scheme="cosine"))


@pytest.mark.parametrize("scheme", ["textbook", "lnc.ltc", "bm25", "smoothed", "sklearn"])
def test_a_ranking_is_that_of_search_and_its_arithmetic_holds(scheme):
    analyzer = Analyzer(stop_words=False, stem=False)
    corpus, query = Corpus(PETS * 4 + ["cat"], analyzer=analyzer), "cat cat dog zebra"
    solution, hits = corpus.explain(query=query, scheme=scheme), corpus.search(query, scheme=scheme)
    assert solution.to_table()["id"][: len(hits)] == hits["id"]
    assert solution.to_table()["score"][: len(hits)] == pytest.approx(hits["score"])
    for figure in figures(solution) + figures(corpus.explain(doc=0, other=1, scheme=scheme)):
        rounding = 0.0051 if len(figure.result.partition(".")[2]) == 2 else 2e-5
        assert evaluate(figure.working) == pytest.approx(float(figure.result), abs=rounding)


@pytest.mark.parametrize("asked", [{"query": "?"}, {"query": "x"}, {"doc": 0, "other": 1}])
@pytest.mark.parametrize("texts", [["", ""], ["y", ""], ["x", "x"]])
def test_empty_vectors_give_zero(texts, asked):
    assert set(Corpus(texts).explain(**asked).to_table()["cosine"]) == {0}


def test_a_text_is_shown_whole_or_not_at_all():
    short, long = (" ".join(f"w{n}" for n in range(size)) for size in (200, 1000))
    (preparation,) = (s for s in Corpus([short, long]).explain().sections if "Prepare" in s.title)
    _, grid, remark = preparation.blocks
    assert {row[1] for row in grid.rows} == {short}
    assert "too long to show: doc 1" in remark


def test_stop_words_on_top_are_pointed_out():
    assert "“the” is a stop word" in prose(Corpus(PETS[1:2] * 2).explain(scheme="counts"))
    assert "--stop-words" in prose(Corpus(PETS).explain())
    assert "--stop-words" not in prose(Corpus(PETS, analyzer=Analyzer(stop_words=True)).explain())


def test_n_follows_a_table_of_counts_into_another_corpus():
    table = {"term": ["car", "bus"], "D1": [1, 2], "D2": [0, 3], "D3": [4, 0]}
    part = Corpus.from_counts(table).where({"id": ["D1", "D2"]})
    assert part.weights().idf == pytest.approx([0, math.log(2)])
    stated = Corpus.from_counts(table, documents=20)
    assert Corpus(stated, ids=[1, 2, 3]).weights().idf == pytest.approx([math.log(10)] * 2)
