"""Makes a corpus of any size whose words follow Zipf's law over two million terms.

python -m benchmarks.scaling_corpus MEGABYTES OUTPUT.parquet|OUTPUT.jsonl

A tenth of its words are from beyond the commonest half million, which is harder on the
processor's caches than real text is.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

TERMS = 2_000_000
WORDS_IN_A_DOCUMENT = (20, 400)
DOCUMENTS_AT_ONCE = 10_000


def vocabulary(random):
    """Distinct words that grow longer as they grow rarer: a rank in base 26, after some noise."""
    ranks = np.arange(TERMS)
    digits = 1 + np.searchsorted(26 ** np.arange(1, 5), ranks, "right")
    letters = [random.integers(26, size=TERMS)]
    for place in range(5):
        letters += [ranks // 26**place % 26, random.integers(26, size=TERMS)]
    codes = (np.column_stack(letters) + ord("a")).astype(np.uint8)
    lengths = 2 * digits + random.integers(2, size=TERMS)
    codes[np.arange(codes.shape[1]) >= lengths[:, None]] = 0
    return pa.array(codes.view(f"S{codes.shape[1]}").ravel().tolist(), pa.string())


def tables(size):
    random = np.random.default_rng(0)
    words, first = vocabulary(random), 0
    while size > 0:
        offsets = np.cumsum([0, *random.integers(*WORDS_IN_A_DOCUMENT, DOCUMENTS_AT_ONCE)])
        ranks = np.exp(random.random(offsets[-1]) * np.log(TERMS + 1)).astype(np.int32) - 1
        texts = pc.binary_join(pa.ListArray.from_arrays(offsets, words.take(ranks)), " ")
        ids = pa.array(np.arange(first, first := first + len(texts))).cast(pa.string())
        size -= texts.nbytes
        yield pa.table({"id": ids, "text": texts})


def write(path, size):
    if path.suffix == ".parquet":
        with pq.ParquetWriter(path, pa.schema({"id": pa.string(), "text": pa.string()})) as writer:
            for table in tables(size):
                writer.write_table(table)
    else:
        with path.open("w") as file:
            for table in tables(size):
                file.writelines(json.dumps(row) + "\n" for row in table.to_pylist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    write(options.output, options.megabytes * 10**6)


if __name__ == "__main__":
    main()
