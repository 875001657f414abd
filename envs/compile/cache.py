"""A disk cache of kernels that cannot go stale.

Numba's own cache watches only the file that a function is in, and ignores NUMBA_BOUNDSCHECK. Here a
kernel's folder is named after the contents of its module, of all that the module imports from its
own project, and that flag. So copies of one source share a cache, wherever they lie.
"""

import ast
import hashlib
import os
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, NullCache
from numba.core.runtime import rtsys

_OURS = "sunwise."
_NO_KERNELS = re.compile(r"sunwise\.(envs|configs(\..*)?)")  # nor any constant that a kernel reads
_PARSING = Lock()  # Python 3.11's ast.parse may raise SystemError if two threads are in it


def attach_cache(compiled: Any, modules: frozenset[str]) -> None:
    """Caches a kernel whose code comes from these modules, unless one has no file, as in a notebook."""
    ours = all(name.startswith(_OURS) for name in modules)
    with _PARSING:
        key = _our_key(modules) if ours else _key(modules)
    if key is not None:
        compiled._cache = _LazyCache(compiled.py_func, key)


def _key(modules: frozenset[str]) -> str | None:
    digests, waiting = {}, list(modules)
    try:
        while waiting:
            if (name := waiting.pop()) not in digests:
                digests[name], imports = _our_source(name) if name.startswith(_OURS) else _users_source(name)
                waiting += imports
    except (OSError, SyntaxError, KeyError, AttributeError):
        return None
    facts = sorted(modules), sorted(digests.items()), bool(numba.config.BOUNDSCHECK), numba.__version__
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


_our_key = cache(_key)  # users' modules are read afresh, since they may be edited and reloaded


@cache
def _our_source(module: str) -> tuple[str, list[str]]:
    """A loaded module's digest and imports. Ours import at the top, and parsing just that is quicker."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    top = ast.parse(re.split(rb"\n(?:def |class |@)", source, maxsplit=1)[0]).body
    return hashlib.sha256(source).hexdigest(), [name for name in _imports(module, top) if _is_ours(name)]


def _users_source(module: str) -> tuple[str, list[str]]:
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imports = _imports(module, list(ast.walk(ast.parse(source))))
    followed = [name for name in imports if _is_ours(name) or _is_beside(name, module)]
    return hashlib.sha256(source).hexdigest(), followed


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


def _is_beside(name: str, module: str) -> bool:
    """Whether a module is of the same package as a user's module, or is not installed at all."""
    installed = str(sys.modules[name].__file__).startswith((sys.prefix, sys.base_prefix))
    return not name.startswith(_OURS) and (not installed or name.split(".")[0] == module.split(".")[0])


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
        self.function.cache_folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.function.cache_folder)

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


class _LazyCache:
    """Opens a kernel's cache on first use, since most never are."""

    def __init__(self, function: Any, key: str) -> None:
        self.function = function
        self.key = key

    @cached_property
    def _opened(self) -> Any:
        self.function.cache_folder = _folder(self.key)
        return _Cache(self.function) if self.function.cache_folder else NullCache()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened, name)
