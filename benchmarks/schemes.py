"""The time that `Vectorizer.fit_transform` takes under each scheme, against the default's.

python -m benchmarks.schemes CORPUS
"""

import argparse

import termweight as tw
from benchmarks.harness import best_time, duration, print_header, print_row, read_texts
from termweight.weighting.presets import PRESETS

SCHEMES = [*PRESETS, "ltc", "Lnu", "apc"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    texts = read_texts(parser.parse_args().corpus)

    def seconds(**options):
        return best_time(lambda: tw.Vectorizer(**options).fit_transform(texts), 0.5, least=5)[0]

    default = seconds()
    print_header("Scheme", "Time", "Against the default")
    for scheme in SCHEMES:
        time = seconds(scheme=scheme)
        print_row(scheme, duration(time), f"{time / default:.2f}×")


if __name__ == "__main__":
    main()
