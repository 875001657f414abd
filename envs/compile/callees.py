"""Compiles a kernel for other kernels to call: as far as LLVM's bitcode, and no further.

Numba would optimise each function and make machine code of it, and then do both again inside every caller.
Here that is done once, for the kernel that Python calls.
"""

from typing import Any, Self

import llvmlite.binding as llvm
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, compile_result
from numba.core.registry import CPUDispatcher


class Kernel(CPUDispatcher):
    """Python calls it as usual. A kernel that names it is given its `callee`."""

    callee: Any

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.callee)


class _Bitcode(JITCodeLibrary):
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Self:
        return self

    def set_env(self, _name: str, _environment: Any) -> None:
        """Numba would write an address into the machine code, and there is none."""


class CalleeCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, _library: None, *rest: Any) -> None:
        super().__init__(typing, target, _Bitcode(target.codegen(), "callee"), *rest)


def stored_callee(compiled: Any) -> tuple[Any, ...]:
    """What the cache keeps of a compiled callee."""
    compiled.fndesc.typemap = compiled.fndesc.calltypes = None  # large, and not always picklable
    return (
        compiled.library._final_module.as_bitcode(),
        compiled.fndesc,
        compiled.environment,
        compiled.signature,
    )


def restored_callee(target: Any, stored: tuple[Any, ...]) -> Any:
    bitcode, descriptor, environment, signature = stored
    library = _Bitcode(target.codegen(), "callee")
    library._final_module = llvm.parse_bitcode(bitcode)
    library._finalize_final_module()
    return compile_result(
        target_context=target,
        typing_context=target.typing_context,
        library=library,
        environment=environment,
        entry_point=target.get_executable(library, descriptor, environment),
        fndesc=descriptor,
        signature=signature,
        objectmode=False,
    )
