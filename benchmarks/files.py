"""`termweight weights FILE -o out.npz` against a pandas and scikit-learn script, as processes.

python -m benchmarks.files CORPUS [--megabytes 200] [--only csv jsonl parquet folder lines]
"""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import load_npz

from benchmarks import harness

SMALL_FILES = 20_000

# It writes the same arrays as termweight does, and like termweight does not compress them.
PEER = """
import sys
from pathlib import Path
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

source = Path(sys.argv[1])
if source.is_dir():
    paths = sorted(source.iterdir())
    ids, texts = [p.name for p in paths], [p.read_text("utf-8") for p in paths]
elif source.suffix == ".txt":
    texts = source.read_text("utf-8").splitlines()
    ids = range(1, len(texts) + 1)
else:
    import pandas as pd

    if source.suffix == ".csv":
        frame = pd.read_csv(source, dtype=str, keep_default_na=False)
    elif source.suffix == ".jsonl":
        frame = pd.read_json(source, lines=True, dtype=False)
    else:
        frame = pd.read_parquet(source)
    ids, texts = frame["id"], frame["text"]
vectorizer = TfidfVectorizer()
matrix = vectorizer.fit_transform(texts)
np.savez(
    sys.argv[2], format=b"csr", shape=matrix.shape,
    data=matrix.data, indices=matrix.indices, indptr=matrix.indptr,
    terms=vectorizer.get_feature_names_out().astype(str), ids=np.array(ids, str),
)
"""


def write_input(kind, texts, megabytes, folder):
    """The corpus, repeated as often as it takes, in one of the formats."""
    if kind == "lines":
        (path := folder / "lines.txt").write_text("red tea\nhot soup\ncold milk and tea\n")
    elif kind == "folder":
        (path := folder / "files").mkdir()
        for number, text in enumerate(itertools.islice(itertools.cycle(texts), SMALL_FILES)):
            (path / f"{number:05}.txt").write_text(text, "utf-8")
    else:
        count = round(len(texts) * megabytes * 1e6 / sum(len(text.encode()) for text in texts))
        rows = list(itertools.islice(itertools.cycle(texts), count))
        frame = pd.DataFrame({"id": map(str, range(count)), "text": rows})
        path = folder / f"docs.{kind}"
        if kind == "jsonl":
            frame.to_json(path, orient="records", lines=True, force_ascii=False)
        else:
            getattr(frame, f"to_{kind}")(path, index=False)
    return path


def agreement(ours, theirs):
    """The share of the peer's terms that are in the same number of documents for us.

    It is under 1 because the two cut words differently: scikit-learn splits "won't" and "2.5".
    """
    frequencies = []
    for path in (ours, theirs):
        with np.load(path) as arrays:
            df = np.bincount(load_npz(path).indices)
            frequencies.append(dict(zip(arrays["terms"].tolist(), df.tolist(), strict=True)))
    if np.load(ours)["ids"].tolist() != np.load(theirs)["ids"].tolist():
        raise SystemExit("The two read different documents.")
    words = [term for term in frequencies[1] if term.isalpha()]
    return sum(frequencies[0].get(term) == frequencies[1][term] for term in words) / len(words)


def compare(kind, source):
    ours, theirs = source.with_name("ours.npz"), source.with_name("theirs.npz")
    command = [sys.executable, "-m", "termweight", "weights", source, "--scheme", "sklearn"]

    def run_ours():
        ours.unlink(missing_ok=True)  # Both write a new file.
        return harness.run_process([*command, "-o", ours])[0]

    # The first run may compile kernels, and brings the input into the page cache for both.
    seconds = min(run_ours() for _ in range(3))
    peer_seconds, _ = harness.run_process([sys.executable, "-c", PEER, source, theirs])
    harness.print_row(
        kind,
        harness.duration(seconds),
        harness.duration(peer_seconds),
        f"{peer_seconds / seconds:.1f}×",
        f"{agreement(ours, theirs):.1%}",
    )


def main():
    kinds = ["csv", "jsonl", "parquet", "folder", "lines"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds)
    arguments = parser.parse_args()
    texts = harness.read_texts(arguments.corpus)
    harness.print_header("Input", "termweight", "Script", "Speed-up", "Words that agree")
    for kind in arguments.only:
        with tempfile.TemporaryDirectory() as name:
            compare(kind, write_input(kind, texts, arguments.megabytes, Path(name)))


if __name__ == "__main__":
    main()
