"""The engine against plain Python."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from samples import random_texts

import termweight as tw
from termweight.engine import counting
from termweight.engine.counts import SparseRows
from termweight.engine.interner import Interner
from termweight.engine.spans import Spans
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings, merge_sorted
from termweight.kernels.counting.rows import PackedCounts, count_terms, write_rows

WORDS = tw.Analyzer().settle("features").recipe


def random_strings(rng, count):
    stems = ["", "\0", "prefix-", "a-long-shared-prefix-of-many-bytes", "жж", "\U0001f600"]
    tails = ("".join(rng.choices("ab\0é", k=rng.randrange(12))) for _ in range(count))
    return [rng.choice(stems) + tail + rng.choice(stems) for tail in tails]


def as_dicts(counts):
    terms, values = counts.terms.take(counts.indices).tolist(), counts.values.tolist()
    return [dict(zip(terms[a:b], values[a:b], strict=True)) for a, b in pairwise(counts.indptr)]


@pytest.mark.parametrize("count", [0, 1, 2, 17, 30_000])
def test_interning_numbers_strings_by_first_arrival(count):
    strings = random_strings(random.Random(count), count)
    expected = {}
    numbers = [expected.setdefault(string, len(expected)) for string in strings]
    interner = Interner(2)
    assert interner.add(*Spans.of(strings)).tolist() == numbers
    wanted = [*strings[:50], "absent", "absent, and too long to be kept inline"]
    assert interner.find(*Spans.of(wanted)).tolist() == [*numbers[:50], -1, -1]


def test_words_of_two_byte_letters_differ_wherever_they_differ():
    letters = [chr(page + low) for page in (0, 0x100, 0x400, 0x700) for low in (0x88, 0x8F, 0xC8)]
    strings = [
        letter * before + other + letter * (size - before)
        for letter in letters
        for other in [*letters, "", "a", "ab", "\u0808", "\u0408"]
        for size in range(6, 18)
        for before in (0, 7, size - 1, size)
    ]
    expected = {}
    numbers = [expected.setdefault(string, len(expected)) for string in strings]
    assert Interner().add(*Spans.of(strings)).tolist() == numbers


def test_no_bytes_pass_for_the_padding_of_a_key():
    strings = [
        bytes([byte]) * size for byte in (0, *range(0x80, 0x91), 0xFF) for size in range(1, 19)
    ]
    data = np.frombuffer(b"".join(strings) + bytes(16), np.uint8)
    spans = Spans.between(data, np.cumsum([0, 0, *map(len, strings)]))
    assert Interner().add(*spans).tolist() == list(range(len(strings) + 1))


@pytest.mark.parametrize("count", [0, 1, 2, 17, 20_000])
def test_sorting_and_merging_follow_code_points(count):
    rng = random.Random(count)
    parts = [list(dict.fromkeys(random_strings(rng, count))) for _ in range(5)]
    packed = [Strings.of(part).sorted()[0] for part in parts]
    assert [part.tolist() for part in packed] == [sorted(part) for part in parts]
    union, places = merge_sorted(packed)
    assert union.tolist() == sorted(set().union(*parts))
    assert [union.take(place) for place in places] == packed


def test_long_text_is_encoded_as_python_does():
    texts = [
        "".join(map(chr, range(1, 0x110000, 7))),
        "plain " * 99,
        "",
        "\x7f\x80\u07ff\u0800\uffff",
    ]
    data, bounds = Spans.of(texts)
    found = [data[start:end].tobytes() for start, end in bounds.reshape(-1, 2)]
    assert found == [text.encode("utf-8", "surrogatepass") for text in texts]


@pytest.mark.parametrize("options", [{}, {"ngrams": (1, 3)}, {"char_ngrams": (2, 4)}])
def test_results_do_not_depend_on_threads_or_batches(options, monkeypatch):
    texts = random_texts(random.Random(1), 300, longest=400)
    results = []
    for threads, batch_bytes in [(1, 1 << 20), (2, 50), (5, 3000)]:
        monkeypatch.setattr("termweight.engine.texts.BATCH_BYTES", batch_bytes)
        vectorizer = tw.Vectorizer(tw.Analyzer(**options), threads=threads)
        for matrix in (vectorizer.fit_transform(texts), vectorizer.transform(texts)):
            arrays = matrix.indptr, matrix.indices, matrix.data, vectorizer.idf_
            results.append(([array.tobytes() for array in arrays], vectorizer.vocabulary_))
    assert all(result == results[0] for result in results)


def test_counts_are_those_of_the_terms_in_order(small_batches):
    texts = random_texts(random.Random(2), 100, longest=900)
    counts = counting.count(texts, WORDS)
    assert as_dicts(counts) == list(map(Counter, counting.sequences(texts, WORDS).tolist()))
    assert all(np.all(np.diff(counts.indices[a:b]) > 0) for a, b in pairwise(counts.indptr))
    assert counts.statistics.df.tolist() == np.bincount(counts.indices).tolist()


def test_counts_too_large_to_pack():
    many = " ".join(f"w{number}" for number in range(70_000))  # Leaves 15 bits for a count.
    repeats = {"a": 32_766, "b": 32_767, "c": 32_768, "d": 100_000}
    text = many + "".join(f" {word}" * times for word, times in repeats.items())
    fixed = counting.Counter(WORDS, Strings.of(list(repeats)))
    assert as_dicts(fixed.count([text, "a"], threads=1)) == [repeats, {"a": 1}]
    assert as_dicts(counting.count([text], WORDS))[0] == Counter(text.split())


def test_tallies_are_carried_before_they_overflow(small_batches, monkeypatch):
    texts = random_texts(random.Random(3), 600)
    expected = counting.gather(texts, WORDS)
    monkeypatch.setattr("termweight.engine.tallies._MOST_IN_SUMS", 50)
    carried = counting.gather(texts, WORDS)
    assert carried.terms == expected.terms
    assert (carried.df.tolist(), carried.totals.tolist()) == (
        expected.df.tolist(),
        expected.totals.tolist(),
    )


def test_statistics_merge_in_any_grouping():
    texts = random_texts(random.Random(3), 90)
    a, b, c = (counting.gather(texts[start : start + 30], WORDS) for start in (0, 30, 60))
    whole = counting.gather(texts, WORDS)
    for merged in (Statistics.merge([Statistics.merge([a, b]), c]), Statistics.merge([c, a, b])):
        assert (merged.terms, merged.documents) == (whole.terms, 90)
        assert (merged.df.tolist(), merged.totals.tolist()) == (
            whole.df.tolist(),
            whole.totals.tolist(),
        )


def test_bytes_that_are_not_utf8_separate_words():
    rng = random.Random(4)
    pieces = [b"a", b"b", "é".encode(), "猫".encode(), "𐐨".encode(), b" "]
    pieces += [
        b"\x80",
        b"\xc3",
        b"\xe7\x8c",
        b"\xf0\x90",
        b"\xff",
        b"\xc0\xaf",
        b"\xf4\x90\x80\x80",
    ]
    documents = [b"".join(rng.choices(pieces, k=rng.randrange(80))) for _ in range(500)]
    raw = pa.array(documents, pa.large_binary())
    texts = pa.Array.from_buffers(pa.large_string(), len(raw), raw.buffers())
    expected = counting.sequences([d.decode(errors="replace") for d in documents], WORDS)
    assert counting.sequences(texts, WORDS).tolist() == expected.tolist()


def test_a_huge_token_and_zero_bytes():
    counts = counting.count(["é" * 500_000, "\0a\0\0b\0", "\0"], WORDS)
    assert as_dicts(counts) == [{"é" * 127: 1}, {"a": 1, "b": 1}, {}]


def test_indices_widen_only_when_they_must():
    rows = SparseRows(np.array([0, 1]), np.array([5], np.int32), np.ones(1))
    for columns, expected in ((2**31 - 1, np.int32), (2**31, np.int64)):
        matrix = rows.to_csr(columns)
        matrix.check_format()
        assert matrix.indices.dtype == matrix.indptr.dtype == expected


@pytest.mark.parametrize("column_count", [3000, 2**31 - 1])
def test_rows_of_every_length_are_sorted_with_their_counts(column_count):
    rng = np.random.default_rng(0)
    columns = np.append(rng.choice(column_count, 2500, replace=False), [-1] * 50).astype(np.int32)
    rows = [rng.permutation(len(columns))[:size] for size in [*range(200), 1025, 2550]]
    documents = [row.repeat(rng.choice([1, 1, 2, 9], len(row))) for row in rows]
    offsets = np.cumsum([0, *map(len, documents)])
    numbers, running = np.concatenate(documents).astype(np.uint32), np.zeros(2550, np.uint32)
    packed = PackedCounts(*count_terms(numbers, offsets, running, np.empty(0, np.int64), 3), 3)
    indices = np.empty(len(packed.entries), np.int32)
    indptr, counts = write_rows(packed, columns, column_count, indices)
    for document, (start, end) in zip(documents, pairwise(indptr), strict=True):
        expected = Counter(column for column in columns[document].tolist() if column >= 0)
        assert list(zip(indices[start:end], counts[start:end], strict=True)) == sorted(
            expected.items()
        )
