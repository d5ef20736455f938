"""What the benchmarks share: reading corpora, timing, measuring memory and printing tables."""

import ctypes
import gc
import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

# A process inherits the peak memory of the one that starts it, so a small one has to.
_LAUNCHER = """
import resource, subprocess, sys, time
before = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - before, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def read_records(path):
    """The objects of a JSON Lines file, gzipped or not, or of a folder's docs.jsonl.gz."""
    path = Path(path)
    path = path / "docs.jsonl.gz" if path.is_dir() else path
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_texts(path):
    """The texts of any corpus that termweight reads, or of a folder's docs.jsonl.gz."""
    import termweight as tw

    packed = Path(path) / "docs.jsonl.gz"
    return tw.Corpus.read(packed if packed.exists() else path).texts.tolist()


def best_time(work, budget=1.0, least=1):
    """The seconds of the fastest run of `work`, and its result. It repeats for `budget` seconds."""
    times, started = [], time.perf_counter()
    gc.collect()
    while len(times) < least or time.perf_counter() - started < budget:
        result = None  # Freeing the last result is no part of the next run.
        before = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - before)
    return min(times), result


def run_process(command):
    """The seconds and peak resident bytes of a whole process. Its output is dropped."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    run = subprocess.run(launch, capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(run.stderr)
    seconds, kilobytes = run.stdout.split()
    return float(seconds), int(kilobytes) * 1024


def peak_memory(work):
    """How far `work` raises this process's resident memory, in bytes. It needs Linux and glibc."""
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # Or `work` would reuse freed memory unseen.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _status("VmRSS")
    work()
    return _status("VmHWM") - before


def _status(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(next(line for line in lines if line.startswith(field)).split()[1])


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}" if seconds < 1000 else f"{seconds:.0f} s"
    return f"{seconds * 1e6:.0f} µs"


def print_header(*names):
    """Starts a Markdown table."""
    print_row(*names)
    print("|" + "---|" * len(names))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
