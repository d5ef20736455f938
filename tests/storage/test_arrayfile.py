import json
import struct

import numpy as np
import pytest
import xxhash

from termweight.errors import TermweightError
from termweight.storage import arrayfile
from termweight.storage.arrayfile import ArrayFile

ARRAYS = {
    "bytes": np.arange(70, dtype=np.uint8),
    "empty": np.zeros((0, 3), np.int32),
    "grid": np.arange(6.0).reshape(2, 3).T,
}


@pytest.fixture
def path(tmp_path):
    arrayfile.write(tmp_path / "saved", "model", 1, {"name": "é\ud800"}, ARRAYS)
    return tmp_path / "saved"


@pytest.mark.parametrize("mapped", [False, True])
def test_round_trip(path, mapped):
    file = ArrayFile(path, "model", 2, mapped=mapped)
    assert (file.version, file.metadata) == (1, {"name": "é\ud800"})
    for name, array in ARRAYS.items():
        loaded = file.array(name, array.dtype, array.ndim)
        np.testing.assert_array_equal(loaded, array, strict=True)
        assert loaded.flags.aligned
        assert not loaded.flags.writeable


def test_bytes_do_not_depend_on_the_order_of_arguments(path, tmp_path):
    backwards = dict(reversed(ARRAYS.items()))
    arrayfile.write(tmp_path / "again", "model", 1, {"name": "é\ud800"}, backwards)
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


def test_every_truncation_extension_and_altered_byte_is_refused(path):
    whole = path.read_bytes()
    cut = [whole[:size] for size in range(len(whole))]
    altered = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(len(whole))]
    for content in [*cut, *altered, whole + b"\0"]:
        path.write_bytes(content)
        with pytest.raises(TermweightError, match="damaged"):
            ArrayFile(path, "model", 1)


def test_a_mapped_array_is_checked_before_it_is_given_out(path):
    path.write_bytes(path.read_bytes()[:-20] + b"\1" * 20)
    with pytest.raises(TermweightError, match="'grid' does not match"):
        ArrayFile(path, "model", 1, mapped=True).array("grid", np.float64, 2)


def test_wrong_kind_version_array_and_path(path):
    with pytest.raises(TermweightError, match="'model', not 'classifier'"):
        ArrayFile(path, "classifier", 1)
    with pytest.raises(TermweightError, match="wrong type"):
        ArrayFile(path, "model", 1).array("bytes", np.int64)
    with pytest.raises(TermweightError, match="Cannot read"):
        ArrayFile(path.with_name("absent"), "model", 1)
    arrayfile.write(path, "model", 2, {}, {})
    with pytest.raises(TermweightError, match="Upgrade"):
        ArrayFile(path, "model", 1)


@pytest.mark.parametrize(
    "change", [{"dtype": "|O"}, {"shape": [-1]}, {"shape": [0, 2**70]}, {"shape": "x"}]
)
def test_a_malformed_header_with_a_right_checksum_is_refused(path, change):
    entry = {"name": "a", "dtype": "<i8", "shape": [0], "checksum": ""} | change
    fields = {"kind": "model", "version": 1, "metadata": {}, "arrays": [entry]}
    header = json.dumps(fields).encode().ljust(256 - 24)
    sizes = struct.pack("<QQ", len(header), xxhash.xxh3_64_intdigest(header))
    path.write_bytes(arrayfile.MAGIC + sizes + header)
    with pytest.raises(TermweightError, match="malformed"):
        ArrayFile(path, "model", 1)
