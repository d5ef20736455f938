import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import termweight as tw
from termweight import progress

COMPANIES = [
    "Harbour Lane Bakery Ltd",
    "Blue Heron Books",
    "Café Lumière",
    "Redcliff Paper Company",
]


def names(count, seed):
    chance = random.Random(seed)
    syllables = ["ka", "lo", "mi", "ten", "ur", "bas", "o", "ri"]

    def word():
        return "".join(chance.choices(syllables, k=chance.randint(1, 3)))

    return [" ".join(word() for _ in range(chance.randint(1, 3))) for _ in range(count)]


def score(left, right, **options):
    return tw.match([left], [right], min_score=0, **options)[0].score or 0


def pairs(table):
    return [(row.left_id, row.right_id) for row in table]


def test_columns_and_unmatched_rows():
    table = tw.match(
        ["cafe lumiere", "Quayside Fish Market", None, "Harbor Lane Bakery"], COMPANIES
    )
    assert table.columns == ["left_id", "right_id", "score", "left_text", "right_text", "runner_up"]
    assert list(table)[:3] == [
        (0, 2, 1.0, "cafe lumiere", "Café Lumière", None),
        (1, None, None, "Quayside Fish Market", None, None),
        (2, None, None, "", None, None),
    ]
    assert table[3].right_text == COMPANIES[0]
    assert table.to_arrow()["right_id"].to_pylist() == [2, None, None, 0]


def test_scores_equal_scikit_learn():
    right = names(400, 1)
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True)
    matrix = vectors.fit_transform(right)
    expected = (matrix[:50] @ matrix.T).toarray().round(12)
    table = tw.match(right[:50], right, top=3, min_score=0)
    assert table["right_id"] == np.argsort(-expected, kind="stable")[:, :3].ravel().tolist()
    assert table["score"] == pytest.approx(expected[table["left_id"], table["right_id"]])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("ox", "ox"),
        ("x", "X"),
        ("Smith, John", "john smith"),
        ("Saint-Denis", "Saint Denis"),
        ("Phone KX-TS108W/B", "phone kxts108wb"),
        ("Phone KX‑TS108W", "phone kx–ts108w"),
        ("well-known\u00a0A4", "well known a4"),
        ("ＫＸ－ＴＳ１０８Ｗ", "KXTS108W"),
        ("555-1234", "5551234"),
        ("I.B.M.", "IBM"),
        ("J. R. R. Tolkien", "Tolkien, J.R.R."),
        ("J.Smith", "J Smith"),
        ("О.О.О. Ромашка", "ООО Ромашка"),
        ("O’Brien's", "OBriens"),
        ("1/2 inch", "1 2 inch"),
        ("北京大学", "北京大学"),
        ("a\ud800b", "a b"),
    ],
)
def test_texts_that_score_exactly_one(left, right):
    assert tw.match([left], [right], min_score=1)["score"] == [1.0]


@pytest.mark.parametrize(("left", "right"), [("1/2", "12"), ("1-12", "11-2"), ("2.5", "25")])
def test_different_numbers_are_not_closed_up_into_one(left, right):
    assert score(left, right) < 0.5


def test_one_long_row_does_not_turn_names_into_documents():
    right = ["lorem ipsum " * 10_000, *COMPANIES]
    assert tw.match(["Bleu Herron Boks"], right, min_score=0.1)["right_id"] == [2]


def test_changing_a_list_afterwards_changes_no_result():
    left, right = ["Blue Heron Books"], list(COMPANIES)
    matcher = tw.Matcher(right)
    right.reverse()
    table = matcher.match(left)
    left[0] = "soup"
    assert table[0] == (0, 1, 1.0, "Blue Heron Books", "Blue Heron Books", None)


def test_blocks_of_mixed_kinds_and_of_several_columns():
    assert pairs(tw.match(["tea"] * 3, block=[1, 2.5, "1"])) == [(0, 2), (1, None)]
    both = zip(["York", "York", "YORK "], [2020, 2021, 2020.0], strict=True)
    assert pairs(tw.match(["tea"] * 3, block=both)) == [(0, 2), (1, None)]


def test_no_script_is_thrown_away():
    assert score("чайник 500", "молоток 500") < 0.5


def test_unseen_grams_count_in_the_norm():
    assert score("tea tractor gearbox", "tea") == pytest.approx((3 / 17) ** 0.5)


def test_chinese_names_match_despite_an_inserted_character():
    assert score("北京市大学", "北京大学") > 0.7 > score("上海银行", "北京银行")


def test_digits_weigh_more_unless_a_scheme_is_given():
    assert score("abc 123", "xyz 123", scheme="cosine") == pytest.approx(0.5)
    assert score("abc 123", "xyz 123") == pytest.approx(16 / 25)


@pytest.mark.parametrize("scheme", ["textbook", "smoothed", "bm25", "lnc.ltc", "counts"])
def test_any_scheme_gives_a_cosine(scheme):
    texts = [f"common {name}" for name in names(60, 2)]
    analyzer = tw.Analyzer(char_ngrams=(2, 3))
    weights = tw.Corpus(texts, analyzer=analyzer).weights(scheme).matrix.toarray()
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    table = tw.match(texts, texts, top=2, min_score=0, scheme=scheme, analyzer=analyzer)
    expected = -np.sort(-weights @ weights.T)[:, :2]
    assert table["score"] == pytest.approx(expected.ravel())


def test_within_one_list_each_pair_comes_once():
    assert pairs(tw.match(["Blue Heron Books", "Blue Herron Books"])) == [(0, 1)]
    texts = ["red tea", "soup", "red tea", "Red Tea"]
    assert pairs(tw.match(texts)) == [(0, 2), (0, 3), (1, None), (2, 3)]
    assert pairs(tw.match(texts, top=1)) == [(0, 2), (0, 3), (1, None)]


def test_a_list_against_itself_is_like_any_other():
    texts = [*names(1500, 8), ""]
    assert tw.match(texts, texts, top=3, why=True) == tw.match(list(texts), texts, top=3, why=True)
    assert tw.match(texts, texts)["left_text"] == texts


def test_many_copies():
    copies = ["red tea"] * 60_000
    assert tw.match(copies, copies, top=2)["right_id"] == [0, 1] * 60_000
    with pytest.raises(tw.TermweightError, match="dedupe"):
        tw.match(copies)


def test_a_matcher_scores_a_pair_alike_in_any_batch():
    left, right = names(60, 3), names(300, 4)
    matcher = tw.Matcher(right)
    assert matcher.match(left) == tw.match(left, right)
    together = matcher.match(left, min_score=0.3)
    assert together == pickle.loads(pickle.dumps(matcher)).match(left, min_score=0.3)
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda text: matcher.match([text], min_score=0.3)[0][1:], left)
    assert list(alone) == [row[1:] for row in together]


@pytest.mark.parametrize("top", [2, 300])
@pytest.mark.parametrize("within", [False, True])
def test_blocks_only_remove_pairs_and_a_blank_key_removes_none(top, within):
    chance = random.Random(top)

    def keys(count):
        return [
            (chance.choice([1, 2, 3, None]), chance.choice(["a", "b", "N/A"])) for _ in range(count)
        ]

    def agree(row, other):
        both = zip(left_keys[row], right_keys[other], strict=True)
        return all(a == b or {a, b} & {None, "N/A"} for a, b in both)

    left, left_keys = names(80, 5), keys(80)
    right, right_keys = (left, left_keys) if within else (names(200, 6), keys(200))
    every, expected = pairs(tw.match(left, right, top=300, min_score=0.3)), set()
    for row, found in groupby(every, lambda pair: pair[0]):
        others = [o for _, o in found if o not in (None, row if within else None) and agree(row, o)]
        expected |= {tuple(sorted((row, o))) if within else (row, o) for o in others[:top]}
    other_list = {} if within else {"right": right, "right_block": right_keys}
    blocked = tw.match(left, top=top, min_score=0.3, block=left_keys, **other_list)
    assert sorted(pair for pair in pairs(blocked) if pair[1] is not None) == sorted(expected)


def test_blocks_by_column_ignore_how_a_value_is_typed():
    left = tw.Corpus(["tea"] * 3, ids=list("abc"), columns={"city": [" YORK", "Hull", None]})
    right = tw.Corpus(["tea"] * 3, ids=list("xyz"), columns={"city": ["Bath", "Leeds", "York"]})
    assert pairs(tw.match(left, right, block="city")) == [("a", "z"), ("b", None), ("c", "x")]
    years = pd.Series([2019.0, 2020, 2021])
    assert pairs(tw.match(["tea"], right, block=["2021"], right_block=years)) == [(0, "z")]
    assert pairs(tw.match(["tea"] * 3, block=iter([1, 2, 1]))) == [(0, 2), (1, None)]


def test_why_lists_what_makes_up_the_score():
    table = tw.match(["zzz", "tea pot"], ["milk", "tea cup"], min_score=0.3, why=True)
    assert table["shared"] == [None, "_te 0.167, ea_ 0.167, tea 0.167"]
    assert table[1].score == pytest.approx(0.5)
    [row] = tw.match(["Harbor Lane Bakery"], COMPANIES, why=True)
    parts = [float(part.split()[1]) for part in row.shared.split(", ")]
    assert len(parts) == 6
    assert sum(parts) == pytest.approx(row.score, abs=0.003)


@pytest.mark.parametrize("empty", [[], [""], ["?!", None]])
def test_lists_with_nothing_to_compare(empty):
    assert tw.match(["tea"], empty, why=True)[0] == (0, None, None, "tea", None, None, None)
    for table in (tw.match(empty, ["tea"]), tw.match(empty, block=[1] * len(empty), why=True)):
        assert table["score"] == [None] * len(empty)
        assert table.to_arrow().num_rows == len(empty)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_score": 80}, "from 0 to 1"),
        ({"min_score": float("nan")}, "from 0 to 1"),
        ({"top": 0}, "top must be"),
        ({"block": "city"}, "no column 'city'"),
        ({"block": [1]}, "Only one of the two"),
        ({"block": [1], "right_block": [1]}, "1 values for 4"),
        ({"right_block": pd.DataFrame({"a": range(4), "b": range(4)})}, "one column"),
        ({"right_block": dict.fromkeys(range(4))}, "of type dict"),
        ({"block": 1, "right_block": 1}, "a value for each"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(tw.TermweightError, match=message):
        tw.match(["tea"], COMPANIES, **options)


def test_a_join_reports_progress_and_stops_when_interrupted(monkeypatch):
    seen = []

    @contextmanager
    def display(description, total):
        def advance(amount):
            if description == "Comparing":
                seen.append((amount, total))
                raise KeyboardInterrupt

        yield advance

    monkeypatch.setattr(progress, "_display", display)
    with pytest.raises(KeyboardInterrupt):
        tw.match(names(9000, 7), top=1, threads=1)
    [(done, total)] = seen
    assert 0 < done < total


def test_one_to_one_a_row_whose_best_partners_are_all_taken_looks_further():
    words = ["harbour", "lantern", "meadow", "quarry", "orchard", "tidewell", "kestrel", "fennel"]
    names = [" ".join(words[:size]) for size in range(8, 2, -1)]
    left = [*names[:-1], " ".join([*words, "mill"])]
    found = tw.match(left, names, one_to_one=True, min_score=0.1)
    assert found["right_id"] == [*range(6)]
