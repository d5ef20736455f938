"""Classroom examples with known answers, through the library and through the commands."""

import csv
import io
import math

import pytest
from click.testing import CliRunner

from termweight import Analyzer, Corpus
from termweight.cli.main import cli
from termweight.weighting.presets import PRESETS

OWLS = [
    "a small grey owl sits on the old barn what an owl",
    "a small grey owl sits on the old owl what an owl",
]
NURSES = ["She is a kind nurse", "She is a kind pilot", "Nurse and pilot are kind."]
COUSINS = ["Mira and Tomas are cousins", "Mira walked to town", "Tomas walked to work"]
FRUIT = ["apple banana apple", "banana cherry", "cherry cherry cherry date"]


@pytest.fixture
def run(tmp_path):
    """Runs a command on a file with one text a line."""

    def run(command, texts, *options):
        path = tmp_path / "texts.txt"
        path.write_text("\n".join(texts), encoding="utf-8")
        result = CliRunner().invoke(cli, [command, str(path), *map(str, options)])
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture(params=["library", "command"])
def ask(request, run):
    """Puts one question either way: a solution comes as one line of text, and a table as dicts."""

    def library(job, texts, stop_words=None, keep_case=None, **options):
        analyzer = Analyzer(stop_words=stop_words, keep_case=keep_case and [keep_case])
        answer = getattr(Corpus(texts, analyzer=analyzer), job)(**options)
        if job == "explain":
            return " ".join(str(answer).split())
        return (answer.to_table() if job == "weights" else answer).to_dicts()

    def command(job, texts, **options):
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in options.items()
        ]
        if job == "explain":
            return " ".join(run(job, texts, *flags).split())
        return read_csv(run(job, texts, *flags, "--format=csv"))

    return library if request.param == "library" else command


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, name, term):
    return [float(row[name]) for row in rows if row["term"] == term]


def test_a_term_in_every_document(ask):
    rows = ask("weights", OWLS)
    assert column(rows, "tf", "owl") == pytest.approx([2 / 12, 3 / 12])
    assert column(rows, "idf", "owl") == column(rows, "weight", "owl") == [0, 0]
    for solution in ask("explain", OWLS), ask("explain", OWLS, term="owl"):
        for step in "2/12 = 0.17", "3/12 = 0.25", "ln(2/2) = 0", "2/12 × 0 = 0", "3/12 × 0 = 0":
            assert step in solution
        assert "does not tell these documents apart" in solution


def test_stop_words_leave_shorter_documents(ask):
    histogram = [(row["term"], int(row["count"])) for row in ask("terms", NURSES, stop_words=True)]
    assert histogram == [("kind", 3), ("nurse", 2), ("pilot", 2)]
    rows = ask("weights", NURSES, stop_words=True)
    assert column(rows, "tf", "kind") == pytest.approx([1 / 2, 1 / 2, 1 / 3])
    assert column(rows, "weight", "kind") == [0, 0, 0]
    assert column(rows, "weight", "nurse") == pytest.approx([0.202733, 0.135155], abs=1e-6)
    solution = ask("explain", NURSES, stop_words=True)
    for left in "kind nurse", "kind pilot", "nurse pilot kind":
        assert f"remove stop words {left} " in solution
    assert "kind 3 ███ nurse 2 ██ pilot 2 ██" in solution
    assert "1/2 × 0.405465 = 0.202733" in solution


def test_a_kept_word_stays_apart_and_is_no_stop_word(ask):
    texts = ["The US told us", "It is on the way"]
    assert {"US", "us"} <= {row["term"] for row in ask("terms", texts, keep_case="US")}
    left = {row["term"] for row in ask("terms", texts, keep_case="US", stop_words=True)}
    assert left == {"US", "told", "way"}


def test_bag_of_words(ask, run):
    dictionary = ["mira", "and", "tomas", "are", "cousins", "walked", "to", "town", "work"]
    bags = ["111110000", "100001110", "001001101"]
    assert [row["term"] for row in ask("terms", COUSINS, order="first")] == dictionary
    assert ", ".join(dictionary) in ask("explain", COUSINS)
    options = ["--scheme=counts", "--wide", "--order=first", "--format=csv"]
    wide = Corpus(COUSINS).weights("counts", order="first").to_table(wide=True).to_dicts()
    for rows in wide, read_csv(run("weights", COUSINS, *options)):
        assert list(rows[0]) == ["id", *dictionary]
        assert ["".join(str(row[term]) for term in dictionary) for row in rows] == bags


def test_word_classes(ask):
    texts = [
        f"the {'match' if n < 8 else 'rain'} report {n}{' zebra' * (n == 0)}" for n in range(20)
    ]
    classes = {row["term"]: row["class"] for row in ask("terms", texts)}
    assert [classes[term] for term in ("the", "report", "match", "zebra")] == [
        "stop",
        "stop",
        "frequent",
        "rare",
    ]


def test_a_word_weighs_more_in_a_short_text(ask):
    post, article = "我爱足球，足球真好，明天看足球", "足球。" * 3 + "今天天气很好。" * 1000
    rows = ask("weights", [post, article, "我喜欢喝绿茶"])
    counts, (short, long) = column(rows, "count", "足球"), column(rows, "weight", "足球")
    assert counts == [3, 3]
    assert short > 100 * long > 0


def test_smoothed_is_negative_for_a_term_in_every_document(ask):
    weights = column(ask("weights", OWLS, scheme="smoothed"), "weight", "owl")
    assert weights == pytest.approx([2 / 12 * math.log(2 / 3), 3 / 12 * math.log(2 / 3)])
    assert "A negative weight" in ask("explain", OWLS, scheme="smoothed", term="owl")


@pytest.mark.parametrize(
    ("scheme", "apple"),
    [
        ("lucene-classic", "1.382449"),
        ("sklearn", "0.934702"),
        ("gensim", "0.983396"),
        ("spark", "1.386294"),
        ("cbse", "0.954243"),
        ("ltc", "0.962040"),
        ("bm25", "0.560474"),
    ],
)
def test_variants(ask, scheme, apple):
    assert f"{column(ask('weights', FRUIT, scheme=scheme), 'weight', 'apple')[0]:.6f}" == apple
    assert f"= {apple}" in ask("explain", FRUIT, scheme=scheme)


def test_explain_writes_each_format(run, tmp_path):
    starts = {"html": "<!doctype html>", "md": "# TF-IDF", "txt": "TF-IDF", "jsonl": '{"id"'}
    for extension, start in starts.items():
        assert run("explain", FRUIT, "-o", tmp_path / f"out.{extension}") == ""
        assert (tmp_path / f"out.{extension}").read_text("utf-8").startswith(start)
    assert run("explain", FRUIT, "--format=markdown") == (tmp_path / "out.md").read_text("utf-8")
    rows = read_csv(run("explain", FRUIT, "--term=cherry", "--doc=3", "--format=csv"))
    assert column(rows, "weight", "cherry") == pytest.approx([0.304099], abs=1e-6)


def test_schemes_lists_every_preset():
    rows = read_csv(CliRunner().invoke(cli, ["schemes", "--format=csv"]).stdout)
    assert [row["name"] for row in rows][: len(PRESETS)] == list(PRESETS)
    assert rows[0]["formula"] == "count/length × ln(N/df)"
