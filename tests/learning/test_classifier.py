import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

import termweight as tw
from termweight.learning.calibration import Calibration
from termweight.storage import arrayfile

TEXTS = ["green tea", "black tea", "tea with milk", "night train", "train station", "slow train"]
LABELS = ["drink"] * 3 + ["travel"] * 3
WORDS = tw.Analyzer(ngrams=1)


def noisy_examples(count=240, classes=3, seed=0):
    """Each class leans to some words of its own, but not enough to be always right."""
    random = np.random.default_rng(seed)
    codes = random.integers(classes, size=count)
    words = [[*random.integers(60, size=8), *(10 * c + random.integers(10, size=2))] for c in codes]
    return [" ".join(f"w{word}" for word in row) for row in words], [f"c{c}" for c in codes]


@pytest.mark.parametrize(("count", "classes"), [(6, 3), (20, 30)])
def test_a_few_examples_do_not_make_it_sure(count, classes):
    texts, labels = noisy_examples(400, classes)
    classifier = tw.Classifier().fit(texts[:count], labels[:count])
    sureness = np.mean(classifier.classify(texts[100:])["score"])
    assert sureness < classifier.score(texts[100:], labels[100:]) + 0.15


@pytest.fixture(scope="module")
def fitted():
    return tw.Classifier().fit(TEXTS, LABELS)


@pytest.mark.parametrize(("classes", "balanced"), [(2, False), (4, True), (19, False)])
def test_margins_are_those_of_scikit_learn(classes, balanced, monkeypatch):
    monkeypatch.setattr("termweight.learning.svm._TOLERANCE", 1e-5)
    monkeypatch.setattr("termweight.learning.training.calibrate", lambda *_: Calibration())
    texts, labels = noisy_examples(classes=classes)
    unseen = noisy_examples(seed=1)[0]
    features = TfidfVectorizer(sublinear_tf=True).fit(texts)
    seen, new = features.transform(texts), features.transform(unseen)
    importance = compute_sample_weight("balanced" if balanced else None, labels)
    svm = LinearSVC(tol=1e-8, dual=True).fit(seen, labels, importance)
    bayes = ComplementNB(alpha=0.1).fit(seen, labels, importance).predict_joint_log_proba(new)
    bayes -= bayes.mean(axis=1, keepdims=True)
    expected = svm.decision_function(new) + 0.15 * (bayes[:, 1] if classes == 2 else bayes)
    classifier = tw.Classifier(WORDS, balanced=balanced).fit(texts, labels)
    np.testing.assert_allclose(classifier.decision_function(unseen), expected, atol=1e-3)


def test_every_way_of_asking_agrees(monkeypatch):
    texts, labels = noisy_examples()
    classifier = tw.Classifier().fit(texts, labels)
    table, chances = classifier.classify(texts, why=True), classifier.predict_proba(texts)
    assert table.columns == ["id", "label", "score", "why"]
    assert table["label"] == classifier.predict(texts).tolist()
    assert table["label"] == classifier.classes_[chances.argmax(axis=1)].tolist()
    assert table["score"] == chances.max(axis=1).tolist()
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    monkeypatch.setattr("termweight.learning.trained._MARGINS_AT_ONCE", 20)
    assert classifier.classify(texts, why=True) == table


@pytest.mark.parametrize("options", [{}, {"analyzer": WORDS}, {"scheme": "textbook", "min_df": 9}])
def test_contributions_add_up_to_the_margin(options):
    texts, labels = noisy_examples()
    classifier = tw.Classifier(**options).fit([f"{text} ever" for text in texts], labels)
    text = f"{texts[0]} W1 w1 w123 ever unheard"
    for code, label in enumerate(classifier.classes_):
        total = sum(classifier.explain(text, label)["contribution"])
        total += classifier.fitted.linear.intercepts[code]
        assert total == pytest.approx(classifier.decision_function([text])[0, code], abs=1e-5)


def test_a_misspelt_word_is_known_by_its_pieces_and_shown_whole(fitted):
    (row,) = fitted.classify(["Statoin"], why=True)
    assert (row.label, row.why) == ("travel", "statoin")
    (row,) = fitted.explain("Statoin")
    assert (row.term, row.weight) == ("statoin", 0)
    assert row.contribution == row.pieces > 0
    words = set(" ".join(TEXTS).split())
    assert all(set(term.split(" ")) <= words for term in fitted.top_terms(50)["term"])


def test_long_texts_and_very_many_classes_are_learned_from_words_alone(monkeypatch):
    assert not tw.Classifier().fit([f"{text} " * 60 for text in TEXTS], LABELS).fitted.pieces
    monkeypatch.setattr("termweight.learning.classifier._AFFORDABLE", 50)
    found = tw.Classifier().fit(TEXTS, LABELS).top_terms()
    assert found == tw.Classifier(WORDS).fit(TEXTS, LABELS).top_terms()


@pytest.mark.parametrize("noise", [0, 1])
def test_a_score_is_the_chance_of_being_right(noise):
    texts, labels = noisy_examples(6000, classes=4)
    random = np.random.default_rng(0)
    labels = np.where(random.random(6000) < noise, random.permutation(labels), labels)
    found = tw.Classifier().fit(texts[:2000], labels[:2000]).classify(texts[2000:])
    scores, right = np.array(found["score"]), found["label"] == labels[2000:]
    assert abs(np.bincount((scores * 10).astype(int), scores - right)).sum() / 4000 < 0.05


def test_min_score_leaves_the_doubtful_unlabelled():
    texts, labels = noisy_examples()
    classifier, new = tw.Classifier().fit(texts, labels), noisy_examples(seed=1)[0]
    every, sure = classifier.classify(new), classifier.classify(new, min_score=0.9, why=True)
    assert sure["label"] == [row.label if row.score >= 0.9 else None for row in every]
    assert [why == "" for why in sure["why"]] == [label is None for label in sure["label"]]
    assert sure["score"] == every["score"]
    assert set(classifier.classify(new, min_score=1, why=True)["label"]) == {None}
    report = classifier.cross_validate(texts, labels, min_score=0.9)
    assert 0.1 < report.coverage < 0.9 < report.accuracy
    with pytest.raises(tw.TermweightError, match="from 0 to 1"):
        classifier.classify(new, min_score=80)


def test_training_reports_progress_and_stops_when_interrupted(monkeypatch):
    steps = []

    def advance(amount):
        steps.append(amount)
        if len(steps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("termweight.progress._display", lambda *_: nullcontext(advance))
    with pytest.raises(KeyboardInterrupt):
        tw.Classifier(WORDS, threads=1).fit(*noisy_examples(classes=100))
    assert len(steps) == 3


def test_terms_behind_classes_and_predictions(fitted):
    assert [(row.label, row.term) for row in fitted.top_terms(1)] == [
        ("drink", "tea"),
        ("travel", "train"),
    ]
    assert fitted.explain("tea on the night train station")[-1].term == "tea"
    assert fitted.classify(["a slow train", "qqq"], why=True)["why"] == [
        "train, slow, slow train",
        "",
    ]


def test_a_text_on_another_subject_scores_low_whatever_words_it_shares(tmp_path):
    texts, labels = noisy_examples()
    tw.Classifier(WORDS).fit(texts, labels).save(tmp_path / "saved")
    classifier = tw.Classifier.load(tmp_path / "saved")
    asked = ["w21 w22", "w21 w22 are both stairwells in the plans of the northern warehouse"]
    plain, foreign = classifier.classify(asked)
    assert (plain.label, foreign.label) == ("c2", "c2")
    assert plain.score > 0.8 > 0.4 > foreign.score
    chances = classifier.predict_proba(asked)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert chances[:, 2].tolist() == [plain.score, foreign.score]


def test_stray_letters_earn_no_label_but_a_misspelt_word_does():
    reviews = tw.Corpus.read(Path(__file__).parents[2] / "examples/reviews.csv")
    found = tw.Classifier().fit(reviews, "label").classify(["asdf qwerty", "resturant"], why=True)
    assert (found["label"], found["why"]) == ([None, "restaurant"], ["", "resturant"])


def test_with_several_labels_a_text_with_no_known_term_gets_none():
    classifier = tw.Classifier().fit(TEXTS, [[label] for label in LABELS])
    assert classifier.classify(["", "tea"])["label"] == [None, ["drink"]]
    assert classifier.predict_proba([""]).max() == 0


def test_a_text_with_no_known_term_gets_the_commonest_class_only_if_it_must_have_one():
    classifier, texts = tw.Classifier().fit(TEXTS[2:], LABELS[2:]), ["", None, "zzz"]
    for row in classifier.classify(texts):
        assert (row.label, row.score) == (None, pytest.approx(0.75))
    assert classifier.classify(texts, min_score=0)["label"] == ["travel"] * 3
    assert classifier.predict(texts).tolist() == ["travel"] * 3
    assert classifier.score(texts, ["travel"] * 3) == 1
    assert len(classifier.predict([])) == len(classifier.classify([], why=True)) == 0


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series, pa.array, iter])
@pytest.mark.parametrize("pair", [("a", "b"), (3, 10), (False, True), (0.5, 1.5)])
def test_labels_keep_their_type_even_through_a_file(container, pair, tmp_path):
    labels = [pair[0]] * 3 + [pair[1]] * 3
    tw.Classifier().fit(TEXTS, container(labels)).save(tmp_path / "saved")
    found = tw.Classifier.load(tmp_path / "saved").predict(["tea", "train"]).tolist()
    assert [(label, type(label)) for label in found] == [(label, type(label)) for label in pair]


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, "", "  "])
def test_documents_with_no_label_are_left_out(missing, fitted):
    with pytest.warns(UserWarning, match="Left out 1 of 7"):
        classifier = tw.Classifier().fit([*TEXTS, "secret tea"], [*LABELS, missing])
    assert classifier.top_terms() == fitted.top_terms()


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS, ["a"] * 6, "every label is 'a'"),
        ([], [], "no document has a label"),
        (TEXTS, LABELS[1:], "5 values for 6 texts"),
        (TEXTS, "label", "no column .label."),
        (TEXTS, [1, "1"] * 3, "all strings or all numbers"),
        (TEXTS, np.eye(2)[[0, 1] * 3], "matrix of 0 and 1"),
        (TEXTS, [{"a": 1}] * 6, "not dict"),
        (["", "!"], ["a", "b"], "no terms"),
    ],
)
def test_bad_examples(texts, labels, message):
    with pytest.raises(tw.TermweightError, match=message):
        tw.Classifier().fit(texts, labels)


def test_other_mistakes(fitted, monkeypatch):
    with pytest.raises(tw.TermweightError, match="not fitted"):
        tw.Classifier().predict(TEXTS)
    with pytest.raises(tw.TermweightError, match="C must be"):
        tw.Classifier(C=0).fit(TEXTS, LABELS)
    with pytest.raises(tw.TermweightError, match="Did you mean 'drink'"):
        fitted.explain("tea", "drinks")
    monkeypatch.setattr("termweight.limits.COEFFICIENTS", 10)
    with pytest.raises(tw.TermweightError, match="over the limit"):
        tw.Classifier().fit(TEXTS, LABELS)


def test_typed_labels_that_differ_in_case_or_spacing_are_one_class():
    typed = ["Spam", "spam ", " spam", "not spam", "not  spam", "not spam"]
    with pytest.warns(UserWarning, match="'Spam' is taken as 'spam'"):
        classifier = tw.Classifier().fit(tw.Corpus(TEXTS, columns={"kind": typed}), "kind")
    assert classifier.predict(TEXTS).tolist() == ["spam"] * 3 + ["not spam"] * 3


@pytest.mark.parametrize(
    ("texts", "asked", "sizes"),
    [
        (["我喜欢喝绿茶", "红茶很好喝", "火车到站了", "我坐火车去北京"], "一杯绿茶", (1, 2)),
        (["ฉันกินข้าว", "ข้าวอร่อยมาก", "รถไฟมาแล้ว", "นั่งรถไฟไป"], "ข้าวผัด", (1, 3)),
        (["green tea 茶", "black tea", "night train", "slow train"], "tea", False),
    ],
)
def test_terms_suit_the_script(texts, asked, sizes):
    classifier = tw.Classifier().fit(texts, [1, 1, 0, 0])
    assert classifier.fitted.model.analyzer.char_ngrams == sizes
    assert classifier.predict([asked]) == [1]
    chosen = tw.Classifier(tw.Analyzer(unspaced="words")).fit(texts, [1, 1, 0, 0])
    assert not chosen.fitted.model.analyzer.char_ngrams


def test_a_corpus_brings_its_labels_ids_and_analyzer():
    analyzer = tw.Analyzer(language="en", stem=True)
    corpus = tw.Corpus(TEXTS, list("abcdef"), analyzer, columns={"kind": LABELS})
    classifier = tw.Classifier().fit(corpus, "kind")
    assert classifier.classify(corpus)["id"] == list("abcdef")
    assert classifier.explain("trains")["term"] == ["train"]


def test_balanced_finds_more_of_a_small_class():
    texts, labels = noisy_examples(600, classes=6)
    small = [label == "c0" for label in labels]
    plain, balanced = (tw.Classifier(balanced=b).cross_validate(texts, small) for b in (0, 1))
    assert balanced.confusion[1, 1] > plain.confusion[1, 1]


def test_fits_on_many_threads_give_the_same_bytes(tmp_path, small_batches):
    texts, labels = noisy_examples(2000)

    def saved(threads):
        tw.Classifier(threads=threads).fit(texts, labels).save(tmp_path / str(threads))
        return (tmp_path / str(threads)).read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(saved, range(1, 5)))) == 1


def test_a_loaded_classifier_is_the_same_and_needs_no_scikit_learn(tmp_path):
    texts, labels = noisy_examples()
    classifier = tw.Classifier(min_df=2, C=0.5).fit([*texts, "zzsecretzz"], [*labels, "c0"])
    classifier.save(path := tmp_path / "saved")
    loaded = tw.Classifier.load(path)
    assert loaded.classify(texts) == classifier.classify(texts)
    assert (loaded.min_df, loaded.C) == (2, 0.5)
    assert b"zzsecretzz" not in path.read_bytes()
    script = "import sys, termweight as tw; tw.Classifier.load(sys.argv[1]).classify(['w1'])"
    subprocess.run(
        [sys.executable, "-c", f"{script}; assert 'sklearn' not in sys.modules", path], check=True
    )


@pytest.mark.parametrize(
    ("metadata", "arrays"),
    [
        ({"classes": ["one"]}, {}),
        ({"classes": None}, {}),
        ({"options": {}}, {}),
        ({"sharpness": 0}, {}),
        ({"familiar": -1}, {}),
        ({"pieces": None}, {}),
        ({}, {"pieces.idf": np.ones(1)}),
        ({}, {"coefficients": np.zeros((1, 2), np.float32)}),
        ({}, {"intercepts": np.array([np.nan, 0])}),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(fitted, tmp_path, monkeypatch, metadata, arrays):
    write = arrayfile.write
    monkeypatch.setattr(
        arrayfile, "write", lambda *a: write(*a[:3], a[3] | metadata, a[4] | arrays)
    )
    fitted.save(tmp_path / "saved")
    with pytest.raises(tw.TermweightError, match="damaged"):
        tw.Classifier.load(tmp_path / "saved")


def test_a_file_of_the_first_format_still_opens_and_saves_whole(tmp_path):
    classifier = tw.Classifier.load(Path(__file__).with_name("format-1.classifier"))
    found = classifier.classify(["iced tea", "the last train"], why=True)
    assert found["label"] == ["drink", "travel"]
    assert found["score"] == pytest.approx([0.9937, 0.9944], abs=1e-4)
    assert classifier.classify([""])["label"] == ["drink"]
    classifier.save(tmp_path / "again")
    again = tw.Classifier.load(tmp_path / "again")
    assert again.classify(["iced tea", "the last train"], why=True) == found


def test_a_file_of_the_second_format_still_opens():
    classifier = tw.Classifier.load(Path(__file__).with_name("format-2.classifier"))
    found = classifier.classify(["iced teas", "tea on the train"])
    assert found["label"] == ["drink", "travel;drink"]
    assert found["score"] == pytest.approx([0.9582, 0.6947], abs=1e-4)


def test_it_is_a_scikit_learn_estimator(fitted):
    texts, labels = noisy_examples(classes=2)
    search = GridSearchCV(tw.Classifier(), {"C": [0.5, 1], "analyzer__ngrams": [(1, 2)]}, cv=2)
    assert search.fit(texts, labels).best_score_ > 0.7
    assert cross_val_score(tw.Classifier(), texts, labels, cv=2, scoring="roc_auc").min() > 0.8
    assert clone(fitted).get_params() == fitted.get_params()
    assert pickle.loads(pickle.dumps(fitted)).classify(TEXTS) == fitted.classify(TEXTS)


def test_the_report_has_scikit_learns_figures():
    texts, labels = noisy_examples()
    report = tw.Classifier().cross_validate(texts, labels)
    actual, predicted = (np.repeat(n.ravel(), report.confusion.ravel()) for n in np.indices((3, 3)))
    assert 0.7 < report.accuracy == metrics.accuracy_score(actual, predicted) < 1
    expected = metrics.precision_recall_fscore_support(actual, predicted)
    table = report.to_table()
    np.testing.assert_allclose([table[name] for name in table.columns[1:5]], expected)
    assert table["support"] == [labels.count(label) for label in table["label"]]
    assert table["predicted c1"] == report.confusion[:, 1].tolist()


def test_held_out_documents_teach_nothing(monkeypatch):
    seen = []
    fit_transform = tw.Vectorizer.fit_transform
    spy = lambda self, texts: seen.append(len(texts)) or fit_transform(self, texts)  # noqa: E731
    monkeypatch.setattr(tw.Vectorizer, "fit_transform", spy)
    report = tw.Classifier(WORDS).cross_validate([f"only{n}" for n in range(100)], ["a", "b"] * 50)
    assert seen == [80] * 5
    assert report.accuracy == 0.5


def test_a_class_with_one_example_is_learned_but_not_tested():
    texts, labels = [*TEXTS, "red apple"], [*LABELS, "fruit"]
    assert tw.Classifier().fit(texts, labels).predict(["red apple"]) == ["fruit"]
    with pytest.warns(UserWarning, match="cannot be tested: 'fruit'"):
        report = tw.Classifier().cross_validate(texts, labels, folds=50)
    assert (report.folds, report.accuracy) == (6, 1)
    assert report.to_table()["recall"] == [1, None, 1]
    with pytest.raises(tw.TermweightError, match="only example of their class"):
        tw.Classifier().cross_validate(TEXTS, TEXTS)
