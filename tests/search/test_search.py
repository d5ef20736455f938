"""What a user sees of a search, on a corpus and on an index alike."""

import pickle
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pytest

import termweight as tw

DRINKS = ["red tea", "hot soup", "cold milk"]
ENGLISH = tw.Analyzer(language="en")


@pytest.fixture(params=["corpus", "index"])
def make(request, tmp_path):
    if request.param == "corpus":
        return tw.Corpus
    return lambda *given, **options: tw.Index.create(tmp_path / "idx", *given, **options)


def test_hits_are_the_documents_that_match(make):
    source = make(DRINKS)
    hits = source.search("tea")
    assert hits.columns == ["query", "rank", "id", "score", "snippet"]
    assert list(hits) == [("tea", 1, 0, pytest.approx(np.log(1 + 2.5 / 1.5) / 2.5), "red **tea**")]
    for query in ("", "   ", "tractor", "?!"):
        assert list(source.search(query)) == list(source.search(query, why=True)) == []
    for query in ("cook's tea", "note: tea", 'NOT "tea', "-tea*"):
        assert source.search(query)["id"] == [0]
    assert source.search("tea (hot")["id"] == [0, 1]


def test_a_date_is_found_however_it_is_held(make):
    days = np.array(["2022-03-01", "2022-03-02", "NaT"], "datetime64[ns]")
    source = make(["tea"] * 3, columns={"day": days})
    for wanted in ("2022-03-02", date(2022, 3, 2), datetime(2022, 3, 2), days[1]):
        assert source.search("tea", where={"day": wanted})["id"] == [1]
    assert source.search("tea", where={"day": None})["id"] == [2]


@pytest.mark.parametrize("texts", [[], ["", None]])
def test_nothing_to_search(make, texts):
    source = make(texts)
    assert len(source.search("tea", scheme="cosine", where={"id": 1})) == 0
    assert source.search_many(["tea", ""]).to_arrow().num_rows == 0
    assert len(source.search_many([])) == 0


def test_equal_documents_come_in_order(make):
    ids = [f"d{number}" for number in range(20, 0, -1)]
    assert make(["tea"] * 20, ids).search("tea", 15, scheme="textbook")["id"] == ids[:15]


def test_batches_name_their_queries(make):
    source = make(DRINKS)
    hits = source.search_many(query for query in ["milk tea", None, "soup"])
    assert [row[:3] for row in hits] == [("milk tea", 1, 0), ("milk tea", 2, 2), ("soup", 1, 1)]
    assert [(r.query, r.snippet) for r in source.search_many({"q7": "hot"})] == [
        ("q7", "**hot** soup")
    ]
    assert pickle.loads(pickle.dumps(hits)) == hits


def test_filters(make):
    columns = {"Year": [2020.0, 2021.0, float("nan")], "new": pa.array([True, False, True])}
    source = make(["tea"] * 3, ["a", "b", "007"], columns=columns)
    cases = [
        ({"year": 2020}, ["a"]),
        ({"year": "2021"}, ["b"]),
        ({"year": range(2019, 2022), "new": True}, ["a"]),
        ({"year": None}, ["007"]),
        ({"id": {"b", "absent"}}, ["b"]),
        ({"id": 7}, []),
        ({"id": []}, []),
        ({}, ["a", "b", "007"]),
    ]
    for where, ids in cases:
        assert source.search("tea", where=where)["id"] == ids


def test_mistakes_get_clear_errors(make):
    source = make(DRINKS, columns={"year": [1, 2, 3]})
    cases = {
        "search_many": lambda: source.search(["green tea", "soup"]),
        "one string": lambda: source.search_many("tea"),
        "top must be": lambda: source.search("tea", 0),
        "Unknown scheme": lambda: source.search("tea", scheme="bm52"),
        "Did you mean 'year'": lambda: source.search("tea", where={"yaer": 1}),
        "must be a dict": lambda: source.search("tea", where="year=1"),
        "or comparisons": lambda: source.search("tea", where={"year": {"after": 1}}),
    }
    for message, call in cases.items():
        with pytest.raises(tw.TermweightError, match=message):
            call()


@pytest.mark.parametrize(
    ("text", "query", "snippet"),
    [
        ("The Trains\n  were running.", "the train runs", "The **Trains** were **running**."),
        ("😀 Straße, crème", "STRASSE cre\u0300me", "😀 **Straße**, **crème**"),
        ("我喜欢喝绿茶", "绿茶", "我喜欢喝**绿茶**"),
        ("ฉันกินข้าว", "ข้าว", "ฉันกิน**ข้าว**"),
        ("ไม่สามารถอ่านรหัสภาพ", "รหัสผ่าน", "ไม่สามารถอ่าน**รหัส**ภาพ"),
        (
            "コマンドを使うパスワードの変更",
            "パスワード変更",
            "コマンドを使う**パスワード**の**変更**",
        ),
        ("리비전 번호가 메일을", "비밀번호 파일을", "리비전 **번호**가 메일을"),
        ("किताब पानी", "पानी", "किताब **पानी**"),
        ("a well-known cook’s tea", "known cook", "a **well-known** **cook’s** tea"),
    ],
)
def test_snippets_mark_words_as_written(make, text, query, snippet):
    assert make([text], analyzer=ENGLISH).search(query)["snippet"] == [snippet]


@pytest.mark.parametrize(
    ("query", "hits", "strays"),
    [
        ("แมว", ["ฉันรักแมว"], ["ความสว่างของแม่สีแดง", "แม่แบบ"]),
        ("ラーメン", ["ラーメンが好きです"], ["エラーメッセージ"]),
        ("走る", ["毎朝走る", "昨日は走った"], ["見る"]),
        ("サーバー", ["サーバーの設定", "サーバを止める"], ["メンバー"]),
        ("足球 tea", ["踢足球", "tea"], ["全球"]),
        ("北大", ["北京大学"], ["大家"]),
        ("김치찌개", ["김치를 먹다", "된장찌개"], ["설치 개수"]),
        ("책을", ["책이 있다"], ["물을"]),
        ("可能", ["明天可能下雨"], ["这个可以用，性能很好"]),
        ("大家", ["大家都很好"], ["这个房间很大", "我要回家"]),
        ("มา", ["เขามาแล้ว"], ["ร้านปิด", "อาหารอร่อย"]),
        ("北京市", ["北京是中国的首都"], ["上海的天气很好"]),
        ("ｻｰﾊﾞｰ", ["サーバーが落ちました"], ["コーヒーを飲みます"]),
    ],
)
def test_a_hit_has_a_whole_word_where_terms_are_pieces(make, query, hits, strays):
    source = make([*strays, *hits])
    found = source.search(query)
    assert sorted(found["id"]) == list(range(len(strays), len(strays) + len(hits)))
    assert source.search(query, operators=True, typos=True) == found
    assert source.search(query, 1)["id"] == found["id"][:1]
    assert source.search_many(["absent", query, "없음", query])["id"] == 2 * found["id"]


@pytest.mark.parametrize("options", [{"ngrams": (2, 2)}, {"char_ngrams": (3, 3)}])
def test_snippets_with_n_grams(make, options):
    source = make(["green tea leaves"], analyzer=tw.Analyzer(**options))
    assert source.search("green tea")["snippet"] == ["**green** **tea** leaves"]


@pytest.mark.parametrize("repeats", [30, 3000])
def test_a_snippet_shows_where_most_of_the_query_is(make, repeats):
    filler = "lorem ipsum " * repeats
    text = f"night night night {filler} the night train left {filler}"
    [snippet] = make([text], analyzer=ENGLISH).search("night train")["snippet"]
    assert "the **night** **train** left" in snippet
    assert snippet[0] == snippet[-1] == "…"
    assert len(snippet) < 170


def test_a_snippet_is_short_even_if_a_word_is_not(make):
    [snippet] = make(["tea " + "x" * 5000]).search("tea")["snippet"]
    assert snippet.startswith("**tea**")
    assert len(snippet) < 250


def test_only_the_snippets_that_are_read_are_made(make, monkeypatch):
    from termweight.search import snippets

    made, original = [], snippets._excerpts
    monkeypatch.setattr(snippets, "_excerpts", lambda *a: made.extend(a[2]) or original(*a))
    hits = make(["tea"] * 9).search("tea")
    assert [hit.id for hit in hits] == list(range(9))
    assert hits[:2]["snippet"] == ["**tea**"] * 2
    assert len(made) == 2


def test_documents_given_as_tokens(make):
    assert make([["new york", "tea"], ["york"]]).search_many([["new york"]])["id"] == [0]
