"""`where`, on a corpus, an index and a stream, and its agreement with `by`, `block` and labels."""

import json
import operator
import pickle
import random
import shlex
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import termweight as tw
from termweight.cli.main import cli

SIGNS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "!=": operator.ne,
}
TABLE = """id,text,year,when,kind,Kind
a,green tea,1849,2022-03-01 09:30,hot,x
b,black tea,1850,2022-03-31T23:00,Hot ,y
c,iced tea,1870.0,2022-04-01,cold,x
d,tea cake,900,,cold,y
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)


@pytest.fixture(params=["where", "search", "index"])
def finder(request):
    """Given columns, it gives a function from conditions to the positions that meet them."""

    def make(**columns):
        texts = ["tea"] * len(next(iter(columns.values())))
        source = tw.Corpus(texts, columns=columns)
        if request.param == "where":
            return lambda where: source.where(where).ids.tolist()
        if request.param == "index":
            source = tw.Index.create("idx", texts, columns=columns, overwrite=True)
        return lambda where: source.search("tea", len(texts), where=where)["id"]

    return make


def run(line, status=0):
    result = CliRunner().invoke(cli, shlex.split(line))
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def column(line, name="id"):
    return [json.loads(row)[name] for row in run(f"{line} --format jsonl").splitlines()]


@pytest.mark.filterwarnings("ignore:The filter leaves none")
@pytest.mark.parametrize("written", [lambda value: value, str, " {} ".format])
@pytest.mark.parametrize(
    "draw",
    [
        lambda n: n * 7 - 50,
        lambda n: n / 4,
        lambda n: 10**18 + n,
        lambda n: date(2019 + n % 3, 1 + n % 12, 1 + n),
        lambda n: datetime(2020, 1, 1 + n % 2, n, 30),
    ],
)
def test_comparisons_agree_with_python(finder, draw, written):
    rng = random.Random(0)
    values = [draw(rng.randrange(24)) for _ in range(40)]
    find = finder(value=list(map(written, values)))
    for _ in range(12):
        asked = {sign: draw(rng.randrange(24)) for sign in rng.sample(list(SIGNS), 2)}
        met = [all(SIGNS[sign](value, end) for sign, end in asked.items()) for value in values]
        assert find({"value": asked}) == np.flatnonzero(met).tolist()


def test_a_day_a_month_and_a_year_are_whole(finder):
    find = finder(when=["2022-03-31 23:59", "2022-04-01", "2023-01-01T00:30+01:00", None])
    assert find({"when": {"<=": date(2022, 3, 31)}}) == find({"when": {"<=": "2022-03"}}) == [0]
    assert find({"when": {">": "2022-03-31"}}) == [1, 2]
    assert find({"when": {">": datetime(2022, 3, 31)}}) == find({"when": {"<=": 2022}}) == [0, 1, 2]


def test_a_labelled_point_of_a_scale_is_its_number(finder):
    find = finder(score=["5 - Excellent", "4 - Good", None, "5", "15 (over)", "5 - 10", "5 (best)"])
    assert find({"score": 5}) == [0, 3, 6]
    assert find({"score": {"!=": 5}}) == [1, 2, 4, 5]
    assert find({"score": "5 - excellent"}) == [0]


@pytest.mark.parametrize("kind", [list, pd.Series, pa.array, pl.Series])
def test_a_list_meets_what_any_member_does(finder, kind):
    find = finder(tags=kind([["x", "y"], ["X"], [], None, ["z"]]), n=[[1, 9], 5, None, [], [20]])
    assert find({"tags": "x"}) == [0, 1]
    assert find({"tags": {"!=": "x"}}) == [2, 3, 4]
    assert find({"tags": None}) == [2, 3]
    assert find({"n": {">": 4, "<": 6}}) == [1]


def test_lists_from_json_lines():
    rows = [{"text": "tea", "tags": tags} for tags in (["x", "y"], ["x"], ["y"], "x", "x\ny")]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert tw.Corpus.read("t.jsonl").where({"tags": "x"}).ids == ["1", "2", "4"]
    run("index add idx t.jsonl")
    assert column("search idx tea --where tags=y") == ["t.jsonl:1", "t.jsonl:3"]
    assert column("terms t.jsonl --where tags=x", "df") == [3]


def test_the_exact_name_wins(finder):
    find = finder(Type=["a", "b"], type=["b", "a"])
    assert (find({"Type": "a"}), find({"type": "a"})) == ([0], [1])
    with pytest.raises(tw.TermweightError, match="could be 'Type' or 'type'"):
        find({"TYPE": "a"})


def test_an_index_joins_columns_of_like_names():
    index = tw.Index.create("idx", ["tea"], columns={"Year": [1]})
    index.add(["tea"], columns={"year ": [1]})
    assert index.search("tea", where={"YEAR": 1})["id"] == [0, 1]


def test_ids_are_exact():
    corpus = tw.Corpus(["tea"] * 5, ids=["a", "A", "7", "007", "7.0"])
    assert corpus.where({"id": ["a", 7]}).ids == ["a", "7"]


@pytest.mark.filterwarnings("ignore:The label")
@pytest.mark.parametrize(
    "cells",
    [
        ["Zürich", "Zu\u0308rich", "Zurich"],
        ["York ", "york", "Hull"],
        [datetime(2022, 3, 1), "2022-03-01", datetime(2022, 3, 2, 9)],
        np.array(["2022-03-01", "2022-03-01", "2022-03-02"], "M8[ns]"),
        [7.0, "7", "007"],
        np.array([1, 1, 16777216], ">i4"),
        pd.Series(np.array([1, 1, 2], ">i4")),
        pl.Series(["a", "A", "b"], dtype=pl.Categorical),
    ],
)
def test_where_by_block_and_labels_agree(finder, cells):
    corpus = tw.Corpus(["green tea"] * 3, columns={"c": cells})
    assert finder(c=cells)({"c": cells[1]}) == [0, 1]
    assert len(corpus.keywords(by="c").labels) == len(corpus.keywords(by=cells).labels) == 2
    assert len(tw.Classifier().fit(corpus, "c").classes_) == 2
    first, second, third = tw.dedupe(corpus, block="c")["group"]
    assert first == second != third


def test_columns_of_other_libraries():
    assert tw.Corpus(["a", "b"], columns={"n": np.array([1, 2], ">i4")}).where({"n": 1}).ids == [0]
    table = pa.table(pl.DataFrame({"text": ["tea", None]}, {"text": pl.Categorical}))
    assert tw.Corpus(table["text"], columns=table).texts.tolist() == ["tea", ""]


@pytest.mark.parametrize("wanted", [">=2020", "2020..2021", slice(2020, None), {"from": 2020}])
def test_a_range_written_otherwise_is_shown_how(finder, wanted):
    with pytest.raises(tw.TermweightError, match=r"Write a range as \{'year': \{'>='"):
        finder(year=[2020, 2021])({"year": wanted})


def test_a_value_may_look_like_a_range(finder):
    assert finder(age=["<5", "5-9"])({"age": "<5"}) == [0]


def test_a_filter_that_leaves_nothing_says_why(finder):
    find = finder(year=[2020, 2021], kind=["a", "b"])
    for _ in range(2):
        with pytest.warns(UserWarning, match="none has year '1999'.* such as '2020', '2021'"):
            assert find({"year": 1999}) == []
    with pytest.warns(UserWarning, match="some meet each condition"):
        assert find({"year": 2020, "kind": "b"}) == []


@pytest.mark.parametrize(
    ("cells", "low", "high"),
    [
        (["5", "12,50", "1.200", "1.200,50 €"], 12.5, 1200),
        (["$5", "$12.50", "$1,200", "$1,200.50"], 12.5, 1200),
        (["(13)", "12.5", "1,200", "1,00,000"], 12.5, 1200),
        (["−13", "CHF 12.50", "1'200", "1 201"], 12.5, 1200),
        (["02.01.2024", "03.01.2024", "1. 2. 2024", "01.03.24"], "2024-01-03", "2024-02"),
        (["1/2/2024", "1/25/2024", "2/1/24 9:30 PM", "3/1/2024"], "2024-01-03", "2024-02"),
        (["2/1/2024", "25/1/2024", "1/2/2024", "1/3/2024"], "2024-01-03", "2024-02"),
        (["2 Jan 2024", "January 3rd, 2024", "2024/2/1", "01-Mar-24"], "2024-01-03", "2024-02"),
        (["1 - Poor", "2", "3 (fair)", "4: Good"], 2, 3),
        (["Dec-23", "January 2024", "02/2024", "2024年3月"], "2024-01", "2024-02"),
        (["1/2/2023", "1/2/2024", "3/4/2024", "1/2/2025"], 2024, 2024),
    ],
)
def test_a_range_reads_cells_as_people_write_them(cells, low, high, finder):
    assert sorted(finder(x=[*cells, ""])({"x": {">=": low, "<=": high}})) == [1, 2]


@pytest.mark.parametrize(
    "cell",
    [
        "2024/03/13 10:30:00 PM GMT+1",
        "Wed, 13 Mar 2024 14:30:00 -0700",
        "Wed Mar 13 21:30:00 +0000 2024",
        "2024-03-13 21:30:00 UTC",
        "Wednesday, March 13th, 2024 at 9:30 p.m. EST",
        "13/03/2024 21:30:00.000",
        "13.3.2024 21.30",
        "Mittwoch, 13. März 2024 um 21:30 Uhr",
        "13 de marzo de 2024, 21:30",
        "13 марта 2024 г., 21:30",
        "2024. 3. 13. 오후 9:30:00",
        "2024年3月13日 下午9:30",
    ],
)
def test_one_moment_as_programs_write_it(cell):
    corpus, moment = tw.Corpus(["tea"], columns={"x": [cell]}), datetime(2024, 3, 13, 21, 30)
    assert len(corpus.where({"x": {">=": moment, "<=": moment}})) == 1


@pytest.mark.parametrize("day", ["2024-03-13 09:30", "13.03.2024", datetime(2024, 3, 13, 9)])
def test_a_value_that_is_a_period_is_all_of_it(day, finder):
    find = finder(x=[day, datetime(2024, 3, 14), datetime(2023, 3, 13)])
    assert (find({"x": "2024-03-13"}), find({"x": {"!=": date(2024, 3, 13)}})) == ([0], [1, 2])
    assert find({"x": "2024-03"}) == find({"x": 2024}) == [0, 1]


def test_a_value_among_others_in_a_text_is_pointed_out(finder):
    with pytest.warns(UserWarning, match="among others, such as 'Speed;Price'"):
        assert finder(x=["Price", "Speed;Price"])({"x": "price"}) == [0]


def test_cells_that_cannot_be_compared_are_named(finder):
    find = finder(price=["5", "1,200", "n/a"], when=["03/01/2022", "", "04/01/2022"], x=["?"] * 3)
    with pytest.warns(UserWarning, match="such as 'n/a'"):
        assert find({"price": {">": 1}}) == [0, 1]
    with pytest.raises(tw.TermweightError, match=r"'1,200' of 'price' could be 1200 or 1\.2,"):
        find({"price": {">": 100}})
    with pytest.raises(tw.TermweightError, match="could be 2022-01-03 or 2022-03-01"):
        find({"when": {">": "2022-02-01"}})
    with pytest.raises(tw.TermweightError, match="cannot be compared"):
        find({"x": {">": 1}})
    with pytest.raises(tw.TermweightError, match="Cannot compare with '03/01/2022'"):
        find({"when": {">": "03/01/2022"}})


def test_what_is_left_is_a_corpus_like_any_other():
    cold = tw.Corpus.read("t.csv").where({"kind": "cold"})
    fresh = tw.Corpus(["iced tea", "tea cake"], ids=["c", "d"])
    assert cold.weights().to_table().to_arrow() == fresh.weights().to_table().to_arrow()
    assert pickle.loads(pickle.dumps(cold)).where({"Kind": "y"}).ids == ["d"]
    assert cold.search("cake", keep=True)["year"] == ["900"]


def test_groups_by_several_columns():
    corpus = tw.Corpus.read("t.csv").where({"id": {"!=": "b"}})
    expected = ["cold / x", "cold / y", "hot / x"]
    assert corpus.keywords(by=["kind", "Kind"]).labels == expected
    assert column("keywords t.csv --where id!=b --by kind --by Kind --top 1", "group") == expected
    assert "Unknown column 'p'" in run("keywords t.csv --where kind=cold --by p --by q", 1)


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        ("--where year=1850..1870", "bc"),
        ("--where year=..1849 --where year=1870", "acd"),
        ("--where 'year >= 1000' --where 'year<1870'", "ab"),
        ("--where when=2022-03-01..2022-03-31", "ab"),
        ("--where kind=HOT --where Kind!=y", "a"),
        ("--where when=", "d"),
    ],
)
def test_every_command_takes_the_same_documents(conditions, ids):
    run("index add all.idx t.csv")
    run(f"index add some.idx t.csv {conditions}")
    run(f"fit t.csv {conditions} -o t.model")
    run(f"weights t.csv {conditions} -o parts/")
    assert tw.Index.open("some.idx").ids == list(ids)
    words = sorted(set(" ".join(tw.Corpus.read("t.csv").where({"id": list(ids)}).texts).split()))
    assert sorted(tw.Vectorizer.load("t.model").vocabulary_) == words
    assert column(f"terms t.csv {conditions} --order alpha", "term") == words
    parts = [pq.read_table(path) for path in Path("parts").glob("part*.parquet")]
    assert set(pa.concat_tables(parts)["id"].to_pylist()) == set(ids)
    for line in ("weights t.csv", "dedupe t.csv", "search t.csv tea", "search all.idx tea"):
        assert set(column(f"{line} {conditions}")) == set(ids)
    for source in ("t.csv", "all.idx"):
        scores = column(f"similar {source} --like tea {conditions}", "score")
        assert scores == pytest.approx(column("similar some.idx --like tea", "score"))


def test_a_filter_changes_no_score_of_a_search():
    assert column("search t.csv green --where id=a", "score") == column(
        "search t.csv green", "score"
    )


def test_each_input_of_match_and_classify_has_its_filter():
    line = "match t.csv t.csv --where id=a --right-where id=c --min-score 0.01"
    assert (column(line, "left_id"), column(line, "right_id")) == (["a"], ["c"])
    line = "classify t.csv --label Kind --where year!=900 --predict t.csv --save m"
    assert column(line) == list("abcd")
    assert column(f"{line} --predict-where year=900") == ["d"]
    assert column("classify --model m --predict t.csv --where year=900") == ["d"]


@pytest.mark.parametrize("command", ["terms", "keywords", "index add idx"])
def test_a_command_stops_at_a_mistaken_filter(command):
    assert "Did you mean 'year'" in run(f"{command} t.csv --where yaer!=1", 1)
    assert "leaves none of the 4 documents" in run(f"{command} t.csv --where year=1", 1)
    assert "needs quotes" in run(f"{command} t.csv --where year", 2)


@pytest.mark.parametrize("where", [{"n": {">": 350}}, {"id": "a.jsonl:390"}, {"id": "c.csv:a"}])
@pytest.mark.parametrize("kept_bytes", [0, 1 << 20])
def test_a_stream_in_pieces_agrees_with_a_corpus(monkeypatch, where, kept_bytes):
    monkeypatch.setattr("termweight.documents.fileset._KEPT_BYTES", kept_bytes)
    monkeypatch.setattr("termweight.documents.scan.PIECE_BYTES", 2000)
    Path("a.jsonl").write_text("".join(f'{{"text": "w{n} tea", "n": {n}}}\n' for n in range(400)))
    Path("c.csv").write_text("id,text\na,jam\n")
    inputs = ["a.jsonl", "t.csv", "c.csv"]
    expected = tw.Corpus.read(inputs).where(where)
    assert tw.Files(inputs, where=where).terms().to_arrow() == expected.terms().to_arrow()
    tw.Files(inputs, where=where).write_weights("parts", wide=True)
    parts = [pq.read_table(path) for path in sorted(Path("parts").glob("part*.parquet"))]
    assert pa.concat_tables(parts)["id"].to_pylist() == expected.ids.tolist()


@pytest.mark.parametrize("kept_bytes", [0, 1 << 20])
@pytest.mark.parametrize(
    ("cell", "last", "low", "kept"),
    [
        ("1.200", "12,50", 100, 300),
        ("1,200", "12.5", 100, 300),
        ("1.200", "12.5", 10, 1),
        ("03/01/2024", "01/25/2024", "2024-02", 300),
        ("03/01/2024", "25/03/2024", "2024-02", 1),
    ],
)
def test_a_far_cell_settles_a_spelling_in_a_stream(monkeypatch, kept_bytes, cell, last, low, kept):
    monkeypatch.setattr("termweight.documents.fileset._KEPT_BYTES", kept_bytes)
    monkeypatch.setattr("termweight.documents.scan.PIECE_BYTES", 2000)
    monkeypatch.setattr("termweight.reading.inputfile.CHUNK_BYTES", 500)
    monkeypatch.setattr("termweight.reading.inputfile.SAMPLE_BYTES", 500)
    rows = [{"text": "tea", "x": x} for x in [cell] * 300 + [last]]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    where = {"x": {">=": low}}
    assert len(tw.Corpus.read("a.jsonl").where(where)) == kept
    assert tw.Files("a.jsonl", where=where).terms()["df"] == [kept]
    index = tw.Index.create("idx")
    index.add_files("a.jsonl", where=where)
    assert len(index) == kept


@pytest.mark.parametrize("wanted", ["2024-03-15", {">=": "2024-03-15", "<=": "2024-03-15"}])
def test_a_form_s_evening_stays_on_its_day(wanted):
    times = ["15 9:30:00 AM", "15 9:30:00 PM", "14 8:00:00 PM"]
    corpus = tw.Corpus(["a", "b", "c"], columns={"x": [f"2024/03/{time} GMT-5" for time in times]})
    assert corpus.where({"x": wanted}).texts.tolist() == ["a", "b"]


def test_months_are_not_compared_by_the_alphabet():
    with pytest.raises(tw.TermweightError, match="month with its year"):
        tw.Corpus(["a"], columns={"x": ["April"]}).where({"x": {">=": "February"}})
