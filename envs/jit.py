"""Compiles kernels with Numba, behind a disk cache that cannot go stale.

Numba's own cache watches only the file that a function is in, and ignores NUMBA_BOUNDSCHECK. Here
a kernel's cache folder is named after its module, everything of ours that the module imports, and
that flag.
"""

import ast
import hashlib
import os
import re
import sys
import tempfile
import threading
import types
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache

F = TypeVar("F", bound=Callable[..., Any])

_cache_setting = threading.Lock()


def kernel(function: F) -> F:
    """Compiles a function on first use. Kernels release the GIL and cannot allocate: see `memory`."""
    return cast(F, _compile(function, {function.__module__}))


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
    modules = {template.__module__, *(callee.__module__ for callee in used.values())}
    return cast(F, _compile(copy, modules))


def _compile(function: Any, modules: set[str], **options: Any) -> Any:
    # Without reference counts (_nrt), passing an array between kernels costs nothing.
    decorate = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)
    compiled = decorate(function)
    folder = _cache_folder(frozenset(modules))
    if folder is not None:
        compiled._cache = _FolderCache(function, folder)
    return compiled


class _FolderCache:
    """Numba's cache of one function, in our folder. It is opened on first use, since most never are."""

    def __init__(self, function: Any, folder: Path) -> None:
        self.function = function
        self.folder = folder

    @cached_property
    def _opened(self) -> Any:
        with _cache_setting:
            before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self.folder)
            try:
                return FunctionCache(self.function)
            except (OSError, RuntimeError):  # the source has gone, or nothing is writable any more
                return NullCache()
            finally:
                numba.config.CACHE_DIR = before

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened, name)

    def save_overload(self, *entry: Any) -> None:
        """Numba numbers its files without a lock, so two processes could give two entries one number."""
        from filelock import FileLock  # only needed after compiling

        with suppress(OSError), FileLock(self.folder / "lock"):  # a full disk costs the cache, not the run
            self._opened.save_overload(*entry)


@cache
def _cache_folder(modules: frozenset[str]) -> Path | None:
    """Where these modules' kernels are kept, or None if nothing can be written there."""
    sources, waiting = {}, list(modules)
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imports = _source(name)
            waiting += imports
    key = repr((sorted(sources.items()), bool(numba.config.BOUNDSCHECK), numba.__version__))
    try:
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        root = os.environ.get("SUNWISE_CACHE_DIR") or Path(numba.config.CACHE_DIR or home) / "sunwise"
        folder = Path(root) / hashlib.sha256(key.encode()).hexdigest()[:20]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A loaded module's hash, and the modules of its own project that it imports at its top."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imports = []
    for node in ast.parse(re.split(rb"\n(?:def |class |@)", source, maxsplit=1)[0]).body:
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            submodules = (f"{node.module}.{alias.name}" for alias in node.names)
            imports += [name if name in sys.modules else str(node.module) for name in submodules]
    project = module.partition(".")[0] + "."
    return hashlib.sha256(source).hexdigest(), [name for name in imports if name.startswith(project)]


class _CompileNotice(event.Listener):
    """Says once why nothing seems to happen."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].__module__.startswith("sunwise."):
            self.said = True
            print("sunwise: compiling the engine; later runs load it from a cache", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
