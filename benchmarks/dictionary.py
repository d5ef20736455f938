"""Makes a corpus of Debian's dict-gcide and dict-wn, with WordNet's example phrases as queries.

python -m benchmarks.dictionary /usr/share/dictd OUTPUT_FOLDER
"""

import argparse
import gzip
import json
import random
import re
import string
from collections.abc import Iterable
from pathlib import Path

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
QUERIES = 4000


def number(digits: str) -> int:
    """A dictd index writes its numbers in base 64."""
    return sum(DIGITS.index(digit) * 64**place for place, digit in enumerate(reversed(digits)))


def entries(folder: Path, name: str) -> list[str]:
    content = gzip.decompress((folder / f"{name}.dict.dz").read_bytes())
    lines = (folder / f"{name}.index").read_text(errors="replace").splitlines()
    spans = sorted({tuple(map(number, line.split("\t")[1:3])) for line in lines})
    texts = (content[start : start + size].decode(errors="replace") for start, size in spans)
    return [" ".join(text.split()) for text in texts]


def write(path: Path, texts: Iterable[str]) -> None:
    with gzip.open(path, "wt", compresslevel=1) as file:
        for position, text in enumerate(texts):
            print(json.dumps({"id": f"d{position}", "text": text}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictd", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    wordnet = entries(options.dictd, "wn")
    phrases = sorted({phrase for text in wordnet for phrase in re.findall(r'"([^"]+)"', text)})
    options.output.mkdir(parents=True, exist_ok=True)
    write(options.output / "docs.jsonl.gz", entries(options.dictd, "gcide") + wordnet)
    write(options.output / "queries.jsonl.gz", random.Random(0).sample(phrases, QUERIES))


if __name__ == "__main__":
    main()
