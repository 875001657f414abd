"""Compiles a library for any processor, from the LLVM code that Numba made of our kernels.

Each exported function is a few lines of that code. They hand a kernel its arguments: the caller's, constants,
and arrays at fixed places in the match's memory.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir

from sunwise.app.export.engine import NOT_STARTED
from sunwise.app.export.functions import Function, Items, Library, Number

WASM = "wasm32-unknown-unknown"
PREFIX = "sunwise_"
_PROCESSORS = {  # the processor and the features that code may count on
    "wasm32": ("generic", "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"),
    "x86_64": ("x86-64-v2", ""),
    "aarch64": ("generic", "+neon"),
}
_BYTE, _INT, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_POINTER = _BYTE.as_pointer()
_ALIGNMENT = 64


def offsets_of(library: Library) -> list[int]:
    """Where each array lies in a match's memory, and lastly its size."""
    return [0, *accumulate(each.nbytes + -each.nbytes % _ALIGNMENT for each in library.memory)]


def _example(argument: Any) -> Any:
    return (
        0
        if isinstance(argument, Number)
        else np.zeros(0, argument.dtype)
        if isinstance(argument, Items)
        else argument
    )


class _Entries:
    """The module of exported functions."""

    def __init__(self, library: Library) -> None:
        self.module, self.constants = ir.Module(), dict[int, Any]()
        *offsets, self.size = offsets_of(library)
        self.places = dict(zip(map(id, library.memory), offsets, strict=True))

    def _function(self, name: str, returns: Any, *takes: Any) -> tuple[Any, Any]:
        function = ir.Function(self.module, ir.FunctionType(returns, takes), PREFIX + name)
        return function, ir.IRBuilder(function.append_basic_block())

    def _constant(self, array: np.ndarray) -> Any:
        if id(array) not in self.constants:
            value = ir.ArrayType(_BYTE, array.nbytes)(bytearray(array.tobytes()))
            made = self.constants[id(array)] = ir.GlobalVariable(
                self.module, value.type, f"data{len(self.constants)}"
            )
            made.initializer, made.global_constant, made.align = value, True, _ALIGNMENT
        return self.constants[id(array)]

    def _flat(self, builder: Any, match: Any, given: Iterator[Any], argument: Any) -> list[Any]:
        """As Numba passes it. An array is two unused pointers, sizes, its data, shape and strides."""
        if isinstance(argument, Number):
            return [builder.sext(next(given), _LONG)]
        if isinstance(argument, Items):
            data, count, item = next(given), builder.sext(next(given), _LONG), argument.dtype.itemsize
            is_real = builder.and_(
                builder.icmp_unsigned("!=", data, _POINTER(None)), builder.icmp_signed(">", count, _LONG(0))
            )
            count = builder.select(is_real, count, _LONG(0))
            return [None, None, count, item, data, count, item]
        if isinstance(argument, tuple):
            return [each for part in argument for each in self._flat(builder, match, given, part)]
        if not isinstance(argument, np.ndarray):
            return [argument]
        place = self.places.get(id(argument))
        data = self._constant(argument) if place is None else builder.gep(match, [_INT(place)])
        return [None, None, argument.size, argument.itemsize, data, *argument.shape, *argument.strides]

    def add(self, spec: Function) -> Any:
        """Gives the kernel's own module, with all that it calls."""
        callee, types = spec.kernel.callee, tuple(numba.typeof(_example(each)) for each in spec.arguments)
        callee.compile(types)
        compiled = callee.overloads[types]
        described = compiled.fndesc
        shape = compiled.target_context.call_conv.get_function_type(described.restype, described.argtypes)
        kernel = ir.Function(self.module, shape, described.mangled_name)
        takes = [
            [ir.IntType(each.bits)] if isinstance(each, Number) else [_POINTER, _INT]
            for each in spec.parameters
        ]
        function, builder = self._function(
            spec.name, _INT, _POINTER, *(kind for each in takes for kind in each)
        )
        match, *given = function.args
        result, error = builder.alloca(_LONG), builder.alloca(_LONG)
        with builder.if_then(builder.icmp_unsigned("==", match, _POINTER(None))):
            builder.ret(_INT(NOT_STARTED))
        values = [result, error, *self._flat(builder, match, iter(given), spec.arguments)]
        builder.call(
            kernel,
            [
                builder.bitcast(value, kind)
                if isinstance(value, ir.Value)
                else kind(value + 0 if value is not None else None)
                for value, kind in zip(values, shape.args, strict=True)
            ],
        )
        builder.ret(builder.trunc(builder.load(result), _INT))
        return llvm.parse_bitcode(compiled.library._final_module.as_bitcode())

    def add_allocation(self) -> None:
        """WebAssembly has no allocator, and needs none: its one match lies where the JavaScript puts it."""
        calloc = ir.Function(self.module, ir.FunctionType(_POINTER, [_LONG, _LONG]), "calloc")
        _, builder = self._function("new", _POINTER)
        builder.ret(builder.call(calloc, [_LONG(1), _LONG(self.size)]))
        free = ir.Function(self.module, ir.FunctionType(ir.VoidType(), [_POINTER]), "free")
        function, builder = self._function("free", ir.VoidType(), _POINTER)
        builder.call(free, function.args)
        builder.ret_void()


def machine_for(triple: str) -> Any:
    processor = triple.partition("-")[0]
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    name, features = _PROCESSORS[processor]
    placing = "static" if triple == WASM else "pic"
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, reloc=placing, codemodel="default"
    )


def object_code(library: Library, triple: str) -> bytes:
    machine, entries = machine_for(triple), _Entries(library)
    kernels = [entries.add(function) for function in library.functions]
    if triple != WASM:
        entries.add_allocation()
    module = llvm.parse_assembly(str(entries.module))
    module.triple, module.data_layout = kernels[0].triple, kernels[0].data_layout
    for kernel in kernels:
        module.link_in(kernel)
    module.triple, module.data_layout = triple, str(machine.target_data)
    for each in *module.functions, *module.global_variables:
        if not each.is_declaration and not each.name.startswith(PREFIX):
            each.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    passes.getModulePassManager().run(module, passes)
    return machine.emit_object(module)
