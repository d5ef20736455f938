"""Phrases, required and excluded words, prefixes and typos, against brute force."""

import random
import shutil
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import termweight as tw

ENGLISH = tw.Analyzer(language="en")
WORDS = ["the", "of", "a", "tea", "team", "teak", "train", "tram", "night", "milk", "mill", "red"]


@pytest.fixture(params=["corpus", "index", "no texts"])
def make(request, tmp_path):
    def edited_index(texts, analyzer=ENGLISH):
        """The same documents, in several segments and among deleted ones."""
        stored = request.param == "index"
        index = tw.Index.create(tmp_path / "idx", [], None, analyzer, store_text=stored)
        for rows in filter(len, np.split(np.arange(len(texts)), [len(texts) * 4 // 5])):
            extra = ["restarants teas"] if isinstance(texts[0], str) else [["teas"]]
            index.add([*extra, *(texts[row] for row in rows)], [-1, *rows])
        index.delete([-1])
        return index

    if request.param == "corpus":
        return lambda texts, analyzer=ENGLISH: tw.Corpus(texts, analyzer=analyzer)
    return edited_index


def found(source, query, **options):
    return sorted(source.search(query, 10**6, operators=True, **options)["id"])


def has(text, clause):
    clause = clause.lstrip("+-").strip('"')
    return f" {clause[:-1]}" in f" {text}" if clause.endswith("*") else f" {clause} " in f" {text} "


def test_random_queries_find_what_brute_force_finds(make):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS, random.integers(9))) for _ in range(300)]
    source = make(texts)

    def clause():
        sign, word = random.choice(["", "+", "-"]), random.choice(WORDS)
        phrase = '"' + " ".join(random.choice(WORDS, random.integers(1, 4))) + '"'
        plain = word if sign else random.choice(WORDS[3:])
        return sign + random.choice([plain, phrase, word[: random.integers(1, 4)] + "*"])

    for _ in range(300):
        clauses = [clause() for _ in range(random.integers(1, 4))]
        must = [c for c in clauses if c[0] in '+"']
        wanted = [c for c in clauses if c[0] != "-"]
        expected = [
            row
            for row, text in enumerate(texts)
            if all(has(text, c) for c in must)
            and any(has(text, c) for c in wanted)
            and not any(has(text, c) for c in clauses if c[0] == "-")
        ]
        query = " ".join(clauses)
        everything = source.search(query, 1000, operators=True)
        assert sorted(everything["id"]) == expected, query
        assert source.search(query, 3, operators=True)["id"] == everything["id"][:3]


def test_operators_change_no_score_and_follow_a_filter(make):
    source = make(["the night train", "a train at night", "night train and milk", "night bus"])
    plain = {hit.id: hit.score for hit in source.search("night train")}
    hits = source.search('"night train" -milk', operators=True)
    assert [(hit.id, hit.score) for hit in hits] == [(0, plain[0])]
    assert found(source, '"night train"', where={"id": [1, 2]}) == [2]
    batch = source.search_many({"a": "+bus night", "b": "", "c": "train -night"}, operators=True)
    assert [(hit.query, hit.id) for hit in batch] == [("a", 3)]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ('"night train"', [0]),
        ("“NIGHT, TRAIN”", [0]),
        ('("night trains")', [1]),
        ('"train night"', []),  # Not across two documents.
        ("+trains", [0, 1, 2]),
        ("train -nights", [2]),
        ('"to be or not to be"', [3]),
        ("to be or not to be", [3]),
        ("to be a quokka", []),
        ("+e-mail", [4, 11]),
        ('"e-mail"', [4]),
        ("universit*", [5]),
        ('"night tr*"', [0, 1]),
        ("e-ma*", [4]),
        ("绿茶*", [7]),
        ('"喝绿茶"', [7]),
        ("茶 -绿茶", [8]),
        ('"cafe noir"', [9]),
        ("+cafe +café", [9, 10]),
        ("-train", []),
        ('night "train', [0, 1, 2]),
        ('--night - + * "" -"" +* "?"', [0, 1]),
    ],
)
def test_what_people_type(make, query, ids):
    texts = ["Night train", "night trains", "The train", "To be, or not to be", "my e-mail"]
    texts += [
        "university",
        "universe, mail e",
        "我喝绿茶。",
        "红茶绿",
        "Café noir",
        "cafe",
        "email",
    ]
    assert found(make(texts), query) == ids


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("node.j*", [0]),
        ('"on node.j*"', [0]),
        ("+Node.js", [0, 1]),
        ("server -node.js", []),
        ("+O'Brien", [2, 3]),
        ("user*", [4]),
        ("wif*", [5]),
        ('"wif*"', []),
        ("happi*", [7]),
        ("-5 degrees", [8, 9]),
        ("-196 degrees -5C", [8, 9]),
        ("degrees -2020", [8]),
        ('degrees -"5"', [9]),
        ("iphone 15", [10]),
        ("rtx4090", [11]),
        ("+rtx4090", [11]),
        ("+rtx15", []),
        ("+iphone", [10]),
        ("iphone rtx -rtx4090", [10]),
    ],
)
def test_names_and_numbers_in_any_spelling(make, query, ids):
    texts = ["on Node.js", "nodejs server", "O'Brien", "obrien", "getUserName", "Wi-Fi", "happy"]
    texts += ["happiness", "-5 degrees", "degrees in 2020", "iPhone15", "RTX 4090"]
    assert found(make(texts), query, typos=True) == ids


def test_every_kind_of_query_sees_the_names_of_files(tmp_path):
    ids, texts = ["a/budget_report.md", "b/README", "jane.doe"], ["tea", "milk", "a budget"]
    index = tw.Index.create(tmp_path / "i", ["gone", *texts], ["budgie.md", *ids], ENGLISH)
    index.delete(["budgie.md"])
    for source in (index, tw.Corpus(texts, ids=ids, analyzer=ENGLISH)):
        for query in ("repo*", "reprot", '"budget report"', "+budget_report"):
            assert found(source, query, typos=True) == ids[:1]
        assert found(source, "budg*") == ids[::2]
        assert found(source, "readme") == ids[1:2]
        assert found(source, '"tea budget"') == found(source, "jane budgi*") == []


def test_a_file_of_any_ending_is_found_by_its_name(tmp_path):
    names = ["AUTHORS", "homePage.vue", "meeting notes"]
    (folder := tmp_path / "files").mkdir()
    for name in names:
        (folder / name).write_text("tea")
    index, corpus = tw.Index.create(tmp_path / "i", analyzer=ENGLISH), tw.Corpus.read(folder)
    index.add_files(folder)
    for source in (index, corpus, tw.Index.create(tmp_path / "given", corpus)):
        for query, name in zip(["authors", "page", "meeting"], names, strict=True):
            for typed in (query, f"{query}*", f"{query}x"):
                assert found(source, typed, typos=True) == [name]


def test_phrases_of_rare_and_common_words_among_many(make):
    random = np.random.default_rng(0)
    numbers = np.minimum(random.zipf(1.2, (400, 20)), 900)
    texts = [" ".join(f"w{number}" for number in row) for row in numbers]
    source = make(texts)
    for _ in range(100):
        words = " ".join(random.choice(texts, 2)).split()[random.integers(38) :]
        phrase = " ".join(words[: random.integers(1, 4)])
        expected = [row for row, text in enumerate(texts) if has(text, phrase)]
        assert found(source, f'"{phrase}"') == expected


def test_no_query_is_an_error(make):
    source, random = make(["red tea", "绿茶", ""]), np.random.default_rng(0)
    pieces = [*"\"“”+-* \t\0()\\'\ud800\u0301\U0010ffff", "tea", "teal", "the", "绿"]
    queries = [
        "".join(pieces[at] for at in random.integers(len(pieces), size=6)) for _ in range(150)
    ]
    for why in (False, True):
        hits = source.search_many(queries, operators=True, typos=True, why=why)
        assert {row["id"] for row in hits.to_dicts()} == {0, 1}


@pytest.mark.parametrize(
    "options", [{"ngrams": (2, 2)}, {"char_ngrams": (3, 3)}, {"lemmatize": True}]
)
def test_phrases_under_any_analyzer(make, options):
    source = make(["of the tea", "the tea of", "tea"], tw.Analyzer(language="en", **options))
    assert found(source, '"of the"') == [0]
    assert found(source, '+tea -"tea of"') == [0, 2]


def test_phrases_of_tokens(make):
    source = make([["c++", "code"], ["code", "c++"], ["c", "code"]])
    assert found(source, '"c++ code"') == [0]


@cache
def edits(a, b):
    if not a or not b:
        return len(a + b)
    ways = [edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0])]
    return min(*ways, edits(a[2:], b[2:]) + 1 if a[:2] == b[1::-1] else 99)


def test_typos_give_the_nearest_words(make):
    random = np.random.default_rng(0)
    spelled = ["".join(random.choice([*"xqж"], random.integers(3, 11))) for _ in range(300)]
    words = sorted(set(spelled[:200]))
    source = make(words, tw.Analyzer(language="none"))
    for typed in set(spelled) - set(words):
        fewest = min(edits(typed, word) for word in words)
        near = fewest <= (len(typed) >= 4) + (len(typed) >= 8)
        nearest = [word for word in words if near and edits(typed, word) == fewest]
        hits = source.search(typed, 1000, typos=True)
        assert hits.corrections == ({typed: nearest} if nearest else {})
        assert sorted(words[row] for row in hits["id"]) == nearest


def test_only_a_word_that_no_document_has_is_corrected(make):
    source = make(["a restaurant", "the tram", "a train, model ab1234"])
    assert source.search("Restarant trams", typos=True).corrections == {"restarant": ["restaurant"]}
    assert found(source, "+restarant tram", typos=True) == [0]
    assert found(source, "restaurant -restarant", typos=True) == [0]
    for query in ('"restarant"', "ab1235"):
        assert found(source, query, typos=True) == []
    assert found(source, "restarant") == []


@pytest.mark.parametrize(
    ("query", "snippet", "terms"),
    [
        ('"end of the line"', "The **end of the line**: a line of the restaurant", ["line", "end"]),
        ('"of the" -bus', "The end **of the** line: a line **of the** restaurant", ["the", "of"]),
        ("restarant", "The end of the line: a line of the **restaurant**", ["restaur"]),
        (
            "the rest* +end",
            "The **end** of the line: a line of the **restaurant**",
            ["end", "restaur"],
        ),
        ("a", "The end of the line: **a** line of the restaurant", ["a"]),
    ],
)
def test_snippets_and_reasons_show_what_matched(query, snippet, terms):
    corpus = tw.Corpus(["The end of the line: a line of the restaurant"], analyzer=ENGLISH)
    [hit] = corpus.search(query, operators=True, typos=True)
    lines = corpus.search(query, operators=True, typos=True, why=True)
    assert (hit.snippet, lines["term"]) == (snippet, terms)
    assert sum(lines["part"]) == pytest.approx(hit.score)


def test_a_snippet_of_a_long_text_shows_the_phrase():
    filler = "train by night " * 3000
    corpus = tw.Corpus(
        [f"{filler}; the night\ntrain left {filler}".replace("night t", "night, a t")]
    )
    [snippet] = corpus.search('"the night train"', operators=True)["snippet"]
    assert snippet.count("**") == 2
    assert "**the night train**" in snippet


def test_an_index_of_format_1_without_texts_says_what_it_cannot_do(tmp_path):
    old = Path(__file__).with_name("format-1-no-texts.idx")
    index = tw.Index.open(shutil.copytree(old, tmp_path / "i"))
    for _ in range(2):
        assert found(index, "+trains -thought") == [0]
        for query in ('"night train"', "tra*"):
            with pytest.raises(tw.TermweightError, match="Make it again"):
                found(index, query)
        with pytest.warns(UserWarning, match="not corrected"):
            assert found(index, "night thougt", typos=True) == [0]
        index.add(["soup"] * 99)


def test_an_index_of_format_1_has_phrases_before_and_after_it_is_converted(tmp_path):
    index = tw.Index.open(shutil.copytree(Path(__file__).with_name("format-1.idx"), tmp_path / "i"))
    for _ in range(2):
        assert found(index, '"train of thought"') == found(index, "thougt", typos=True) == ["d"]
        assert found(index, '"were"') == found(index, "+tra* -thought") == ["a"]
        index.compact()


@pytest.mark.parametrize(
    ("language", "query", "ids"),
    [
        ("en", '"Ann Lee"', [0]),
        ("en", '"lee’s car"', [0]),
        ("en", '"lee car"', []),
        ("en", 'car -"ann lee"', [1]),
        ("en", "+car's", [0, 1]),
        ("en", "+x-ray", [1]),
        ("en", '"we can"', []),
        ("en", "+cann't", [1]),
        ("en", '"intelligence artificielle"', [2]),
        ("fr", "+l'inteligence", [2]),
        ("tr", "＂Kemal Atatürk＂", [3]),
    ],
)
def test_a_word_is_found_beside_its_clitic(make, language, query, ids):
    texts = ["Ann Lee's car", "We can't, the x-ray's in a car", "L'intelligence artificielle"]
    source = make([*texts, "Kemal Atatürk'ün evi"], tw.Analyzer(language=language))
    assert found(source, query, typos=True) == ids


def test_a_prefix_marks_a_stop_word_with_accents():
    corpus = tw.Corpus(["Wir können"], analyzer=tw.Analyzer(language="de"))
    assert corpus.search("kön*", operators=True)["snippet"] == ["Wir **können**"]


NAMES = [
    "install Node.js today",
    "node js",
    "nodejs",
    "js node",
    "raise HTTPServerErrors",
    "http_server_error",
    "an error on the server",
    "an observererror",
    "def getEntryList",
    "the .NET Core runtime",
]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ('"node js"', [0, 1]),
        ('"Node.js"', [0, 1]),
        ('"install node"', [0]),
        ('"js today"', [0]),
        ("+Node.js", [0, 1, 2]),
        ("node.j*", [0, 1]),
        ("+ServerError", [4, 5]),
        ("+server_error", [4, 5]),
        ("+HTTPServer", [4, 5]),
        ("+ErrorServer", []),
        ("error -ServerError", [6]),
        ("+getEntry", [8]),
        ("+entry_list", [8]),
        ('"net core"', [9]),
        ("core -.NET", []),
        ("node +.NET", [9]),
    ],
)
def test_a_name_is_found_by_its_parts_and_within_a_longer_one(query, rows):
    hits = tw.Corpus(NAMES, analyzer=tw.Analyzer(language="en")).search(query, operators=True)
    assert sorted(hits["id"]) == rows
    assert all("**" in snippet for snippet in hits["snippet"])


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ('"red tea" OR "hot soup"', [0, 1]),
        ('"red tea" OR bread', [0, 3]),
        ('"red tea" OR "hot soup" -red', [1]),
        ("hot AND tea", [2]),
        ("hot AND -tea", [1]),
        ("hot AND NOT TEA", [1]),
        ("hot NOT tea", [1]),
        ("soup NOT BREAD", [1, 3]),
        ("hot and tea", [0, 1, 2]),
        ("AND soup OR", [1]),
        ("hot NOT TEA", [1]),
        ('soup OR bread NOT "BREAD"', [1]),
        ("is NOT hot", [1, 2]),
        ("NOT tea AND hot", [1]),
        ("(tea OR soup) AND hot", [1, 2]),
        ('hot AND ("red tea" OR sou*)', [1]),
        ("bread OR soup AND hot", [1, 3]),
        ("tea AND hot OR bread AND soup", [2]),
        ("hot NOT (red OR bread)", [1]),
        ("hot -(red OR bread", [1]),
        ("bread OR (tea NOT hot)", [0, 3]),
        ("hot AND (NOT tea)", [1]),
        ("hot OR NOT tea", [1, 2, 3]),
        ("tea AND (red OR NOT red)", [0, 2]),
        ("(tea OR soup), AND hot", [1, 2]),
        ("soup() AND hot)", [1]),
        ("(" * 2000 + "tea AND hot", [2]),
    ],
)
def test_and_and_or_in_capitals_join_two_clauses(query, rows):
    corpus = tw.Corpus(["red tea", "hot soup", "tea, hot and red", "the bread"])
    assert sorted(corpus.search(query, operators=True)["id"]) == rows


def test_brackets_and_precedence_are_those_of_python():
    rng, words = random.Random(0), ["tea", "soup", "bread", "milk"]
    sets = [set(chosen) for size in range(1, 5) for chosen in combinations(words, size)]
    corpus = tw.Corpus([" ".join(sorted(chosen)) for chosen in sets])

    def expression(depth):
        def operand():
            return (
                f"({expression(depth - 1)})" if depth and rng.random() < 0.4 else rng.choice(words)
            )

        joins = rng.choices(["AND", "OR", "AND NOT", "OR NOT"], k=rng.randint(1, 3))
        return operand() + "".join(f" {join} {operand()}" for join in joins)

    for query in (expression(2) for _ in range(200)):
        holds = [eval(query.lower(), {word: word in own for word in words}) for own in sets]
        hits = corpus.search(query, 99, operators=True)["id"]
        assert sorted(hits) == [row for row, found in enumerate(holds) if found], query


@pytest.mark.parametrize(
    ("texts", "query", "rows"),
    [
        (["寿司を食べました", "寿司を買いました"], "寿司 AND 食べる", [0]),
        (["寿司を食べました", "寿司を買いました"], "寿司 NOT 食べる", [1]),
        (["학교에 갑니다", "학교가 좋아요", "집에 갑니다"], "+학교를", [0, 1]),
        (["ذهبت إلى الشبكة في الصباح", "هذه شبكة كبيرة من الناس"], "+والشبكة", [0, 1]),
    ],
)
def test_a_sign_is_for_every_form_of_a_word(texts, query, rows):
    assert sorted(tw.Corpus(texts).search(query, operators=True)["id"]) == rows


def test_a_typo_does_not_stand_for_a_far_rarer_word():
    hits = tw.Corpus(["an excel macos", *["an excel macro"] * 11]).search("macor", 99, typos=True)
    assert (hits.corrections, len(hits)) == ({"macor": ["macro"]}, 11)


def test_a_snippet_shows_the_whole_name_rather_than_a_part():
    text = f"The config is long. {'Nothing of it matters here. ' * 9}Set CONFIG_PREEMPT first."
    assert "**CONFIG_PREEMPT**" in tw.Corpus([text]).search("CONFIG_PREEMPT")["snippet"][0]
