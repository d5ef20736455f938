"""Vectors of integers in LLVM code, written with Python's operators as NumPy's arrays are."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import DTypeLike, NDArray

_I32, _I64 = ir.IntType(32), ir.IntType(64)
BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")


def set_bits_first(rows: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """For each row of bits, the positions of the ones and then of the zeros, in one flat table."""
    return np.argsort(rows == 0, kind="stable").ravel().astype(dtype)


def _arithmetic(instruction: str) -> Callable[["Vector", Any], "Vector"]:
    return lambda self, other: self.new(
        getattr(self.builder, instruction)(self.value, self.like(other).value)
    )


def _comparison(relation: str) -> Callable[["Vector", Any], "Vector"]:
    return lambda self, other: self.new(
        self.builder.icmp_unsigned(relation, self.value, self.like(other).value)
    )


class Vector:
    """Unsigned integers of one width. The other operand may also be a number or an LLVM scalar."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    @classmethod
    def of(cls, builder: Any, scalars: list[Any]) -> "Vector":
        value = ir.VectorType(scalars[0].type, len(scalars))(None)
        for position, scalar in enumerate(scalars):
            value = builder.insert_element(value, scalar, _I32(position))
        return cls(builder, value)

    @staticmethod
    def joined(parts: list["Vector"]) -> "Vector":
        """A power of two of equal vectors, end to end."""
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [left.mixed_with(right, range(2 * len(left))) for left, right in pairs]
        return parts[0]

    __add__, __sub__, __mul__ = map(_arithmetic, ("add", "sub", "mul"))
    __and__, __or__, __xor__ = map(_arithmetic, ("and_", "or_", "xor"))
    __lshift__, __rshift__ = map(_arithmetic, ("shl", "lshr"))
    __lt__, __le__, __gt__, __ge__, equals = map(_comparison, ("<", "<=", ">", ">=", "=="))

    def __len__(self) -> int:
        return self.value.type.count

    def __getitem__(self, positions: slice | Iterable[int]) -> "Vector":
        chosen = range(len(self))[positions] if isinstance(positions, slice) else positions
        return self.mixed_with(self, chosen)

    def element(self, position: int) -> Any:
        return self.builder.extract_element(self.value, _I32(position))

    def new(self, value: Any) -> "Vector":
        return Vector(self.builder, value)

    def like(self, other: Any) -> "Vector":
        """`other` as a vector of this type. One number stands in every position."""
        if isinstance(other, Vector):
            return other
        if isinstance(other, int | list):
            return self.new(self.value.type(other))
        scalar = self.builder.trunc(other, self.value.type.element)
        return Vector.of(self.builder, [scalar])[[0] * len(self)]

    def mixed_with(self, other: "Vector", positions: Iterable[int]) -> "Vector":
        """The elements at fixed positions of the two vectors, laid end to end."""
        chosen = list(positions)
        order = ir.VectorType(_I32, len(chosen))(chosen)
        return self.new(self.builder.shuffle_vector(self.value, other.value, order))

    def take(self, positions: "Vector") -> "Vector":
        """Of 16 bytes, those at the positions modulo 16. LLVM makes one instruction of this."""
        pick, wrapped = self.builder.extract_element, (positions & 15).value
        taken = [pick(self.value, pick(wrapped, _I32(each))) for each in range(len(positions))]
        return Vector.of(self.builder, taken)

    def choose(self, if_true: "Vector", if_false: Any) -> "Vector":
        return self.new(
            self.builder.select(self.value, if_true.value, if_true.like(if_false).value)
        )

    def minimum(self, other: Any) -> "Vector":
        return (self < other).choose(self, other)

    def maximum(self, other: Any) -> "Vector":
        return (self > other).choose(self, other)

    def within(self, low: Any, high: Any) -> "Vector":
        return self - low <= self.like(high) - low

    def resized(self, width: int) -> "Vector":
        """The same numbers, cut or widened to so many bits."""
        convert = self.builder.trunc if width < self.value.type.element.width else self.builder.zext
        return self.new(convert(self.value, ir.VectorType(ir.IntType(width), len(self))))

    def view(self, width: int) -> "Vector":
        """The same bits, as numbers of that width."""
        count = len(self) * self.value.type.element.width // width
        return self.new(self.builder.bitcast(self.value, ir.VectorType(ir.IntType(width), count)))

    def bits(self) -> Any:
        """A 64-bit word with one bit for each element of a comparison."""
        word = self.builder.zext(self.builder.bitcast(self.value, ir.IntType(len(self))), _I64)
        # An empty instruction hides where the word came from. Otherwise LLVM turns later bit
        # operations back into vectors of booleans, and keeps a register for each boolean.
        return self.builder.asm(ir.FunctionType(_I64, [_I64]), "", "=r,0", [word], False)
