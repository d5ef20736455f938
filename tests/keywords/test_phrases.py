"""Where phrases begin and end, and how they are written."""

import random
import re

import pytest

import termweight as tw


def keywords(text, top=50, **options):
    return tw.Corpus([text], analyzer=tw.Analyzer(**options)).keywords(top)["term"]


def pairs(text):
    """Every two neighbours that may be in one phrase."""
    return set(keywords(text, language="en", ngrams=2))


def test_a_lone_document_has_its_main_words():
    text = "The owl sat on the barn. An owl is in the barn, and the owl hunts at dusk."
    assert keywords(text, 2) == ["owl", "barn"]


def test_no_phrase_crosses_a_sentence():
    assert set(keywords("Boil the water. Cats sleep")) == {"Boil", "water", "Cats sleep"}


@pytest.mark.parametrize(
    "gap",
    [", ", ". ", ".", "; ", " - ", "—", " (", "\n\n", "\t", "    ", " of ", " 25 ", "。", "/"],
)
def test_gaps_that_end_a_phrase(gap):
    assert pairs(f"green tea{gap}olive oil") == {"green tea", "olive oil"}


@pytest.mark.parametrize("gap", [" ", "  ", "\u00a0"])
def test_gaps_that_do_not(gap):
    assert pairs(f"green{gap}tea") == {"green tea"}


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n", "\n\t"])
def test_a_wrapped_line_runs_on(newline):
    text = f"It was the first of all the times that we had been to the central{newline}bank."
    assert pairs(text) == {"central bank"}


def test_a_name_runs_on_across_a_wrapped_line():
    line = "and it was then that we were all to be there with the two of them in"
    assert pairs(f"{line}\n{line} Buenos\nAires") == {"Buenos Aires"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Copper Market\nPrices are up on all that we had in the one before it", {"Copper Market"}),
        ("It is not to be the last of them all for the harbour\nStorms are on us", set()),
        ("apples\nbananas\ngreen tea\nblack coffee", {"green tea", "black coffee"}),
    ],
)
def test_headlines_and_lists_do_not_run_on(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    "phrase",
    ["real-time scheduling", "on-line learning", "AT&T", "U.S.", "COVID-19", "Falcon 9", "iPhone"],
)
def test_phrases_are_shown_as_written(phrase):
    assert keywords(f"It is about the {phrase} and no more", language="en") == [phrase]


def test_addresses_and_numbers_are_no_keywords():
    text = (
        "The quince at https://example.com/a-b?c=1, www.example.org or jo.doe@example.net: 2.5 30bn"
    )
    assert keywords(text, language="en") == ["quince"]


@pytest.mark.parametrize(
    "address",
    ["example.org", "pics.example.com/Xk3", "my-site.net", "bbc.co.uk", "bit.ly/x1", "Example.COM"],
)
def test_a_bare_address_is_no_keyword(address):
    assert set(keywords(f"The quince at {address}, and a pear", language="en")) == {
        "quince",
        "pear",
    }


def test_technical_names_stay_whole_and_apart():
    text = "It is in C++, C#, C, Node.js/React, .NET and ASP.NET.Ours is not."
    names = {"C++", "C#", "C", "Node.js", "React", ".NET", "ASP.NET"}
    assert set(keywords(text, language="en")) == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kettle<br /><br/>lid<BR>jug", {"kettle", "lid", "jug"}),
        ('<p class="big red"><a href=x.html>kettle</a></p><!-- hidden -->', {"kettle"}),
        ("kettle<style>p { margin: 0 }</style><script>alert(1)</script>", {"kettle"}),
        ("kettle&lt;br /&gt;lid &amp;amp; jug&nbsp;", {"kettle", "lid", "jug"}),
        ("the caf&eacute; of AT&amp;T isn&#39;t", {"café", "AT&T"}),
        ("<H2>kettle</H2><INPUT disabled>&nbsp lid", {"kettle", "lid"}),
        ("the quot;kettle quot; isn #39;t", {"kettle"}),
        ("the shares of <ACME>, if x < y", {"shares", "ACME", "x", "y"}),
    ],
)
def test_html_in_a_cell_is_read_as_a_browser_would(text, expected):
    assert set(keywords(text, language="en")) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "It was not clean", "not clean"),
        ("en", "It wasn’t at all clean", "wasn't at all clean"),
        ("en", "It was NOT particularly clean", "NOT particularly clean"),
        ("en", "There was no hot water", "no hot water"),
        ("en", "It is not well-kept", "not well-kept"),
        ("en", "We do not recommend it", "not recommend"),
        ("en", "It is not clean or quiet", "not clean or quiet"),
        ("de", "Es war nicht sehr sauber", "nicht sehr sauber"),
        ("fr", "Elle n'était pas propre", "pas propre"),
        ("ru", "Он не чистый", "не чистый"),
        ("zh", "不干净", "不干净"),
    ],
)
@pytest.mark.parametrize("ngrams", [(1, 4), 1])
def test_negation_stays_with_its_word(language, text, expected, ngrams):
    assert keywords(text, language=language, ngrams=ngrams) == [expected]


def test_negation_ends_with_its_clause():
    assert keywords("No, the soup. It is not. Tea", language="en") == ["soup", "Tea"]


@pytest.mark.parametrize(
    ("phrase", "times", "is_whole"),
    [
        ("cost of living", 1, False),
        ("cost of living", 2, True),
        ("Lord of the Rings", 2, True),
        ("fish and chips", 2, False),
        ("fish and chips", 3, True),
    ],
)
def test_a_repeated_phrase_keeps_its_stop_words(phrase, times, is_whole):
    assert (keywords(f"It is the {phrase}. " * times, language="en") == [phrase]) == is_whole


def test_short_answers_share_their_set_phrases():
    answers = ["It is the cost of living", "The cost of living, for me", "It is the traffic"]
    found = tw.Corpus(answers, analyzer=tw.Analyzer(language="en")).keywords()
    assert found["term"] == ["cost of living", "cost of living", "traffic"]


def test_forms_of_a_phrase_merge_under_the_commonest():
    text = "Neural Network\n\nOf neural networks, and of the neural networks in a neural-network."
    assert keywords(text) == ["neural networks"]


def test_a_possessive_is_cut_only_if_the_bare_word_occurs():
    corpus = tw.Corpus(["It is Greenspan's, and it is at McDonald's", "It is by Greenspan"])
    assert corpus.keywords().to_lists()[0] == ["McDonald's", "Greenspan"]


def test_verbs_of_reporting_stay_out_of_phrases_but_names_do_not():
    text = "It is so, Elinor said. And then Elinor said it to Rose, and Rose said it to the vicar."
    assert set(keywords(text, 3)) == {"Elinor", "Rose", "vicar"}


def test_topical_words_are_kept():
    words = ["fire", "system", "bill", "research", "computer"]
    assert keywords(", ".join(words), language="en") == words


def test_french_elision():
    text = "L'économie de l’Europe et l'intelligence artificielle dans les écoles"
    assert set(keywords(text)) == {"économie", "Europe", "intelligence artificielle", "écoles"}


def test_repeated_chinese_words_join():
    text = "机器学习是人工智能的一个分支。机器学习使用数据训练模型。深度学习是机器学习的一种方法。"
    found = keywords(text)
    assert found[0] == "机器学习"
    assert "人工智能" in found
    assert all(keyword in text and "的" not in keyword for keyword in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ฉันกินข้าวผัดกับน้ำส้ม ข้าวผัดอร่อยมาก น้ำส้มหวาน", "น้ำส้ม"),
        ("भारत की राजधानी नई दिल्ली है। नई दिल्ली बड़ा शहर है।", "नई दिल्ली"),
        ("Die Straße ist in der Stadt", "Straße"),
        ("It is a cre\u0300me", "crème"),
        ("猫", "猫"),
        ("ติดตั้งแพกเกจ ลบแพกเกจ แพกเกจ", "แพกเกจ"),
        ("고양이가 소파에서 잔다. 고양이는 참치를 좋아해요. 고양이", "고양이"),
        *((noun, noun) for noun in ["서울지하철", "국민통합위원회", "대학입시", "한옥마을"]),
        ("고양이. 고양이가 좋아한다. 고양이가", "고양이"),
        ("외국인. 외국인. 외국인. 외국", "외국인"),
        ("스마트폰을 출시했다. 스마트폰이 있습니다", "스마트폰"),
        ("این نرم\u200cافزار برای ما است و از آن", "نرم\u200cافزار"),
    ],
)
def test_other_scripts(text, expected):
    assert expected in keywords(text, 2)


def test_a_set_phrase_gets_no_spaces_in_a_script_without_them():
    texts, groups = ["エラーが発生しました。"] * 4 + ["画像を保存します。"] * 4, [0] * 4 + [1] * 4
    assert tw.Corpus(texts).keywords(1, by=groups)["term"] == ["エラーが発生", "画像を保存"]


def test_token_lists_are_not_split_again():
    tokens = ["the", "neural", "networks", ",", "Neural", "network", "in", "New York", "-", "a/b"]
    assert set(keywords(tokens, language="en")) == {"neural networks", "New York", "a/b"}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("the cats and the cat", {"stem": False}, {"cats", "cat"}),
        ("the mice and the mouse", {"lemmatize": True}, {"mice"}),
        ("the US and us", {"keep_case": ["US"]}, {"US"}),
        ("the café and the cafe", {"fold_accents": True}, {"café"}),
        ("the, cat", {"stop_words": False}, {"the", "cat"}),
        ("green tea leaf", {"stop_words": ["tea"]}, {"green", "leaf"}),
        ("the green tea", {"ngrams": 1}, {"green", "tea"}),
        ("the;green tea;and;oil", {"tokenizer": lambda t: t.split(";")}, {"green tea", "oil"}),
    ],
)
def test_the_analyzer_is_respected(text, options, expected):
    assert set(keywords(text, language="en", **options)) == expected


def test_keywords_are_in_the_text_and_never_repeat_each_other():
    rng = random.Random(0)
    words = "tea oil Oslo NASA leaf pot jar salt the of and 42 new said".split()  # noqa: SIM905
    gaps = [" "] * 8 + [", ", ". ", "\n\n"]
    texts = [
        "".join(rng.choice(words) + rng.choice(gaps) for _ in range(rng.randrange(80)))
        for _ in range(200)
    ]
    lists = tw.Corpus(texts, analyzer=tw.Analyzer(language="en")).keywords(20).to_lists()
    assert sum(map(len, lists.values())) > 1000
    for text, found in zip(texts, lists.values(), strict=True):
        for place, keyword in enumerate(found):
            assert re.search(rf"\b{keyword}\b", text)
            parts = set(keyword.split())
            assert not {keyword.split()[0], keyword.split()[-1]} & {"the", "of", "and"}
            assert not any(set(other.split()) >= parts for other in found[:place])


def test_any_characters_are_safe():
    rng = random.Random(1)
    pieces = [
        *"aB9 .-&_'@:/|\n\r\0\x01猫ก한é\u0301\ud800",
        "www.",
        "://",
        "not ",
        " of ",
        "<b>",
        "&amp;",
        "++",
        ".com",
        "'s",
        "x" * 300,
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(500)]
    together = tw.Corpus(texts, analyzer=tw.Analyzer(language="en")).keywords()
    assert len(together) > 500
    assert all(any(map(str.isalnum, term)) and "|" not in term for term in together["term"])
