"""Sorts rows of 32-bit keys by Batcher's bitonic network, in vectors and with hardly a branch.

Two sorted runs are merged by ordering each key with its mirror image in the other run, and then
with the key half as far away, again and again, down to its neighbour.
"""

from typing import Any

import numpy as np
from llvmlite import ir

from termweight.kernels.arrays import Int64s, OutUInt32s, UInt32s
from termweight.kernels.compile import helper
from termweight.kernels.intrinsics import Code, operation

BLOCK = 32  # So many keys are sorted within registers.
_REGISTER = 8
_KEY = ir.IntType(32)
_BLOCK = ir.VectorType(_KEY, BLOCK)
_ABOVE_ALL = 2**32 - 1


def _shuffled(code: Code, first: Any, second: Any, lanes: list[int]) -> Any:
    return code.builder.shuffle_vector(first, second, ir.VectorType(_KEY, len(lanes))(lanes))


def _low_and_high(code: Code, first: Any, second: Any) -> tuple[Any, Any]:
    is_lower = code.builder.icmp_unsigned("<", first, second)
    return code.builder.select(is_lower, first, second), code.builder.select(
        is_lower, second, first
    )


def _exchanged(code: Code, keys: Any, partners: list[int], lanes: list[int]) -> Any:
    """For each of `partners` in turn, orders every key `k` with the key `k ^ partner`.

    Key `k` is in the lane `lanes[k]`.
    """
    held = [lanes.index(lane) for lane in range(len(lanes))]
    for partner in partners:
        others = _shuffled(code, keys, keys, [lanes[key ^ partner] for key in held])
        chosen = [lanes[key] + len(lanes) * (key ^ partner < key) for key in held]
        keys = _shuffled(code, *_low_and_high(code, keys, others), chosen)
    return keys


def _halves(size: int) -> list[int]:
    return [size >> times for times in range(1, size.bit_length())]


def _sorter(width: int) -> Any:
    @operation(None)
    def sort(code: Code, target: Any, at: Any, source: Any, position: Any, size: Any) -> None:
        """Sorts up to `width` keys, and fills the rest of that width with the largest key."""
        vector = ir.VectorType(_KEY, width)
        is_key = code.builder.icmp_signed(
            "<", vector(list(range(width))), code.repeat(size, vector)
        )
        loaded = code.load(source, position, width, vector)
        keys = code.builder.select(is_key, loaded, vector(_ABOVE_ALL))
        # Neighbours are ordered the most often, and that is cheapest between different registers.
        lanes = np.arange(width).reshape(-1, _REGISTER).T.ravel().tolist()
        for run in reversed(_halves(width)):
            keys = _exchanged(code, keys, [2 * run - 1, *_halves(run)], lanes)
        code.store(target, at, width, _shuffled(code, keys, keys, lanes))

    return sort


_sort_few, _sort_block = _sorter(_REGISTER), _sorter(BLOCK)


def _block_orderer(lanes: list[int]) -> Any:
    @operation(None)
    def order(code: Code, keys: Any, first: Any, second: Any) -> None:
        """Orders each key of one block with the key in its place among `lanes` of a later one."""
        lower, upper = (code.load(keys, at, BLOCK, _BLOCK) for at in (first, second))
        low, high = _low_and_high(code, lower, _shuffled(code, upper, upper, lanes))
        code.store(keys, first, BLOCK, low)
        code.store(keys, second, BLOCK, _shuffled(code, high, high, lanes))

    return order


_order_alike = _block_orderer(list(range(BLOCK)))
_order_mirrored = _block_orderer(list(reversed(range(BLOCK))))


@operation(None)
def _merge_within(code: Code, keys: Any, at: Any) -> None:
    merged = _exchanged(
        code, code.load(keys, at, BLOCK, _BLOCK), _halves(BLOCK), list(range(BLOCK))
    )
    code.store(keys, at, BLOCK, merged)


@helper
def _merge_blocks(keys: OutUInt32s, start: int, blocks: int) -> None:
    """Merges sorted blocks. Those missing from a power of two would not move, so are left out."""
    run = 1
    while run < blocks:
        distance = run
        while distance:
            block = distance
            while block < blocks:  # Each block that has this bit is the later of a pair.
                at = start + BLOCK * block
                if distance == run:
                    _order_mirrored(keys, start + BLOCK * (block ^ 2 * run - 1), at)
                else:
                    _order_alike(keys, at - BLOCK * distance, at)
                block = block + 1 | distance
            distance >>= 1
        for block in range(blocks):
            _merge_within(keys, start + BLOCK * block)
        run *= 2


@helper
def sort_row(keys: UInt32s, start: int, end: int, ordered: OutUInt32s) -> None:
    """Writes those keys to their places in `ordered`, ascending. Both have BLOCK more."""
    if end - start <= _REGISTER:
        _sort_few(ordered, start, keys, start, end - start)
    else:
        for at in range(start, end, BLOCK):
            _sort_block(ordered, at, keys, at, end - at)
        _merge_blocks(ordered, start, (end - start + BLOCK - 1) // BLOCK)


@helper
def sort_rows(keys: UInt32s, indptr: Int64s, ordered: OutUInt32s) -> None:
    for row in range(1, len(indptr)):
        sort_row(keys, indptr[np.uint64(row - 1)], indptr[row], ordered)
