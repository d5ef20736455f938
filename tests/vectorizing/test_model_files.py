import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from samples import random_texts
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from termweight import Analyzer, TermweightError, Vectorizer
from termweight.storage import arrayfile

TEXTS = ["The US grows green teas", "Green tea and hot soup", "我喜欢绿茶"]
ARRAYS = {"term_bytes": "u1", "term_offsets": "i8", "df": "i8", "totals": "i8", "idf": "f8"}


def stemming():
    analyzer = Analyzer(language="en", stop_words=True, stem=True, keep_case=["US"], ngrams=(1, 2))
    return Vectorizer(analyzer, "bm25").fit(TEXTS)


def reloaded(vectorizer, tmp_path):
    vectorizer.save(tmp_path / "saved.model")
    return Vectorizer.load(tmp_path / "saved.model")


def test_a_model_comes_back_whole(tmp_path):
    fitted = stemming()
    loaded = reloaded(fitted, tmp_path)
    assert (loaded.analyzer_, loaded.vocabulary_) == (fitted.analyzer_, fitted.vocabulary_)
    assert (loaded.transform(TEXTS) != fitted.transform(TEXTS)).nnz == 0


def test_format_1_opens():
    loaded = Vectorizer.load(Path(__file__).with_name("format-1.model"))
    row = loaded.transform(["the US teas"])
    assert loaded.get_feature_names_out()[row.indices].tolist() == ["US", "tea"]
    # BM25 of a text with two known terms. The three training texts have 23 terms in all.
    expected = np.log(1 + np.array([2.5 / 1.5, 1.5 / 2.5])) / (1 + 1.5 * (0.25 + 0.75 * 6 / 23))
    np.testing.assert_allclose(row.data, expected)


def test_pruned_terms_are_not_saved(tmp_path):
    Vectorizer(min_df=2).fit(["tea zzsecretzz", "tea"]).save(tmp_path / "model")
    assert b"zz" not in (tmp_path / "model").read_bytes()


def test_two_processes_write_the_same_bytes(tmp_path):
    program = (
        "import sys, termweight as tw\n"
        "analyzer = tw.Analyzer(stop_words={'a', 'b', 'c'}, keep_case={'US', 'UK'})\n"
        "texts = [f'w{n} w{n % 97} US a' for n in range(90_000)]\n"
        "tw.Vectorizer(analyzer).fit(texts).save(sys.argv[1])"
    )
    for run in "12":
        settings = os.environ | {"PYTHONHASHSEED": run, "TERMWEIGHT_THREADS": run}
        subprocess.run([sys.executable, "-c", program, tmp_path / run], env=settings, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_a_tokenizer_cannot_be_saved(tmp_path):
    with pytest.raises(TermweightError, match="hold no code"):
        Vectorizer(Analyzer(tokenizer=str.split)).fit(TEXTS).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_any_cut_or_changed_byte_is_refused(tmp_path):
    path, rng = tmp_path / "model", random.Random(0)
    stemming().save(path)
    whole = path.read_bytes()
    for at in rng.sample(range(len(whole)), 150):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x20]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(TermweightError):
                Vectorizer.load(path)


def spoil_settings(rng, settings):
    key = rng.choice(sorted(settings))
    if isinstance(settings[key], dict) and settings[key] and rng.random() < 0.9:
        spoil_settings(rng, settings[key])
    elif rng.random() < 0.2:
        del settings[key]
    else:
        settings[key] = rng.choice(
            [None, -1, 2**70, 0.5, "(", "a/b", [], [0, 9**9], [[]], {}, True]
        )


def spoil_array(rng, arrays):
    name = rng.choice(sorted(arrays))
    if rng.random() < 0.2:
        arrays[name] = arrays[name][: rng.randrange(len(arrays[name]))]
    else:
        values = {"term_bytes": [0, 97, 0x80, 0xED, 0xFF], "idf": [np.nan, np.inf, 1e300, -1]}
        arrays[name][rng.randrange(len(arrays[name]))] = rng.choice(
            values.get(name, [-1, 3, 2**62])
        )


@pytest.mark.parametrize(
    "make", [stemming, lambda: Vectorizer.from_sklearn(TfidfVectorizer().fit(TEXTS))]
)
def test_a_forged_file_with_right_checksums_gives_only_clean_errors(make, tmp_path):
    path, rng, refused = tmp_path / "model", random.Random(1), 0
    make().save(path)
    original = arrayfile.ArrayFile(path, "model", 1)
    for _ in range(400):
        settings = json.loads(json.dumps(original.metadata))
        arrays = {name: original.array(name, dtype).copy() for name, dtype in ARRAYS.items()}
        spoil_array(rng, arrays) if rng.random() < 0.4 else spoil_settings(rng, settings)
        arrayfile.write(path, "model", 1, settings, arrays)
        try:
            loaded = Vectorizer.load(path)
            assert np.isfinite(loaded.transform(TEXTS).data).all()
            assert len(loaded.get_feature_names_out()) == len(loaded.idf_)
            loaded.partial_fit(TEXTS).transform(TEXTS)
        except TermweightError:
            refused += 1
    assert refused > 200


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    arrayfile.write(tmp_path / "model", "model", 2, {}, {})
    with pytest.raises(TermweightError, match="Upgrade termweight"):
        Vectorizer.load(tmp_path / "model")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "reference",
    [
        TfidfVectorizer(),
        TfidfVectorizer(stop_words="english", ngram_range=(1, 2), sublinear_tf=True, min_df=2),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), strip_accents="unicode", norm="l1"),
        TfidfVectorizer(token_pattern=r"\S+", lowercase=False, use_idf=False, binary=True),
        TfidfVectorizer(vocabulary=["the", "ab"], smooth_idf=False),
        CountVectorizer(analyzer="char"),
    ],
)
def test_a_model_taken_over_from_scikit_learn(reference, tmp_path):
    texts = random_texts(random.Random(2), 60)
    taken = reloaded(Vectorizer.from_sklearn(reference.fit(texts[:40])), tmp_path)
    found, expected = (vectorizer.transform(texts).toarray() for vectorizer in (taken, reference))
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_what_cannot_be_taken_over():
    with pytest.raises(TermweightError, match="needs a fitted"):
        Vectorizer.from_sklearn(TfidfVectorizer())
    with pytest.raises(TermweightError, match="its preprocessor is a function"):
        Vectorizer.from_sklearn(TfidfVectorizer(preprocessor=str.upper).fit(TEXTS))


@pytest.mark.parametrize(
    "options", [{"ngram_range": (1, 40)}, {"ngram_range": (0, 1)}, {"vocabulary": [1, 2]}], ids=str
)
def test_what_could_not_be_loaded_is_not_taken_over(options):
    fitted = CountVectorizer(lowercase=False, **options).fit(TEXTS)
    with pytest.raises(TermweightError, match=r"ngrams|strings"):
        Vectorizer.from_sklearn(fitted)


@pytest.mark.parametrize("options", [{"dtype": bool}, {"token_pattern": ""}], ids=str)
def test_odd_options_keep_their_values(options):
    fitted, texts = CountVectorizer(**options).fit(TEXTS), ["tea tea soup"]
    ours = Vectorizer.from_sklearn(fitted).transform(texts)
    assert ours.toarray().tolist() == fitted.transform(texts).toarray().tolist()
