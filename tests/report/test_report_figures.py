"""What the page counts and works out in a browser, against the library."""

from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest

import termweight as tw
from termweight.phrasing import decimal
from termweight.report import listing

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
SCRIPTS = [
    "The EU's elections: a selection of art, 3.5 parties and ½ of the Wi-Fi. Straße, CAFÉ 😀 tea",
    "An election in the EU.\r\n\tRunning runs\x00 ran; cafe STRASSE, 𝐓𝐞𝐚 and 𠀀 ﬁne 﨑",
    "我喜欢喝绿茶。这家大酒店的iPhone手机很好",
    "酒店很干净，绿茶不好",
    "ΟΔΌΣ οδός Москва москва مَدْرَسَة مدرسة שלום",
    "",
    "the",
]
OPEN_EACH = """
const found = [];
for (const id of given) {
  await visit(`#doc=${id}`);
  const terms = all("[aria-label='Top terms'] button").map((button) => {
    button.click();
    return [...texts(".working h4"), ...texts(".working b")];
  });
  found.push([texts(".text")[0], terms]);
}
return found;
"""


def check_documents(run, path, corpus, rows, scheme="textbook"):
    """Each one's whole text, and its top terms with their tf, idf and weight."""
    ids = [corpus.ids[row] for row in rows]
    weights = corpus.weights(scheme).to_table().to_pandas()
    shown = run(path, OPEN_EACH, [quote(str(id)) for id in ids])
    for row, id, (text, terms) in zip(rows, ids, shown, strict=True):
        assert text == corpus.texts[row]
        own = weights[weights.id == id].sort_values("term")
        top = own.sort_values("weight", ascending=False, kind="stable")[:8]
        expected = [[r.term, *map(decimal, (r.tf, r.idf, r.weight))] for r in top.itertuples()]
        assert [[*figures[:3], figures[-1]] for figures in terms] == expected


def having(corpus, words):
    return set(corpus.context(words)["id"])


def counts(run, path, queries):
    return run(path, "return given.map(type)", queries)


@pytest.fixture(scope="module")
def long_corpus():
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aeiouéø"]
    words = np.array(["".join(random.choice(syllables, 3)) for _ in range(8000)])
    topics = random.integers(3, size=2000)
    ranks = np.minimum(random.zipf(1.2, (2000, 500)), 10**6)
    numbers = (ranks + (ranks > 5) * topics[:, None] * 1000) % len(words)
    texts = [" ".join(row).capitalize() + "." for row in words[numbers].tolist()]
    return tw.Corpus(texts, columns={"topic": [f"t{topic}" for topic in topics]})


@pytest.fixture(scope="module")
def long_report(long_corpus, write):
    return write(long_corpus, by="topic", k=3)


def test_thousands_of_long_documents(in_each_browser, long_corpus, long_report):
    assert long_report.stat().st_size < sum(len(text.encode()) for text in long_corpus.texts) / 2
    check_documents(in_each_browser, long_report, long_corpus, [0, 777, 1999])
    last = long_corpus.texts[5].rstrip(".").split()[-6:]
    expected = {word.upper(): having(long_corpus, word) for word in last}
    expected[last[0][:4]] = set()
    expected[f'"{last[3]} {last[4]}"'] = having(long_corpus, f"{last[3]} {last[4]}")
    expected[f"{last[3]} {last[4]}"] = having(long_corpus, last[3]) & having(long_corpus, last[4])
    assert counts(in_each_browser, long_report, list(expected)) == [
        f"{len(ids):,} of 2,000 documents" for ids in expected.values()
    ]


def test_groups_have_the_evidence_of_compare(in_each_browser, long_corpus, long_report):
    card, *sides = in_each_browser(
        long_report,
        """
        all("#first")[0].value = 2;
        all("#first")[0].dispatchEvent(new Event("change"));
        return all("[data-group='0'], #sides .card").map((card) =>
          all("tbody tr", card).map((row) => [...row.cells].map((cell) => cell.textContent)));
        """,
    )

    def overused(**options):
        rows = long_corpus.compare("topic", **options)
        return [
            row for row in rows if row.log_ratio > 0 and row.group == options.get("group", "t0")
        ]

    assert [row[:4] for row in card] == [
        [row.term, f"{row.count:,}", f"{row.log_ratio:.2f}", f"{row.g2:.1f}"]
        for row in overused()[:8]
    ]
    for side, (group, other) in zip(sides, [("t2", "t1"), ("t1", "t2")], strict=True):
        assert [row[:-1] for row in side] == [
            [row.term, *(f"{n:,}" for n in row[3:7]), f"{row.log_ratio:.2f}", f"{row.g2:.1f}"]
            for row in overused(group=group, against=other)
        ]


@pytest.mark.parametrize(
    ("options", "scheme"),
    [
        ({}, "textbook"),
        ({"ngrams": (2, 2)}, "cosine"),
        ({"ngrams": (1, 3), "stop_words": True}, "bm25"),
        ({"stem": True, "fold_accents": True}, "Lpu"),
        ({"keep_case": True}, "atc"),
    ],
)
def test_any_script_analyzer_and_scheme(in_chromium, write, options, scheme):
    corpus = tw.Corpus(SCRIPTS, analyzer=tw.Analyzer(language="en", **options))
    path = write(corpus, scheme=scheme)
    check_documents(in_chromium, path, corpus, range(len(SCRIPTS)), scheme)
    words = ["election", "ART", "3.5", "5", "wi-fi", "straße", "Café", "runs", "tea", "fine", "½"]
    words += ["οδός", "МОСКВА", "مدرسة", "שָׁלוֹם", "elect", "EU's elections", "art 3.5"]
    if options.get("stem"):
        words.remove("elect")
    assert dict(zip(words, counts(in_chromium, path, [f'"{w}"' for w in words]), strict=True)) == {
        word: f"{len(having(corpus, word))} of 7 documents" for word in words
    }


@pytest.mark.parametrize("stem", [False, True])
def test_a_word_with_variants_is_all_of_its_terms(in_chromium, write, stem):
    texts = ["parseDate and Wi-Fi", "a date, wi fi", "wifi parse_date", "Café iPhone15", "cafe 15"]
    corpus = tw.Corpus(texts, analyzer=tw.Analyzer(language="en", variants=True, stem=stem))
    words = ["parseDate", "date", "Wi-Fi", "wi-fi", "wifi", "café", "cafe", "iPhone15"]
    words += [] if stem else ["parsedate"]  # No document has that form, for the page to stem it by.
    path = write(corpus)
    check_documents(in_chromium, path, corpus, range(len(texts)))
    assert dict(zip(words, counts(in_chromium, path, words), strict=True)) == {
        word: f"{len(having(corpus, word))} of 5 documents" for word in words
    }


@pytest.mark.parametrize("options", [{}, {"stem": True, "stop_words": True}], ids=str)
def test_a_compound_is_found_however_it_is_joined(in_chromium, write, options):
    texts = [
        "Blu-Ray player",
        "blu ray player",
        "Blu-ray-player",
        "bluray",
        "ray blu",
        "the blu",
        "ray",
    ]
    corpus = tw.Corpus(texts, analyzer=tw.Analyzer(language="en", variants=True, **options))
    expected = dict.fromkeys(["Blu-ray", "Blu-Ray", "blu_ray", "blu ray"], (0, 1, 2))
    expected |= dict.fromkeys(["Blu-ray player", "blu ray player"], (0, 1, 2))
    expected |= {"BluRay": (0, 3), "bluray player": (0,), "ray blu": (4,)}
    assert {typed: tuple(corpus.context(typed)["id"]) for typed in expected} == expected
    assert corpus.context("blu ray player")["match"] == texts[:3]
    assert counts(in_chromium, write(corpus), [f'"{typed}"' for typed in expected]) == [
        f"{len(found)} of 7 documents" for found in expected.values()
    ]


def test_possessives_and_scripts_without_spaces(in_each_browser, write):
    expected = {"eu": 2, "酒店": 2, "喝绿茶": 1, "绿茶 不好": 1, "iphone手机": 1, "phone手机": 0}
    path = write(tw.Corpus(SCRIPTS))
    assert counts(in_each_browser, path, list(expected)) == [
        f"{found} of 7 documents" for found in expected.values()
    ]
    assert in_each_browser(path, "type('酒店'); return texts('mark')") == ["酒店"] * 2


def test_a_typical_row_is_quoted_and_a_typical_file_is_named(in_chromium, write):
    texts, shown = ["red tea", "hot soup"], "return texts('.typical a').sort()"
    assert in_chromium(write(tw.Corpus(texts), k=2), shown) == ["“hot soup”", "“red tea”"]
    assert in_chromium(write(tw.Corpus(texts, ["a.md", "b.md"]), k=2), shown) == ["a.md", "b.md"]


def test_ready_made_tokens(in_chromium, write):
    corpus = tw.Corpus([["new york", "c++"], ["york", "c"], []])
    path = write(corpus)
    check_documents(in_chromium, path, corpus, range(3))
    assert counts(in_chromium, path, ['"New York"', "c++", "york"]) == ["1 of 3 documents"] * 3


def test_keywords_are_those_of_the_library(in_chromium, write):
    corpus = tw.Corpus([*SCRIPTS, *list(tw.Corpus.read(REVIEWS).texts)[:12]])
    script = "return all('.head').map((row) => all('.chips a', row).map((a) => a.textContent))"
    assert in_chromium(write(corpus), script) == list(corpus.keywords(6).to_lists().values())


def test_a_sample_says_so_and_keeps_the_weights_of_the_whole(in_chromium, write, monkeypatch):
    monkeypatch.setattr(listing, "WHOLE_BYTES", 2000)
    monkeypatch.setattr(listing, "SAMPLE_BYTES", 1500)
    corpus = tw.Corpus(list(tw.Corpus.read(REVIEWS).texts), analyzer=tw.Analyzer(ngrams=(1, 2)))
    path = write(corpus, k=2)
    ids, typical, (count,), (notice,) = in_chromium(
        path,
        "const typical = all('.typical a').map((link) => link.hash.replace('#doc=', ''));"
        "return [texts('.name a'), typical, texts('#matches'), texts('#sampling')]",
    )
    assert count == f"{len(ids)} sampled documents"
    assert f"a sample of {len(ids)} of the 40 documents" in " ".join(notice.split())
    assert set(typical) < set(ids)
    check_documents(in_chromium, path, corpus, list(map(int, ids)))
