"""Packs work for another process or machine, which needs Sunwise but none of the user's files.

These pickles only pass between a job and its own workers. None is ever stored.
"""

import io
import pickle
import sys
import traceback
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module, metadata
from threading import Lock
from types import ModuleType
from typing import Any

import cloudpickle
from numba.core.dispatcher import Dispatcher

from sunwise.configs.code.objects import is_installed
from sunwise.configs.errors import InputError

_CACHED: Any = type(lru_cache(int))
_PACKING = Lock()  # cloudpickle's registry is shared by all threads


class PackingError(InputError):
    """Something in a job cannot leave this process."""


def _attribute(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Numba would send a kernel's code, and the copy would compile anew, past the disk cache.
        if isinstance(value, Dispatcher) and value.py_func.__module__.startswith("sunwise."):
            return _attribute, (value.py_func.__module__, value.py_func.__name__)
        # Pickle would look such a function up by its name, in a module that the worker may not have.
        if isinstance(value, _CACHED) and _goes_by_value(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _goes_by_value(module: str) -> bool:
    is_registered = module in cloudpickle.list_registry_pickle_by_value()
    return is_registered or module == "__main__" or module not in sys.modules


@cache
def _is_users_own(file: str) -> bool:
    return file.endswith(".py") and not is_installed(file)


def _users_modules() -> list[ModuleType]:
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and name == module.__name__
        and name.partition(".")[0] != "sunwise"
        and _is_users_own(vars(module).get("__file__") or "")
    ]


@cache
def _release() -> str:
    return metadata.version("sunwise")


def pack(value: Any) -> bytes:
    """Code of installed libraries goes by name, and all other code by value."""
    with _PACKING:
        return _packed(value)


def _packed(value: Any) -> bytes:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _users_modules() if module.__name__ not in already]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        packed = io.BytesIO()
        pickle.dump(_release(), packed)
        _Pickler(packed).dump(value)
    except Exception as error:  # pickling runs the user's own code
        raise PackingError(f"a bot cannot be sent to other workers: {error}") from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


def _unpack(packed: bytes) -> Callable[[Any], Any]:
    stream = io.BytesIO(packed)
    if (release := pickle.load(stream)) != _release():
        raise InputError(f"a worker has Sunwise {_release()}, but this job needs {release} on every machine")
    try:
        return pickle.load(stream)
    except ImportError as error:
        raise InputError(f"a worker lacks a library that a bot needs: {error}") from None


def perform(job: bytes, task: bytes) -> bytes:
    """A worker's side. Each task gets a new copy of the job, so none can affect another."""
    try:
        return pickle.dumps((_unpack(job)(pickle.loads(task)), None))
    except InputError as error:
        return pickle.dumps((None, error))
    except Exception:
        return pickle.dumps((None, RuntimeError(f"a worker failed:\n{traceback.format_exc()}")))


def outcome(reply: bytes) -> Any:
    """What `perform` found, returned or raised."""
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result
