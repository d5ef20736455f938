import base64
import bz2
import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import zipfile
import zlib
from functools import reduce

import docx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pypdf
import pypdfium2
import pytest
from PIL import Image
from reading.made import pdf, zipped

from termweight import TermweightError, limits
from termweight.reading import read

REPEATED_CELLS = """<table:table-row table:number-rows-repeated="1000000">
<table:table-cell office:value-type="float" table:number-columns-repeated="90"/>"""
CAPPED = """
import resource, sys, warnings
from termweight import TermweightError
from termweight.reading import read

resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
warnings.simplefilter("ignore")
for path in sys.argv[1:]:
    try:
        print(read(path, threads=1).summary)
    except TermweightError as error:
        print(error)
"""


def test_input_past_a_limit_is_refused_within_a_cap(write, tmp_path):
    bomb = gzip.compress(b"a" * (16 << 20)) * 1000
    with write("huge.md", "tea\n" * 100_000).open("r+b") as file:
        file.truncate(20 << 30)
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.EXPANSION_FREE_BYTES + 1))
    paths = [
        write("bomb.txt.gz", bomb),
        write("bomb.jsonl.gz", bomb),
        tmp_path / "bomb.docx",
        tmp_path / "huge.md",
        write("deep.json", "[" * 200_000),
        write("deep.jsonl", '{"text": "a"}\n' * 30_000 + '{"a":' * 200_000),
        write("deep.html", "<div>" * 200_000),
        write("inline.html", "<span>a</i><SPAN>" * 150_000),
        write("deep.xml", "<a>" * 200_000),
        write("wide.html", "<p>" * 2_100_000),
        write("bomb.txt.bz2", bz2.compress(b"a\n" * (1 << 19)) * 5000),
        write("bomb.mbox.xz", lzma.compress(b"From a\nA: b\n\n" * 300_000, preset=0) * 5000),
        write("bomb.rtf.gz", gzip.compress(b"a\\par " * (1 << 18)) * 50),
        write("bomb.pdf", pdf([["a"]], lambda page: zlib.compress(page * 400_000))),
        write("bomb.zip", (tmp_path / "bomb.docx").read_bytes()),
        write("inner.zip", zipped({"a.txt.gz": bomb[: len(bomb) // 100]})),
        write("deep.zip", reduce(lambda inner, _: zipped({"a.zip": inner}), range(9), b"")),
        write("stray.xlsx", zipped({"xl/worksheets/a.xml": '<c r="CC1048576"><v>1</v></c>'})),
        write("repeated.ods", zipped({"content.xml": REPEATED_CELLS})),
    ]
    result = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert result.stderr == ""
    for path, line in zip(paths, result.stdout.splitlines(), strict=True):
        assert line.startswith(str(path))
        assert "the limit" in line


def lzw(data):
    """The one strip of a TIFF picture is packed as a PDF's stream is."""
    picture = Image.frombytes("L", (len(data), 1), data)
    picture.save(file := io.BytesIO(), "TIFF", compression="tiff_lzw")
    return file.getvalue()[Image.open(file).tag_v2[273][0] :]


PACKINGS = {
    "/ASCII85Decode/FlateDecode": lambda data: base64.a85encode(zlib.compress(data)) + b"~>",
    "/AHx/Fl": lambda data: zlib.compress(data).hex("\n").encode() + b">",
    "/LZWDecode/FlateDecode": lambda data: lzw(zlib.compress(data, 1)),
    "/LZWDecode": lzw,
    "/Fl/RL": lambda data: zlib.compress(b"".join(b"\0%c" % byte for byte in data)),
    "/FlateDecode": zlib.compress,
}


@pytest.mark.parametrize("filters", PACKINGS)
def test_a_pdf_is_measured_however_it_is_packed(filters, write, monkeypatch):
    data = pdf([["tea"]], lambda page: PACKINGS[filters](page + b" " * 300_000), filters)
    if filters == "/FlateDecode":
        writer = pypdf.PdfWriter(clone_from=io.BytesIO(data + b"\nstartxref\n0\n%%EOF"))
        writer.encrypt("", "owner")
        writer.write(file := io.BytesIO())
        data = file.getvalue()
    assert read(write("a.pdf", data)).texts.to_pylist() == ["tea"]
    monkeypatch.setattr(limits, "PDF_FREE_BYTES", 300_000)
    with pytest.raises(TermweightError, match="the limit"):
        read(write("a.pdf", data))


def test_encrypted_object_streams_are_measured_before_the_pdf_is_opened(write, monkeypatch):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf([["tea"]]) + b"\nstartxref\n0\n%%EOF"))
    packed, name = pypdf.generic.StreamObject(), pypdf.generic.NameObject
    packed[name("/Type")] = name("/ObjStm")
    packed.set_data(b" " * 400_000)
    writer._add_object(packed.flate_encode())
    writer.encrypt("", "owner")
    writer.write(path := write("a.pdf", b""))
    assert read(path).texts.to_pylist() == ["tea"]
    opened, open_pdf = [], pypdfium2.PdfDocument
    monkeypatch.setattr(
        pypdfium2, "PdfDocument", lambda data: opened.append(data) or open_pdf(data)
    )
    monkeypatch.setattr(limits, "PDF_FREE_BYTES", 300_000)
    with pytest.raises(TermweightError, match="the limit"):
        read(path)
    assert path.read_bytes() not in opened


def test_a_line_or_row_past_the_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    with pytest.raises(TermweightError, match="line 2: the line is over the limit"):
        read(write("a.jsonl", '"a"\n"' + "x" * 2000))


def test_parquet_that_expands_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1 << 20)
    texts = pa.DictionaryArray.from_arrays(np.zeros(10**6, np.int32), ["tea " * 5000])
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(TermweightError, match="unpacks to over 10,000 times"):
        read(tmp_path / "a.parquet")


def test_objects_keyed_by_words_make_no_columns(write):
    rows = ({"text": "tea", "year": 1, "counts": {f"w{n}": 1}} for n in range(5000))
    documents = read(write("a.jsonl", "\n".join(map(json.dumps, rows)) + "\n"))
    assert (len(documents), list(documents.columns)) == (5000, ["text", "year"])


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "json", "jsonl", "parquet", "xlsx", "docx"])
def test_damaged_files_give_only_clean_errors(suffix, tmp_path):
    path = tmp_path / f"a.{suffix}"
    frame = pd.DataFrame({"id": [1, 2], "text": ['red, "hot"\ntea', "чай"], "tags": [["a"], []]})
    match suffix.partition(".")[0]:
        case "docx":
            docx.Document().save(path)
        case "json" | "jsonl":
            frame.to_json(path, orient="records", lines=suffix == "jsonl", force_ascii=False)
        case name:
            getattr(frame, "to_" + name.replace("xlsx", "excel"))(path)
    clean, rng, refused = path.read_bytes(), random.Random(suffix), 0
    for _ in range(100):
        data = bytearray(clean)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data))
            data[start : start + 1] = rng.choice([rng.randbytes(1), b'"', b"\n", b",", b""])
        path.write_bytes(data)
        try:
            documents = read(path)
            assert all(len(column) == len(documents) for column in documents.columns.values())
        except TermweightError:
            refused += 1
    assert refused
