"""Three processor instructions that numba does not expose. LLVM emulates each where it is missing.

The kernels' disk cache does not notice a change here: delete the `__pycache__` folders after one.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 16


@intrinsic
def count_bits(_context: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def add_where(_context: Any, tally: Any, start: Any, bits: Any, count: Any) -> Any:
    """`tally[start + i] += count` for each set bit i of the lowest 16, as one vector instruction."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        lanes = ir.VectorType(ir.IntType(32), LANES)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        target = builder.bitcast(builder.gep(data, [args[1]]), lanes.as_pointer())
        chosen = builder.bitcast(
            builder.trunc(args[2], ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES)
        )
        first = builder.insert_element(lanes(None), args[3], ir.IntType(32)(0))
        added = builder.select(chosen, builder.shuffle_vector(first, first, lanes(None)), lanes(None))
        builder.store(builder.add(builder.load(target, align=4), added), target, align=4)

    return types.void(tally, types.int64, types.int64, types.int32), emit
