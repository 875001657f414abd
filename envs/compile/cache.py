"""A disk cache of kernels that cannot go stale.

Numba's own cache watches only the file that a function is in, and ignores NUMBA_BOUNDSCHECK. Here the folder
of one of our kernels is named after the text of its module and of all that it imports from Sunwise, and that
flag. So copies of one source share a cache, wherever they lie. The folder of a user's kernel is named after
its loaded code and every value that it reads, since those may come from anywhere.
"""

import ast
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, NullCache
from numba.core.runtime import rtsys

from sunwise.configs.code.fingerprints import Fingerprint
from sunwise.envs.compile.callees import restored_callee, stored_callee

_OURS = "sunwise."
_NO_KERNELS = re.compile(r"sunwise\.(envs|configs(\..*)?)")  # nor any constant that a kernel reads
_PARSING = Lock()  # Python 3.11's ast.parse may raise SystemError if two threads are in it


def attach_cache(compiled: Any, modules: frozenset[str], callees: Sequence[Any] = ()) -> None:
    """Caches a kernel whose code comes from these modules. `callees` are those that it was specialised to."""
    if not all(name.startswith(_OURS) for name in modules):
        compiled._cache = _UsersCache(compiled, callees)
    elif key := _our_key(modules):
        compiled._cache = _LazyCache(compiled.py_func, key)
        compiled.callee._cache = _LazyCache(compiled.py_func, key, _CalleeCache)


def is_cached(compiled: Any) -> bool:
    """Whether a kernel has been compiled here before, or there is no cache to compile it into."""
    folder, function = compiled.stats.cache_path, compiled.py_func
    return not folder or any(Path(folder).glob(f"*.{function.__qualname__}-*.nbi"))


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


@cache
def _our_key(modules: frozenset[str]) -> str | None:
    digests, waiting = {}, list(modules)
    try:
        while waiting:
            if (name := waiting.pop()) not in digests:
                with _PARSING:
                    digests[name], imports = _our_source(name)
                waiting += imports
    except (OSError, SyntaxError, KeyError, AttributeError):
        return None
    return _digest(sorted(modules), sorted(digests.items()), numba.config.BOUNDSCHECK, numba.__version__)


@cache
def _our_source(module: str) -> tuple[str, list[str]]:
    """A loaded module's digest and imports. Ours import at the top, and parsing just that is quicker."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    top = ast.parse(re.split(rb"\n(?:def |class |@)", source, maxsplit=1)[0]).body
    return hashlib.sha256(source).hexdigest(), [name for name in _imports(module, top) if _is_ours(name)]


def _imports(module: str, nodes: list[Any]) -> list[str]:
    """The loaded modules that these statements import."""
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), sys.modules[module].__package__)
            names += [name if (name := f"{base}.{each.name}") in sys.modules else base for each in node.names]
    return [sys.modules[name].__name__ for name in names if getattr(sys.modules.get(name), "__file__", None)]


def _is_ours(name: str) -> bool:
    return name.startswith(_OURS) and not _NO_KERNELS.fullmatch(name)


@cache
def _folder(key: str) -> Path | None:
    """None if nothing can be written there."""
    try:
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        root = os.environ.get("SUNWISE_CACHE_DIR") or Path(numba.config.CACHE_DIR or home) / "sunwise"
        (folder := Path(root) / key).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder


class _Locator:
    """Tells Numba the folder. Its name already stands for the source, so no other stamp is needed."""

    def __init__(self, function: Any) -> None:
        self.function = function

    @classmethod
    def from_function(cls, function: Any, _file: str) -> Self:
        return cls(function)

    def ensure_cache_path(self) -> None:
        self.function.__cache_folder__.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.function.__cache_folder__)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self.function.__code__.co_firstlineno)


class _Located(CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(FunctionCache):
    _impl_class = _Located

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that compiling needs, which takes longer than most commands."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        """Numba numbers its files without a lock, so two processes could give two entries one number."""
        from filelock import FileLock  # only needed after compiling

        with suppress(OSError), FileLock(Path(self.cache_path) / "lock"):  # a full disk costs the cache alone
            super().save_overload(*entry)


class _LocatedCallee(_Located):
    def get_filename_base(self, name: str, flags: str) -> str:
        return f"callee-{super().get_filename_base(name, flags)}"

    def reduce(self, compiled: Any) -> Any:
        return stored_callee(compiled)

    def rebuild(self, target: Any, stored: Any) -> Any:
        return restored_callee(target, stored)


class _CalleeCache(_Cache):
    _impl_class = _LocatedCallee


class _LazyCache:
    """Opens a kernel's cache on first use, since most never are."""

    def __init__(self, function: Any, key: str, kind: type[_Cache] = _Cache) -> None:
        self.function, self.key, self.kind = function, key, kind

    @cached_property
    def _opened(self) -> Any:
        self.function.__cache_folder__ = _folder(self.key)
        return self.kind(self.function) if self.function.__cache_folder__ else NullCache()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened, name)


class _UsersCache:
    """For a kernel that is a user's, or calls one. Numba reads a function's globals as it compiles it."""

    def __init__(self, compiled: Any, callees: Sequence[Any]) -> None:
        self.compiled, self.callees = compiled, callees

    def _read(self) -> tuple[str | None, list[Any]]:
        """The key as things stand, if all that it reads is known; and the user's kernels in it."""
        function = self.compiled.py_func
        found = Fingerprint(self.callees or [self.compiled])
        own = {function.__module__} if self.callees else set()
        ours = _our_key(frozenset(filter(_is_ours, found.ours | own)))
        return _digest(found.digests, ours) if found.is_whole and ours else None, found.kernels

    @cached_property
    def _first_key(self) -> str | None:
        """It goes into the name too, since code is linked by name, and two versions may meet."""
        if key := self._read()[0]:
            self.compiled.py_func.__qualname__ += f"_{key}"
        return key

    @cached_property
    def _disk(self) -> _LazyCache:
        return _LazyCache(self.compiled.py_func, str(self._first_key))

    def _is_unchanged(self) -> bool:
        return self._first_key is not None and self._first_key == self._read()[0]

    def __getattr__(self, name: str) -> Any:
        """A callee may have been compiled earlier, with other values. Then this kernel's key would lie."""
        caches = [self, *(kernel._cache for kernel in self._read()[1])]
        is_true = all(isinstance(each, _UsersCache) and each._is_unchanged() for each in caches)
        return getattr(self._disk if is_true else NullCache(), name)
