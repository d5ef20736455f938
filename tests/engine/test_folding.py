import random

import numpy as np
import pytest

from termweight.engine.code_units import code_units
from termweight.engine.folding import Folding
from termweight.engine.spans import Spans, decode
from termweight.parallel import parallel_map

ALPHABETS = ["абвгдЕЖЗ ,a", "αβγΣΟς .", "abcdéÉ ", "אבג ", "猫茶が。", "किनमस् ", "жЗ ж😀", "𞤀𞤢 "]
RARE = "\0İ\u0301—ẞ😀\u0800\u07ff\x7f\x80Ⱥ\ud800"


def running_texts(rng):
    """Long stretches of one script, with now and then a character that needs another way."""
    for alphabet in ALPHABETS:
        for size in [*range(70), 127, 128, 511, 512, 513, 530, 1100, 3000]:
            for share in (0, 0.01, 0.2):
                yield "".join(
                    rng.choice(RARE if rng.random() < share else alphabet) for _ in range(size)
                )


def folded_texts(folding, batch):
    text, ends, _ = folding.apply(batch)
    return [decode(text[start + 1 : end]) for start, end in zip([-1, *ends], ends, strict=False)]


@pytest.mark.parametrize("form", [code_units, Spans.of])
def test_running_text_is_folded_as_python_does(form):
    texts = list(running_texts(random.Random(0)))
    assert folded_texts(Folding(str.lower, final_sigma=True), form(texts)) == [
        t.lower() for t in texts
    ]
    dropping = Folding(lambda character: {"б": "", "в": "б\0", "é": "e"}.get(character, character))
    expected = [text.replace("б", "").replace("в", "б\0").replace("é", "e") for text in texts]
    assert folded_texts(dropping, form(texts)) == expected


def test_a_stray_byte_anywhere_in_running_text_is_a_space():
    text, folding = "жук猫" * 70, Folding(str.lower)
    for stray in (b"\x80", b"\xd0", b"\xff"):
        for at in range(len(text)):
            data = text[:at].encode() + stray + text[at:].encode()
            spans = Spans.between(
                np.frombuffer(data + bytes(72), np.uint8), np.array([0, len(data)])
            )
            assert folded_texts(folding, spans) == [f"{text[:at]} {text[at:]}"]


def test_threads_may_all_meet_new_characters_at_once():
    firsts = range(0x4E00, 0x9E00, 0x500)
    texts = ["".join(chr(code) * 200 for code in range(first, first + 0x500)) for first in firsts]
    batches = [Spans.of([text]) for text in texts]
    for _ in range(4):
        folded = parallel_map(Folding(str.lower).apply, batches, 8)
        assert [decode(text[: ends[0]]) for text, ends, _ in folded] == texts
