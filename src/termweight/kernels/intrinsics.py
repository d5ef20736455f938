"""Machine operations that Numba does not expose, as portable LLVM code.

Positions count elements and never wrap around. Those that touch memory honour
NUMBA_BOUNDSCHECK, as ordinary indexing does. Words are little-endian.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from termweight.kernels.machine.numba_private import Deferred
from termweight.kernels.simd import Vector

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class Code:
    """The LLVM builder, with shorthands for the intrinsics below."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self._types = {id(value): kind for value, kind in zip(values, signature.args, strict=True)}

    def address(self, array: Any, position: Any, width: int, kind: Any) -> Any:
        """A pointer of type `kind` to `width` elements of `array`."""
        from numba.core import cgutils

        position = _I64(position) if isinstance(position, int) else position
        fields = self.context.make_array(self._types[id(array)])(self.context, self.builder, array)
        if width and self.context.enable_boundscheck:
            for index in (position, self.builder.add(position, _I64(width - 1))):
                cgutils.do_boundscheck(self.context, self.builder, index, fields.nitems)
        return self.builder.bitcast(self.builder.gep(fields.data, [position]), kind.as_pointer())

    def load(self, array: Any, position: Any, width: int, kind: Any) -> Any:
        return self.builder.load(self.address(array, position, width, kind), align=1)

    def store(self, array: Any, position: Any, width: int, value: Any) -> None:
        self.builder.store(value, self.address(array, position, width, value.type), align=1)

    def vector(self, array: Any, position: Any, count: int, width: int | None = None) -> Vector:
        """So many elements of `array`, or so many numbers of `width` bits from its memory."""
        own = self._width(array)
        kind = ir.VectorType(ir.IntType(width or own), count)
        return Vector(self.builder, self.load(array, position, count * (width or own) // own, kind))

    def number(self, array: Any, position: Any, width: int | None = None) -> Any:
        """An element of `array`, or a number of `width` bits from its memory."""
        own = self._width(array)
        return self.load(array, position, (width or own) // own, ir.IntType(width or own))

    def row(self, table: Any, word: Any, shift: int, length: int) -> tuple[Vector, Any]:
        """The row of a flat table that eight bits of `word` choose, and how many are set."""
        byte = self.builder.and_(self.builder.lshr(word, _I64(shift)), _I64(0xFF))
        return self.vector(table, self.builder.mul(byte, _I64(length)), length), self.builder.ctpop(
            byte
        )

    def put(self, array: Any, position: Any, vector: Vector) -> None:
        size = len(vector) * vector.value.type.element.width
        self.store(array, position, size // self._width(array), vector.value)

    def plus(self, position: Any, distance: Any) -> Any:
        return self.builder.add(position, _I64(distance) if type(distance) is int else distance)

    def repeat(self, value: Any, vector: Any) -> Any:
        """A vector with `value` in every lane."""
        return Vector(self.builder, vector(None)).like(value).value

    def bits(self, truths: Any) -> Any:
        return Vector(self.builder, truths).bits()

    def _width(self, array: Any) -> int:
        return self._types[id(array)].dtype.bitwidth


def operation(returns: type | None) -> Callable[[Callable[..., Any]], Any]:
    """Makes an intrinsic from `emit(code, *arguments)`. Integer arguments arrive as 64 bits."""

    def define(emit: Callable[..., Any]) -> Any:
        from numba import extending, from_dtype, types

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            result = emit(Code(context, builder, signature, values), *values)
            return context.get_dummy_value() if result is None else result

        def typed(*kinds: Any) -> Any:
            as_given = types.Array | types.Float
            widened = [kind if isinstance(kind, as_given) else types.uint64 for kind in kinds]
            result = from_dtype(np.dtype(returns)) if returns else types.void
            return result(*widened), generate

        # Numba reads the number of arguments from the signature of the function it is given.
        by_arity: list[Callable[..., Any]] = [
            lambda context, a: typed(a),
            lambda context, a, b: typed(a, b),
            lambda context, a, b, c: typed(a, b, c),
            lambda context, a, b, c, d: typed(a, b, c, d),
            lambda context, a, b, c, d, e: typed(a, b, c, d, e),
            lambda context, a, b, c, d, e, f: typed(a, b, c, d, e, f),
        ]
        return extending.intrinsic(by_arity[emit.__code__.co_argcount - 2])

    return lambda emit: Deferred(lambda: define(emit))


@operation(np.uint64)
def load64(code: Code, data: Any, position: Any) -> Any:
    """Eight bytes as one word."""
    return code.load(data, position, 8, _I64)


@operation(None)
def store64(code: Code, data: Any, position: Any, word: Any) -> None:
    code.store(data, position, 8, word)


@operation(None)
def store32(code: Code, data: Any, position: Any, word: Any) -> None:
    code.store(data, position, 4, code.builder.trunc(word, _I32))


@operation(None)
def copy16(code: Code, target: Any, at: Any, source: Any, position: Any) -> None:
    code.put(target, at, code.vector(source, position, 16))


@operation(None)
def prefetch(code: Code, array: Any, position: Any) -> None:
    """Starts to bring an element into the cache. Any position is safe."""
    pointer = code.address(array, position, 0, _I8)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, _I32, _I32, _I32])
    function = code.builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    code.builder.call(function, [pointer, _I32(0), _I32(3), _I32(1)])


@operation(np.int64)
def trailing_zeros(code: Code, word: Any) -> Any:
    return code.builder.cttz(word, ir.IntType(1)(0))


@operation(np.int64)
def leading_zeros(code: Code, word: Any) -> Any:
    return code.builder.ctlz(word, ir.IntType(1)(0))


@operation(np.int64)
def count_ones(code: Code, word: Any) -> Any:
    return code.builder.ctpop(word)


@operation(np.uint64)
def swap_bytes(code: Code, word: Any) -> Any:
    return code.builder.bswap(word)


@operation(np.uint64)
def mix(code: Code, left: Any, right: Any) -> Any:
    """The two halves of the 128-bit product, xored: a fast hash of two words."""
    builder, wide = code.builder, ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), _I64)


@operation(np.uint64)
def bytes_within(code: Code, data: Any, position: Any, low: Any, high: Any) -> Any:
    """A bit for each of 64 bytes, set where low <= byte <= high."""
    return code.vector(data, position, 64).within(low, high).bits()


@operation(None)
def copy_adding(code: Code, target: Any, at: Any, source: Any, position: Any, add: Any) -> None:
    """Copies eight 32-bit integers, adding `add` to each."""
    code.put(target, at, code.vector(source, position, 8) + add)
