"""Digests of users' code as it is loaded, with the values that it reads.

A file's text would not do. It may have changed since it was imported, it lacks what a factory or a data file
gave the code, and a notebook has none.
"""

import hashlib
import sys
import sysconfig
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib.machinery import PathFinder
from itertools import islice
from numbers import Number
from pathlib import Path, PurePath
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from sunwise.configs.code.bytecode import read_bytecode

SKIM = 100  # items of each container: enough to find the code in it
_WRAPPED = "py_func", "__wrapped__", "__func__", "fget", "func"  # kernels, caches, methods and properties
_NUMBAS_LANGUAGE = {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator"}


def is_installed(file: str) -> bool:
    """Whether a source file belongs to Python or to an installed library."""
    path = Path(file)
    in_python = path.is_relative_to(sysconfig.get_path("stdlib"))
    return in_python or bool({"site-packages", "dist-packages"} & set(path.parts))


class Variable(NamedTuple):
    """A name in a module, a class or an object, or a cell of a closure."""

    owner: Any  # a module is given as its dictionary
    name: str
    is_shared: bool = True  # whether copies of an object would still share it

    def get(self) -> Any:
        return self.owner[self.name] if isinstance(self.owner, dict) else getattr(self.owner, self.name)

    def set(self, value: Any) -> None:
        if isinstance(self.owner, dict):
            self.owner[self.name] = value
        else:
            setattr(self.owner, self.name, value)


class _Visit(NamedTuple):
    value: Any
    module: str  # of the code that led here
    is_shared: bool = False
    attributes: tuple[str, ...] = ()  # those that the code may read, if the value is a module


class Fingerprint:
    """Follows some objects to all the user's code and data that they lead to.

    It stops at Sunwise and at installed libraries, except those that the objects themselves come from.

    Args:
        roots: functions, classes or other objects.
        skipped: the names of variables whose data is left out.
        most_items: how much of each container is read, if not all.

    Attributes:
        digests: of the code and data, for each of the user's modules.
        variables: those that hold data.
        written: the names of the variables that the code changes as it runs, such as caches and counters.
        ours: the modules of Sunwise that were met.
        kernels: the user's compiled functions.
        classes: the user's classes, by name.
        imports: the modules that functions import as they run.
        is_whole: whether all was read by value, or is a part of the language that Numba compiles.
    """

    def __init__(
        self, roots: Iterable[object], skipped: Set[str] = frozenset(), most_items: int | None = None
    ) -> None:
        self.variables: list[Variable] = []
        self.written: set[str] = set()
        self.ours: set[str] = set()
        self.kernels: list[Any] = []
        self.classes: dict[str, type] = {}
        self.imports: set[str] = set()
        self.is_whole = True
        self._skipped, self._most_items = skipped, most_items
        self._waiting = deque(_Visit(root, _module_of(root)) for root in roots)
        self._packages = {visit.module.partition(".")[0] for visit in self._waiting}
        self._packages -= {*sys.stdlib_module_names, *_NUMBAS_LANGUAGE, "torch"}
        self._seen: dict[int, object] = {}  # holding a value keeps its id from being used again
        self._hashes: dict[str, Any] = defaultdict(hashlib.sha256)
        while self._waiting:
            self._visit(self._waiting.popleft())
        self.digests = {module: each.hexdigest()[:16] for module, each in sorted(self._hashes.items())}

    def _note(self, module: str, *facts: object) -> None:
        self._hashes[module].update(ascii(facts).encode())

    def _follow(self, at: _Visit, values: Iterable[object]) -> None:
        self._waiting.extend(at._replace(value=value) for value in values)

    def _is_users(self, module: str) -> bool:
        package, loaded = module.partition(".")[0], sys.modules.get(module)
        if package == "sunwise":
            return False
        if package in self._packages or module == "__main__" or loaded is None:
            return True
        file = vars(loaded).get("__file__")
        return not is_installed(file) if file else package not in {*sys.stdlib_module_names, "torch"}

    def _visit(self, at: _Visit) -> None:
        value = at.value
        if value is None or isinstance(value, Number | str | bytes | PurePath | Enum | np.dtype | range):
            self._note(at.module, value, getattr(value, "_value_", None))
        elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self._note(at.module, value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest())
        elif isinstance(value, tuple):
            self._note(at.module, len(value), getattr(value, "_fields", None))
            self._follow(at, value)
        elif isinstance(value, ModuleType):
            self._visit_module(at)
        elif id(value) in self._seen:
            self._note(at.module, "again", getattr(value, "__name__", None))
        else:
            self._seen[id(value)] = value
            self._visit_once(at)

    def _visit_once(self, at: _Visit) -> None:
        value, home = at.value, _module_of(at.value)
        if isinstance(value, Mapping | Set | list | deque):
            self._visit_container(at)
        elif isinstance(value, partial):
            self._follow(at, [value.func, value.args, value.keywords])
        elif isinstance(value, MethodType):
            self._follow(at, [value.__func__, value.__self__])
        elif (inner := _unwrapped(value)) is not None and self._is_users(_module_of(inner)):
            self.kernels += [value] if hasattr(value, "py_func") else []
            self._note(at.module, type(value).__name__, str(getattr(value, "targetoptions", "")))
            self._follow(at, [inner])
        elif not self._is_users(home):
            self._visit_library(at, home)
        elif isinstance(value, FunctionType):
            self._visit_function(value, home)
        elif isinstance(value, type):
            self._visit_class(value, home)
        else:
            self.is_whole = False
            self._follow(at, [type(value)])
            self._visit_attributes(at._replace(module=home))

    def _visit_container(self, at: _Visit) -> None:
        value, self.is_whole = at.value, False
        self._note(at.module, type(value).__name__, len(value))
        if isinstance(value, Set):
            value = sorted(value, key=repr)
        self._follow(at, islice(value.items() if isinstance(value, Mapping) else value, self._most_items))

    def _visit_library(self, at: _Visit, home: str) -> None:
        """A library's function is known by its name, and its object by its type, or a network's weights."""
        value, package = at.value, home.partition(".")[0]
        name = getattr(value, "__name__", None) if callable(value) else None
        self._note(at.module, name if isinstance(name, str) else type(value).__name__)
        if package == "sunwise":
            self.ours.add(home)
        elif package == "torch" and hasattr(value, "detach") and not isinstance(value, type):
            with suppress(TypeError, RuntimeError, ValueError):  # it has no values yet, or none of NumPy's
                self._follow(at, [value.detach().cpu().numpy()])
        elif package == "torch" and hasattr(value, "_modules") and not isinstance(value, type):
            self._follow(at, [value._modules, value._parameters, value._buffers])
        elif type(value).__name__ in ("SimpleNamespace", "Namespace"):
            self._visit_attributes(at)
        is_known = name is not None or package == "numba"
        self.is_whole &= is_known and package in {*_NUMBAS_LANGUAGE, "sunwise"}

    def _visit_module(self, at: _Visit) -> None:
        name, contents = at.value.__name__, vars(at.value)
        self._note(at.module, name)
        if name.partition(".")[0] in _NUMBAS_LANGUAGE:
            return
        if not self._is_users(name) and not name.startswith("sunwise"):
            self.is_whole = False
            return
        for attribute in at.attributes:
            if attribute in contents:
                rest = tuple(each for each in at.attributes if each != attribute)
                self._visit_variable(
                    Variable(contents, attribute), name if self._is_users(name) else at.module, rest
                )

    def _visit_variable(
        self, variable: Variable, module: str, attributes: tuple[str, ...] = (), name: str = ""
    ) -> None:
        try:
            value = variable.get()
        except ValueError:  # a closure's cell is still empty
            return
        if not (callable(value) or isinstance(value, ModuleType)):
            self.variables.append(variable)
        if (name or variable.name) not in self._skipped or callable(value):
            self._note(module, name or variable.name)
            self._waiting.append(_Visit(value, module, variable.is_shared, attributes))

    def _visit_function(self, function: FunctionType, home: str) -> None:
        code = read_bytecode(function.__code__)
        self._note(home, code.digest)
        self.written |= code.written
        for defaults in "__defaults__", "__kwdefaults__":
            if getattr(function, defaults):
                self._visit_variable(Variable(function, defaults), home, code.names)
        for name in code.globals:
            if name in function.__globals__ and not name.startswith("__"):
                self._visit_variable(Variable(function.__globals__, name), home, code.names)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._visit_variable(Variable(cell, "cell_contents"), home, code.names, name)
        for module in sorted(code.imports - self.imports):
            self.imports.add(module)
            self._visit_file(module, home)

    def _visit_file(self, module: str, home: str) -> None:
        """What a function imports as it runs may not be loaded yet, so it is known by its text."""
        spec = PathFinder.find_spec(module.partition(".")[0] or home.partition(".")[0])
        if spec and spec.origin and spec.name != "sunwise" and not is_installed(spec.origin):
            file = Path(spec.origin)
            for each in sorted(file.parent.rglob("*.py")) if spec.submodule_search_locations else [file]:
                self._note(spec.name, each.read_bytes().splitlines())

    def _visit_class(self, kind: type, home: str) -> None:
        self.classes[kind.__qualname__] = kind
        at = _Visit(kind, home, True)
        self._note(home, kind.__qualname__)
        self._follow(at, [base for base in kind.__bases__ if base is not object])
        for name, value in list(vars(kind).items()):
            if isinstance(value, FunctionType) or _unwrapped(value) is not None:
                self._note(home, name)
                self._follow(at, [value])
            elif not name.startswith(("__", "_abc_")):  # those are Python's own notes
                self._visit_variable(Variable(kind, name), home)

    def _visit_attributes(self, at: _Visit) -> None:
        own = getattr(at.value, "__dict__", {})
        for name in list(own):
            self._visit_variable(Variable(own, name, at.is_shared), at.module)
        slots = getattr(type(at.value), "__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(at.value, name):
                self._visit_variable(Variable(at.value, name, at.is_shared), at.module)


def _unwrapped(value: object) -> Any:
    """The function inside a kernel, a cache, a property or a library's decorator."""
    if isinstance(value, type):
        return None
    if isinstance(value, FunctionType) and not is_installed(value.__code__.co_filename):
        return None  # the user's own decorator is code too, and leads on through its closure
    found = (getattr(value, name) for name in _WRAPPED if name in dir(value))
    return next((each for each in found if isinstance(each, FunctionType)), None)


def _module_of(value: object) -> str:
    if isinstance(value, FunctionType):
        return str(value.__globals__.get("__name__", value.__module__))
    if inner := _unwrapped(value):
        return _module_of(inner)
    named = value if isinstance(value, type) or type(value).__module__ in _NUMBAS_LANGUAGE else type(value)
    return str(getattr(named, "__module__", None) or type(value).__module__)


def code_digests(roots: Iterable[object]) -> dict[str, str]:
    """For each of the user's modules behind these objects. What their code changes as it runs is left out."""
    roots = list(roots)
    found = Fingerprint(roots, skipped=Fingerprint(roots, most_items=SKIM).written)
    return {module: digest for module, digest in found.digests.items() if not module.startswith("sunwise.")}
