"""Eight floats as one value for numba, so that a kernel keeps its running sums in vector registers.

The kernels' disk cache does not notice a change here: delete the `__pycache__` folders after one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 8  # one AVX2 register; sixteen are no faster on many pairs, and half as fast on few
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


_lanes = LanesType()
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    vector = ir.VectorType(context.get_value_type(signature.args[0].dtype), LANES)
    return builder.bitcast(
        builder.gep(data, [builder.mul(args[1], args[1].type(LANES))]), vector.as_pointer()
    )


@intrinsic
def load(_context: Any, array: Any, place: Any) -> Any:
    """The `place`th eight values of a contiguous array of int16 or float32."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_address(context, builder, signature, args), align=2)
        return values if array.dtype == types.float32 else builder.sitofp(values, _FLOATS)

    return _lanes(array, types.int64), emit


@intrinsic
def store(_context: Any, array: Any, place: Any, values: Any) -> Any:
    """Overwrite the `place`th eight values of a contiguous array of float32."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.int64, _lanes), emit


@intrinsic
def spread(_context: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.insert_element(_FLOATS(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), emit


def _lanewise(emit: Callable[..., Any]) -> Any:
    @intrinsic
    def apply(_context: Any, one: Any, other: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _c, builder, _s, args: emit(builder, *args)

    return apply


def _define(function: Any, apply: Any) -> None:
    overload(function)(lambda one, other: (lambda one, other: apply(one, other)) if one == _lanes else None)


larger = _lanewise(
    lambda builder, one, other: builder.select(builder.fcmp_ordered(">", one, other), one, other)
)
_define(operator.add, _lanewise(ir.IRBuilder.fadd))
_define(operator.sub, _lanewise(ir.IRBuilder.fsub))
_define(operator.mul, _lanewise(ir.IRBuilder.fmul))
_define(operator.truediv, _lanewise(ir.IRBuilder.fdiv))
