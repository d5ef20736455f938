"""What a search finds by default, and the rules behind it."""

import random
import re

import pytest
import Stemmer
from samples import random_texts

import termweight as tw
from termweight.engine.counting import sequences

OTHERS = ["1914", "1066"]


def found(query, texts, language=None):
    corpus = tw.Corpus([*texts, *OTHERS], analyzer=tw.Analyzer(language=language))
    return [texts[row] for row in corpus.search(query)["id"]]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("cafe", "Café", "en"),
        ("coeur", "CŒUR", "fr"),
        ("developpee", "développée", "fr"),
        ("Lodz", "Łódź", "pl"),
        ("Mueller", "Müller", "de"),
        ("pho", "phở", "vi"),
        ("ΑΘΗΝΑ", "Αθήνα", "el"),
        ("мед", "Мёд", "none"),
        ("замок", "за\u0301мок", "ru"),
        ("kırmızı", "KIRMIZI", "none"),
        ("cikolata", "ÇİKOLATA", "tr"),
        ("كتاب", "کتاب", "fa"),
        ("علي", "علی", "ar"),
        ("شبكة", "والشبكة", "ar"),
        ("نرم افزار", "نرم\u200cافزار", "fa"),
        ("نرمافزار", "نرم\u200cافزار", "fa"),
        ("תמונה", "והתמונה", "he"),
        ("फाइल", "फ़ाइल", "hi"),
        ("احمد", "أحمد", "none"),
        ("2010", "२०१०", "hi"),
        ("2.5", "٢٫٥", "none"),
        ("2567", "๒๕๖๗", "th"),
        ("图书馆", "圖書館", "zh"),
        ("wifi", "Wi\u2011Fi", "en"),
        ("covid19", "COVID-19", "en"),
        ("iphone 15", "iPhone15", "en"),
        ("windows", "Windows10", "en"),
        ("parse_date", "ParseDate", "en"),
        ("parsedate", "self.parse_date", "en"),
        ("server", "HTTPServer", "en"),
        ("Überweisung", "sendeÜberweisung", "de"),
        ("nodejs", "Node.js", "en"),
        ("node", "Node.js", "en"),
        ("USA", "U.S.A.", "en"),
        ("US", "U.S.", "en"),
        ("obrien", "O’Brien", "none"),
        ("atelier", "L'Atelier", "none"),
        ("דוח", "דו״ח", "he"),
    ],
)
def test_each_spelling_finds_the_other(one, other, language):
    assert found(one, [other], language) == [other]
    assert found(other, [one], language) == [one]


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        ("ano", "año", "es"),
        ("far", "får", "da"),
        ("мои", "мой", "none"),
        ("机", "機", "ja"),
        ("C++", "C and C#", "en"),
        ("191418", "1914-18", "en"),
        ("25mg", "2.5mg", "en"),
        ("WHO desk", "the man who sold it", "en"),
    ],
)
def test_different_words_stay_apart(query, text, language):
    assert found(query, [text], language) == []


@pytest.mark.parametrize(
    ("exact", "loose"), [("résumé", "resume"), ("Node.js", "node"), ("parseDate", "date parse")]
)
def test_the_word_as_typed_comes_first(exact, loose):
    assert found(exact, [loose, exact], "en") == [exact, loose]


def test_a_stop_word_in_capitals_or_with_an_accent_is_a_word():
    assert found("IT", ["so it goes", "the IT desk"], "en")[0] == "the IT desk"
    assert found("maïs", ["mais oui", "du maïs"], "fr")[0] == "du maïs"


def test_forms_with_one_stem_count_once():
    analyzer = tw.Analyzer(language="en").settle("search")
    assert analyzer("Children's don't i.e. THE") == ["children", "e"]


def test_no_stemmer_changes_a_number():
    """Numbers are not given to them."""
    numbers = ["1", "2010", "1,000", "2.5", "1.200,50"]
    for name in Stemmer.algorithms():
        assert Stemmer.Stemmer(name).stemWords(numbers) == numbers, name


def test_n_grams_and_phrases_have_one_form_of_each_word():
    analyzer = tw.Analyzer(language="en", ngrams=2).settle("search")
    assert analyzer("Wi-Fi café") == ["wi fi", "fi cafe"]
    recipe = tw.Analyzer(language="en").settle("search").word_recipe
    words = sequences(["The WHO's Wi-Fi cafés, C++ parseDate २"], recipe).tolist()
    assert words == [["the", "who's", "wi", "fi", "cafes", "c++", "parsedate", "2"]]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("C++, C#. F# C/C++11 g++", "c++ c# f# c c++ 11 g++"),
        ("Node.js ASP.NET (.NET) C#.NET Vue.js.", "node.js asp.net .net c# net vue.js"),
        ("end.Next wait...so U.S. 2.5 .5 v1.x", "end next wait so u s 2.5 5 v1 x"),
        ("a+b 1++ page#top a#b e-mail", "a b 1 page top a b e mail"),
    ],
)
def test_technical_names(text, terms):
    assert tw.Analyzer(technical_names=True)(text) == terms.split()


def test_text_without_such_names_splits_as_it_does_without_the_rule():
    rng = random.Random(0)
    texts = [re.sub(r"[+#]", "", text) for text in random_texts(rng, 1500, 60)]
    texts += ["".join(rng.choices('ab1.. -_"é', k=rng.randrange(200))) for _ in range(500)]
    plain, named = (
        tw.Analyzer(technical_names=on).settle("weights").recipe for on in (False, True)
    )
    assert sequences(texts, named).tolist() == sequences(texts, plain).tolist()


@pytest.mark.parametrize("language", ["none", "fr", "tr"])
def test_variants_only_add_to_the_words_whatever_the_batch(language):
    rng = random.Random(1)
    texts = random_texts(rng, 400, 40)
    texts += ["".join(rng.choices("abIZé1.-_' +#", k=rng.randrange(150))) for _ in range(200)]
    analyzer = tw.Analyzer(language=language, stem=False, stop_words=False).settle("search")
    together = sequences(texts, analyzer.recipe).tolist()
    written = sequences(texts, analyzer.word_recipe).tolist()
    for text, terms, words in zip(texts, together, written, strict=True):
        assert terms == analyzer(text)
        assert {word for word in words if word.isascii() and word.isalnum()} <= set(terms), text


def test_hebrew_abbreviations_are_one_word():
    terms = ['דו"ח', 'המנכ"ל', 'ח"כים', "ג'ירפה", "ה", "ספר"]
    assert tw.Analyzer()('דו״ח המנכ"ל ח”כים ג׳ירפה ה"ספר"') == terms
    assert tw.Analyzer(abbreviations=False)("דו״ח") == ["דו", "ח"]


def test_an_abbreviation_is_not_lemmatized_as_a_word():
    assert tw.Analyzer(language="en", lemmatize=True)("US AIDS CATS us") == [
        "us",
        "aids",
        "cat",
        "we",
    ]
    assert tw.Analyzer(language="en", lemmatize=True, stop_words=True)("THE CATS") == ["cat"]


@pytest.mark.parametrize("split", ["file", "paragraph"])
def test_a_file_is_found_by_its_name(tmp_path, split):
    notes = tmp_path / "notes"
    (notes / "trips").mkdir(parents=True)
    (notes / "trips" / "Old_Passport-2020.MD").write_text("Renew it before the end of June.")
    (notes / "boiler.txt").write_text("The service is due in the autumn.")
    (notes / "prices.csv").write_text("text\nA loaf costs two pounds.\n")
    corpus = tw.Corpus.read(notes, split=split)
    for searched in corpus, tw.Index.create(tmp_path / "index", corpus):
        hits = searched.search("passports")
        assert hits["snippet"] == ["Renew it before the end of June."]
        assert not len(searched.search("md txt trips prices"))
