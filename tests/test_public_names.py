"""What users import, what their type checker tells them, and the reference that lists it all."""

import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

import termweight as tw
from termweight import querying
from termweight.matching import options
from termweight.reading.options import ReadOptions
from termweight.weighting import scheme

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src/termweight"
reference = SimpleNamespace(**runpy.run_path(str(ROOT / "tools/api_reference.py")))


def public_calls():
    """Each one's name, its function, and the class that it belongs to."""
    for name, value in reference.public().items():
        if not inspect.isclass(value):
            yield name, value, value
            continue
        for member_name, member in reference.members(value).items():
            yield f"{name}.{member_name}", reference.function_of(member), value


def test_the_reference_is_current():
    is_current = reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert is_current, "docs/api.md is out of date. Run: python tools/api_reference.py"


def test_whatever_a_public_call_returns_can_be_imported():
    source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    ours = set(re.findall(r"^class (\w+)", source, re.MULTILINE)) - {"Figure"}  # Matplotlib's.
    for name, function, _ in public_calls():
        returned = set(re.findall(r"(?<![.\w])\w+", reference.returned(function)))
        assert returned & ours <= set(tw.__all__), name


def test_a_type_checker_sees_the_names_that_load():
    seen = re.findall(r"import (\w+) as \1$", inspect.getsource(tw), re.MULTILINE)
    assert sorted(seen) == sorted([*tw.__all__, "__version__"])


def test_every_call_and_parameter_is_explained():
    shared = re.findall(r"\w+", " ".join(re.findall(r"^ {4}([\w, ]+):", tw.__doc__, re.MULTILINE)))
    made = [
        (k.__name__, k, k) for k in reference.public().values() if reference.is_made_by_users(k)
    ]
    unexplained = []
    for name, call, owner in [*public_calls(), *made]:
        assert call.__doc__, name
        text = f"{call.__doc__}\n{owner.__doc__}"
        named = re.findall(r"`(\w+)", text) + re.findall(r"(\w+)(?=(?:, \w+)*:)", text) + shared
        unexplained += [(name, p.name) for p in reference.parameters(call) if p.name not in named]
    assert not unexplained


@pytest.mark.parametrize(
    ("typed", "call", "others"),
    [
        (tw.ReadingOptions, ReadOptions, "text"),
        (scheme._Changes, tw.Scheme, ""),
        (querying._Search, tw.Corpus.search, "self query top keep"),
        (querying._SearchMany, tw.Corpus.search_many, "self queries top keep"),
        (querying._Similar, tw.Corpus.similar, "self doc keep"),
        (options.MatchOptions, tw.match, "left right keep"),
        (options.MatcherOptions, tw.Matcher.match, "self left keep"),
        (options.DedupeOptions, tw.dedupe, "texts merge keep"),
    ],
)
def test_the_typed_options_are_those_that_a_call_takes(typed, call, others):
    assert {*typed.__annotations__, *others.split()} == set(inspect.signature(call).parameters)


def test_rows_have_the_fields_and_types_that_they_declare():
    analyzer = tw.Analyzer(language="en", stem=True)
    corpus = tw.Corpus.read(ROOT / "examples/reviews.csv", analyzer=analyzer)
    results = {
        tw.Hit: [corpus.search("train", locate=True), corpus.search("train", why=True)],
        tw.Neighbour: [corpus.similar(why=True)],
        tw.Term: [corpus.terms()],
        tw.Rate: [corpus.terms(by="year")],
        tw.Contrast: [corpus.compare("label")],
        tw.Keyword: [corpus.keywords(), corpus.keywords(by="label")],
        tw.Occurrence: [corpus.context("train")],
        tw.Member: [corpus.cluster(2)],
        tw.Pair: [tw.match(corpus, corpus, why=True)],
        tw.Grouped: [tw.dedupe(corpus, why=True)],
        tw.Prediction: [tw.Classifier().fit(corpus, "label").classify(corpus, why=True)],
    }
    for kind, tables in results.items():
        declared, rows = inspect.get_annotations(kind), [table[:1][0] for table in tables]
        assert {type(row) for row in rows} == {kind}
        cells = {name: cell for row in rows for name, cell in row._asdict().items()}
        assert cells.keys() - {"class"} == declared.keys()
        typed = {name: kind for name, kind in declared.items() if kind is not Any}
        assert not [name for name, kind in typed.items() if not isinstance(cells[name], kind)]


RIGHT = """
import termweight as tw
corpus = tw.Corpus.read("notes", split="line", id=False, exclude=["*.log"])
hits: tw.Table = corpus.search("tea", why=True)
best = sorted(corpus.search("tea")[:3], key=lambda hit: hit.score)[0].snippet.upper()
years = [hit.year for hit in corpus.search("tea", keep=True)]
corpus.terms(min_df=2).plot(kind="classes")
corpus.terms(by="year")[0].per_10000
tw.Classifier().cross_validate(corpus, "label").confusion
towns = [pair.left_town for pair in tw.match(corpus, corpus, keep=True)]
merged = tw.dedupe(corpus, merge=True)[0].town
tw.Scheme.of("bm25", k1=1.2, log_base="e")
"""
WRONG = """\
tw.Corpus.read("notes", splt="line")
tw.Corpus.read("notes", chunk="200")
tw.Corpus.from_counts("counts.csv", delimeter=";")
tw.Files("notes", exlude="*.log")
tw.Index.open("notes.idx").add_files("notes", splt="line")
tw.Scheme.of("bm25", k2=1.2)
corpus.search("tea", typo=True)
corpus.search("tea")[0].scroe
[hit.snipet for hit in tw.Index.open("notes.idx").search_many(["tea"])[:3]]
tw.fuse([hits])[0].rnak
corpus.similar()[0].other
corpus.terms()[0].cuont
corpus.keywords()[0].term + 1
tw.match(corpus, corpus)[0].rihgt_id
tw.Matcher(corpus).match(["tea"])[0].left
tw.dedupe(corpus)[0].gruop
tw.Classifier().classify(corpus)[0].lable
tw.Vectoriser
"""


def test_mypy_passes_a_right_program_and_finds_each_slip(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(RIGHT + WRONG)
    # Reading NumPy, Numba and the other installed packages would take most of the time.
    (tmp_path / "mypy.ini").write_text(
        f"[mypy]\nmypy_path = {SOURCE.parent}\nno_site_packages = True\n"
        "ignore_missing_imports = True\nfollow_imports = silent\n"
    )
    command = [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "program.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    faulted = set(map(int, re.findall(r"^program.py:(\d+): error", said, re.MULTILINE)))
    first = RIGHT.count("\n") + 1
    assert faulted == set(range(first, first + WRONG.count("\n"))), said
