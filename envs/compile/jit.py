"""Compiles kernels with Numba."""

import hashlib
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from sunwise.envs.compile.cache import attach_cache
from sunwise.envs.compile.callees import CalleeCompiler, Kernel

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compiles a function on first use. Kernels release the GIL and cannot allocate: see `memory`."""
    return cast(F, _compile(function, {function.__module__}))


def inline_kernel(function: F) -> F:
    """A kernel that is copied into its callers: for one that runs at every step, where a call would show."""
    return cast(F, _compile(function, {function.__module__}, forceinline=True))


def float_kernel(function: F) -> F:
    """A kernel whose floating-point sums may be reordered, so that they run as vector code."""
    return cast(F, _compile(function, {function.__module__}, fastmath={"reassoc", "contract", "nsz"}))


def specialise(template: F, **callees: Any) -> F:
    """Compiles `template` with the given global names standing for the given kernels.

    This is how one loop serves every game. A closure would do the same, but Numba cannot cache it.
    """
    used = {name: callee for name, callee in sorted(callees.items()) if name in template.__code__.co_names}
    names = " ".join(f"{name}={callee.__module__}.{callee.__qualname__}" for name, callee in used.items())
    copy = types.FunctionType(template.__code__, {**template.__globals__, **used}, template.__name__)
    copy.__qualname__ = f"{template.__name__}_{hashlib.sha256(names.encode()).hexdigest()[:12]}"
    modules = {template.__module__}.union(*(getattr(it, "modules", {it.__module__}) for it in used.values()))
    return cast(F, _compile(copy, modules, list(used.values())))


def _compile(function: Any, modules: set[str], callees: Sequence[Any] = (), **options: Any) -> Any:
    # Without reference counts (_nrt), passing an array between kernels costs nothing.
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    if function.__module__.startswith("sunwise."):
        compiled = numba.njit(**options)(function)
        compiled.__class__ = Kernel
        compiled.callee = numba.njit(no_cpython_wrapper=True, pipeline_class=CalleeCompiler, **options)(
            function
        )
    else:  # with bounds checks, since a slip in a user's rules must not overwrite a neighbouring field
        compiled = numba.njit(boundscheck=True, **options)(_renamable(function))
    compiled.modules = frozenset(modules)
    attach_cache(compiled, compiled.modules, callees)
    return compiled


def _renamable(function: Any) -> Any:
    """A copy, since the cache puts a user's function's key into its name."""
    parts = (
        function.__code__,
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    copy = types.FunctionType(*parts)
    copy.__qualname__, copy.__doc__ = function.__qualname__, function.__doc__
    return copy


class _CompileNotice(event.Listener):
    """Says once why nothing seems to happen."""

    has_spoken = False

    def on_start(self, started: Any) -> None:
        if not self.has_spoken and started.data["dispatcher"].__module__.startswith("sunwise."):
            self.has_spoken = True
            print("sunwise: compiling the engine; later runs load it from a cache", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
