"""Annotations for arrays and common tuples of them, from which `kernel` makes its signature.

All are C-contiguous. An argument that the kernel writes to has an `Out` type; the others also
take read-only arrays, such as memory maps and Arrow buffers.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, cast, get_type_hints

import numpy as np
from numpy.typing import DTypeLike, NDArray

# In a kernel `int` is an int64, but `int(x)` may leave an unsigned `x` unsigned.
signed = cast(Callable[[Any], int], np.int64)


class ArrayType(NamedTuple):
    dtype: np.dtype
    dimensions: int
    writable: bool

    def __str__(self) -> str:
        return f"{'writable ' * self.writable}{self.dimensions}-d array of {self.dtype}"


def reads(dtype: DTypeLike, dimensions: int = 1) -> ArrayType:
    return ArrayType(np.dtype(dtype), dimensions, writable=False)


def writes(dtype: DTypeLike, dimensions: int = 1) -> ArrayType:
    return ArrayType(np.dtype(dtype), dimensions, writable=True)


def layout_of(hint: Any) -> ArrayType | dict[str, Any] | type:
    """What an annotation stands for: an array, the fields of a NamedTuple, or a kind of number."""
    if hasattr(hint, "_fields"):
        return get_type_hints(hint, include_extras=True)
    return hint.__metadata__[0] if hasattr(hint, "__metadata__") else hint


Bools = Annotated[NDArray[np.bool_], reads(np.bool_)]
Bytes = Annotated[NDArray[np.uint8], reads(np.uint8)]
Int32s = Annotated[NDArray[np.int32], reads(np.int32)]
Int64s = Annotated[NDArray[np.int64], reads(np.int64)]
UInt16s = Annotated[NDArray[np.uint16], reads(np.uint16)]
UInt32s = Annotated[NDArray[np.uint32], reads(np.uint32)]
UInt64s = Annotated[NDArray[np.uint64], reads(np.uint64)]
Float32s = Annotated[NDArray[np.float32], reads(np.float32)]
Float64s = Annotated[NDArray[np.float64], reads(np.float64)]

OutBools = Annotated[NDArray[np.bool_], writes(np.bool_)]
OutBytes = Annotated[NDArray[np.uint8], writes(np.uint8)]
OutUInt16s = Annotated[NDArray[np.uint16], writes(np.uint16)]
OutInt32s = Annotated[NDArray[np.int32], writes(np.int32)]
OutInt64s = Annotated[NDArray[np.int64], writes(np.int64)]
OutUInt32s = Annotated[NDArray[np.uint32], writes(np.uint32)]
OutUInt64s = Annotated[NDArray[np.uint64], writes(np.uint64)]
OutFloat32s = Annotated[NDArray[np.float32], writes(np.float32)]
OutFloat64s = Annotated[NDArray[np.float64], writes(np.float64)]


class Packed(NamedTuple):
    """String `i` is the UTF-8 from `offsets[i]` to `offsets[i + 1]`."""

    data: Bytes
    offsets: Int64s


class CountRows(NamedTuple):
    """A CSR matrix: row `i` has the columns and counts from `indptr[i]` to `indptr[i + 1]`."""

    indptr: Int64s
    indices: Int32s
    counts: Int32s


class WeightRows(NamedTuple):
    indptr: Int64s
    indices: Int32s
    weights: Float64s
