"""Random text that is hard on a tokenizer."""

PIECES = [
    *"aaabbbAB12_-  \t\n.,'’:",
    *["the ", " ab ", " ba ", "  ", "a" * 17, "interchangeability", "\0", "\x1c", "\x85", "\xa0"],
    *"éÉßİıIΣΣσςΑαЖж½™ﬁ㎒ǅ´\u0301\u0323\u0345\u00ad\u200b\u200d\u2028\ud800",
    *"猫茶がｶﾞ한\u1112\u1161\u11abकि\u093cন\u09c7\u09beก\u0e33\u0e48\u0e38كَأ\u0654٢שָ😀𝐀ﷺ",
]


def random_texts(rng, count, longest=60):
    return ["".join(rng.choices(PIECES, k=rng.randrange(longest))) for _ in range(count)]
