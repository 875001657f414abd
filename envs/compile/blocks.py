"""Vector code for kernels, which LLVM seldom finds in short loops.

A *block* is a few numbers that stay in registers. It works as a small NumPy array does: operators, `min`,
`max` and `where` go item by item, and a lone number stands for a block of it. `span(first)` is a block of
SPAN indices, so a kernel that is written for one index also works on that many at once. LLVM splits a block
into whatever vectors the processor has, so the same code runs everywhere. It does that well only for
lengths that are powers of two.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numba.np.numpy_support import as_dtype, from_dtype

SPAN = 8

_INDEX = ir.IntType(32)


class Block(types.Type):
    def __init__(self, item: Any, length: int) -> None:
        super().__init__(f"{type(self).__name__}({item}, {length})")
        self.item, self.length = item, length


class _Span(Block):
    """Consecutive indices."""


for _kind in Block, _Span:
    register_model(_kind)(
        lambda manager, block: models.PrimitiveModel(
            manager, block, ir.VectorType(manager[block.item].get_value_type(), block.length)
        )
    )


def _item(kind: Any) -> Any:
    return kind.item if isinstance(kind, Block) else types.unliteral(kind)


def _common(*kinds: Any) -> Any:
    """The type in which numbers and blocks are combined."""
    item = from_dtype(np.result_type(*(as_dtype(_item(kind)) for kind in kinds)))
    lengths = [kind.length for kind in kinds if isinstance(kind, Block)]
    return Block(item, lengths[0]) if lengths else item


def _picked(builder: Any, first: Any, second: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(places))(list(places)))


def converted(context: Any, builder: Any, value: Any, kind: Any, target: Any) -> Any:
    """A number or a block, as one of the `target` type."""
    if not isinstance(target, Block):
        return context.cast(builder, value, kind, target)
    vector = context.get_value_type(target)
    if not isinstance(kind, Block):
        number = context.cast(builder, value, kind, target.item)
        first = builder.insert_element(vector(ir.Undefined), number, _INDEX(0))
        return _picked(builder, first, first, [0] * target.length)
    is_real = isinstance(target.item, types.Float)
    if kind.item == types.boolean:
        return (builder.uitofp if is_real else builder.zext)(value, vector)
    if not isinstance(kind.item, types.Float):
        return (builder.sitofp if is_real else builder.sext)(value, vector)
    return (builder.fpext if target.item.bitwidth > kind.item.bitwidth else builder.fptrunc)(value, vector)


def call_llvm(builder: Any, name: str, *arguments: Any) -> Any:
    """One of LLVM's own functions, whose result has its first argument's type."""
    kind = arguments[0].type
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if hasattr(kind, "count") else kind.intrinsic_name
    shape = ir.FunctionType(kind, [argument.type for argument in arguments])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.{suffix}"), arguments
    )


def _declare(function: Any, typed: Callable[..., Any]) -> None:
    """Lets kernels call one of Python's functions on blocks. `typed` gives the type of its result."""

    class Typing(AbstractTemplate):
        def generic(self, kinds: Any, _keywords: Any) -> Any:
            result = typed(*kinds) if any(isinstance(kind, Block) for kind in kinds) else None
            return result and result(*kinds)

    infer_global(function)(Typing)


def _operator(function: Any, on_whole: Callable[..., Any], on_real: Any = None, gives: Any = None) -> None:
    def operands(*kinds: Any) -> Any:
        common = _common(*kinds)
        divides_whole = function is operator.truediv and not isinstance(common.item, types.Float)
        return _common(common, types.float64) if divides_whole else common

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        common = operands(*signature.args)
        pair = (
            converted(context, builder, *each, common) for each in zip(arguments, signature.args, strict=True)
        )
        return (on_real if isinstance(common.item, types.Float) else on_whole)(builder, *pair)

    _declare(function, lambda *kinds: Block(gives or operands(*kinds).item, operands(*kinds).length))
    for other in Block, types.Number, types.Boolean:
        for kinds in {(Block, other), (other, Block)}:
            lower_builtin(function, *kinds)(build)


def _compared(how: Any, sign: str, builder: Any, first: Any, second: Any) -> Any:
    return how(builder, sign, first, second)


def _chosen(how: Any, sign: str, builder: Any, first: Any, second: Any) -> Any:
    return builder.select(how(builder, sign, second, first), second, first)


_B = ir.IRBuilder
for _name, _emitters in {
    "add": (_B.add, _B.fadd),
    "sub": (_B.sub, _B.fsub),
    "mul": (_B.mul, _B.fmul),
    "truediv": (None, _B.fdiv),
    "and": (_B.and_, None),
    "or": (_B.or_, None),
    "lshift": (_B.shl, None),
    "rshift": (_B.ashr, None),
}.items():
    for _form in f"__{_name}__", f"__i{_name}__":
        _operator(getattr(operator, _form), *_emitters)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _emitters = partial(_compared, _B.icmp_signed, _sign), partial(_compared, _B.fcmp_ordered, _sign)
    _operator(getattr(operator, _name), *_emitters, gives=types.boolean)
larger = partial(_chosen, _B.fcmp_ordered, ">")
_operator(max, partial(_chosen, _B.icmp_signed, ">"), larger)
_operator(min, partial(_chosen, _B.icmp_signed, "<"), partial(_chosen, _B.fcmp_ordered, "<"))

_declare(operator.invert, lambda block: Block(block.item, block.length))
lower_builtin(operator.invert, Block)(lambda _context, builder, _signature, given: builder.not_(given[0]))


def address_of(context: Any, builder: Any, kind: Any, array: Any, at: Any, block: Block) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for index in at, builder.add(at, at.type(block.length - 1)):
            cgutils.do_boundscheck(context, builder, index, fields.nitems, 0)
    return builder.bitcast(builder.gep(fields.data, [at]), context.get_value_type(block).as_pointer())


def _is_flat(array: Any) -> bool:
    return isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"


_declare(operator.getitem, lambda array, at: Block(array.dtype, SPAN) if isinstance(at, _Span) else None)


@lower_builtin(operator.getitem, types.Array, _Span)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = builder.extract_element(arguments[1], _INDEX(0))
    return builder.load(
        address_of(context, builder, signature.args[0], arguments[0], first, signature.return_type), align=1
    )


def _span(_context: Any, first: Any) -> Any:
    """`span(first)` is the SPAN indices from `first` on."""
    kind = _Span(types.int64, SPAN)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        firsts = converted(context, builder, arguments[0], types.int64, kind)
        return builder.add(firsts, firsts.type(list(range(SPAN))))

    return kind(types.int64), build


def _load(_context: Any, array: Any, at: Any, length: Any) -> Any:
    """`load(array, at, length)` is a block of a constant length."""
    if not isinstance(length, types.IntegerLiteral) or not _is_flat(array):
        return None
    kind = Block(array.dtype, length.literal_value)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(address_of(context, builder, array, arguments[0], arguments[1], kind), align=1)

    return kind(array, types.int64, length), build


def _store(_context: Any, array: Any, at: Any, blocks: Any) -> Any:
    """`store(array, at, block)`. For a tuple of blocks it writes the first item of each, then the second…"""
    if not _is_flat(array):
        return None
    kinds = [blocks] if isinstance(blocks, Block) else list(blocks)
    part = Block(array.dtype, kinds[0].length)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        given = [arguments[2]] if isinstance(blocks, Block) else cgutils.unpack_tuple(builder, arguments[2])
        rows = [converted(context, builder, *each, part) for each in zip(given, kinds, strict=True)]
        while len(rows) > 1:
            pairs = zip(rows[::2], [*rows[1::2], rows[-1]], strict=False)
            rows = [_picked(builder, one, other, range(2 * one.type.count)) for one, other in pairs]
        order = [row * part.length + item for item in range(part.length) for row in range(len(kinds))]
        address = address_of(
            context, builder, array, arguments[0], arguments[1], Block(array.dtype, len(order))
        )
        builder.store(_picked(builder, rows[0], rows[0], order), address, align=1)

    return types.void(array, types.int64, blocks), build


def _block(_context: Any, numbers: Any) -> Any:
    """`block(numbers)` is a tuple as a block."""
    kind = Block(_common(*numbers), len(numbers))

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        made = context.get_value_type(kind)(ir.Undefined)
        for at, number in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            made = builder.insert_element(
                made, context.cast(builder, number, numbers[at], kind.item), _INDEX(at)
            )
        return made

    return kind(numbers), build


def _where(_context: Any, condition: Any, one: Any, other: Any) -> Any:
    """`where(condition, one, other)` is `one if condition else other`, for numbers or blocks."""
    kind = _common(condition, one, other)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments[1:], signature.args[1:], strict=True)
        return builder.select(arguments[0], *(converted(context, builder, *each, kind) for each in pairs))

    return kind(condition, one, other), build


def _root(_context: Any, items: Any) -> Any:
    """`root(items)` is the square root of each."""
    return items(items), lambda _context, builder, _signature, given: call_llvm(builder, "sqrt", given[0])


def _as_bits(_context: Any, conditions: Any) -> Any:
    """`as_bits(conditions)` is the set of the places at which they hold."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(conditions.length)), ir.IntType(64))

    return types.int64(conditions), build


def _folding(emit: Callable[..., Any]) -> Callable[[Any], Any]:
    def typed(_context: Any, items: Any) -> Any:
        def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            rest = arguments[0]
            while half := rest.type.count // 2:
                rest = emit(
                    builder, *(_picked(builder, rest, rest, range(at, at + half)) for at in (0, half))
                )
            return builder.extract_element(rest, _INDEX(0))

        return items.item(items), build

    return intrinsic(typed)


# For kernels only.
span: Callable[[int], Any] = intrinsic(_span)
load: Callable[[Any, int, int], Any] = intrinsic(prefer_literal=True)(_load)
store: Callable[[Any, int, Any], None] = intrinsic(_store)
block: Callable[[tuple[Any, ...]], Any] = intrinsic(_block)
where: Callable[[Any, Any, Any], Any] = intrinsic(_where)
root: Callable[[Any], Any] = intrinsic(_root)
as_bits: Callable[[Any], int] = intrinsic(_as_bits)
union = _folding(_B.or_)  # of a span's sets
added = _folding(_B.fadd)  # the sum of a span's reals, in no promised order
