"""Digests of users' code as it is loaded, with the values that it reads.

A file's text would not do. It may have changed since it was imported, it lacks what a factory or a data file
gave the code, and a notebook has none.
"""

import hashlib
import marshal
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib.machinery import PathFinder
from itertools import islice
from numbers import Number
from pathlib import Path, PurePath
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from sunwise.configs.code.bytecode import read_bytecode
from sunwise.configs.code.objects import (
    HOLD_DATA,
    NUMBAS_LANGUAGE,
    data_in,
    is_installed,
    is_written_in,
    module_of,
    unwrapped,
)
from sunwise.configs.code.variables import ByVariable, Variable

SKIM = 100  # items of each container: enough to find the code in it
_FIRST_DIGESTS = ByVariable()


class _Visit(NamedTuple):
    value: Any
    place: str  # the user's function, class or variable that led here, as `module:name`
    is_shared: bool = False
    attributes: tuple[str, ...] = ()  # those that the code may read, if the value is a module


class Fingerprint:
    """Follows some objects to all the user's code and data that they lead to.

    It stops at Sunwise and at installed libraries, except those that the objects themselves come from.

    Args:
        roots: functions, classes or other objects.
        skims: whether to read only enough data to find the code. The digests then mean nothing.
        code: an earlier skim. With it, a variable that the code changes counts as it was when first seen.

    Attributes:
        digests: of the code and data, by `module:name`.
        variables: those that hold data, or a function's cache.
        names: every attribute and global that the code names.
        written: the names of the variables that the code changes as it runs, such as caches and counters.
        ours: the modules of Sunwise that were met.
        kernels: the user's compiled functions.
        classes: the user's classes, by name.
        imports: the modules that functions import as they run.
        is_whole: whether all was read by value, or is a part of the language that Numba compiles.
    """

    def __init__(
        self, roots: Iterable[object], skims: bool = False, code: "Fingerprint | None" = None
    ) -> None:
        self.variables: list[Variable] = []
        self.names: set[str] = set()
        self.written: set[str] = set()
        self.ours: set[str] = set()
        self.kernels: list[Any] = []
        self.classes: dict[str, type] = {}
        self.imports: set[str] = set()
        self.is_whole = True
        self._skims, self._code = skims, code
        self._waiting = deque(_Visit(root, f"{module_of(root)}:") for root in roots)
        self._packages = {module_of(visit.value).partition(".")[0] for visit in self._waiting}
        self._packages -= {*sys.stdlib_module_names, *NUMBAS_LANGUAGE, *HOLD_DATA, "torch"}
        self._seen: dict[int, object] = {}  # holding a value keeps its id from being used again
        self._hashes: dict[str, Any] = defaultdict(hashlib.sha256)
        while self._waiting:
            self._visit(self._waiting.popleft())
        self.digests = {place: each.hexdigest()[:16] for place, each in sorted(self._hashes.items())}

    def _note(self, place: str, *facts: object) -> None:
        self._hashes[place].update(ascii(facts).encode())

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
        if isinstance(value, Enum | tuple | Mapping | list) and self._is_users(type(value).__module__):
            self._follow(
                at, (each for each in vars(type(value)).values() if is_written_in(each, type(value)))
            )
        if value is None or isinstance(value, Number | str | bytes | PurePath | Enum | np.dtype | range):
            self._note(at.place, value, getattr(value, "_value_", None))
        elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self._note(at.place, value.dtype, value.shape)
            self._hashes[at.place].update(b"" if self._skims else value.tobytes())
        elif isinstance(value, tuple):
            self._note(at.place, len(value), getattr(value, "_fields", None))
            self._follow(at, value)
        elif isinstance(value, ModuleType):
            self._visit_module(at)
        elif id(value) in self._seen:
            self._note(at.place, "again", getattr(value, "__name__", None) if callable(value) else None)
        else:
            self._seen[id(value)] = value
            self._visit_once(at)

    def _visit_once(self, at: _Visit) -> None:
        value, home = at.value, module_of(at.value)
        if isinstance(value, Mapping | Set | list | deque | np.ndarray) and home != "os":
            self._visit_container(at)
        elif isinstance(value, partial):
            self._follow(at, [value.func, value.args, value.keywords])
        elif isinstance(value, MethodType):
            self._follow(at, [value.__func__, value.__self__])
        elif (inner := unwrapped(value)) is not None and self._is_users(home):
            self.kernels += [value] if hasattr(value, "py_func") else []
            self._note(at.place, type(value).__name__, str(getattr(value, "targetoptions", "")))
            self._follow(at, [inner, *getattr(value, "registry", {}).values()])
        elif not self._is_users(home):
            self._visit_library(at, home)
        elif isinstance(value, FunctionType):
            self._visit_function(at, home)
        elif isinstance(value, type):
            self._visit_class(value, home)
        else:
            self.is_whole = False
            self._follow(at, [type(value)])
            self._visit_attributes(at, home)

    def _visit_container(self, at: _Visit) -> None:
        value, self.is_whole = at.value, False
        if isinstance(value, np.ndarray):
            value = value.ravel().tolist()
        self._note(at.place, type(value).__name__, len(value))
        self._follow(at, [getattr(value, "default_factory", None)])
        items: Iterable[Any] = value.items() if isinstance(value, Mapping) else value
        if self._skims:
            self._follow(at, islice(items, SKIM))
            return
        try:  # plain data, in bulk. From version 3 on, marshal's bytes depend on who else holds a value
            self._hashes[at.place].update(
                marshal.dumps(set(items) if isinstance(value, Set) else list(items), 2)
            )
        except ValueError:
            by_digest = isinstance(value, Set)  # whose order may differ from process to process
            self._follow(
                at, sorted(items, key=lambda item: str(Fingerprint([item]).digests)) if by_digest else items
            )

    def _visit_library(self, at: _Visit, home: str) -> None:
        """A library's function is known by its name, and its object by its type and the user's data."""
        value, package = at.value, home.partition(".")[0]
        name = getattr(value, "__name__", None) if callable(value) else None
        self._note(at.place, name if isinstance(name, str) else type(value).__name__)
        self.ours |= {home} if package == "sunwise" else set()
        self.is_whole &= (name is not None or package == "numba") and package in {
            *NUMBAS_LANGUAGE,
            "sunwise",
        }
        if type(value).__name__ in ("SimpleNamespace", "Namespace"):
            self._visit_attributes(at, at.place.partition(":")[0], self._code.names if self._code else None)
        elif not isinstance(value, type | FunctionType):
            with suppress(TypeError, RuntimeError, ValueError, AttributeError):  # such as a lazy layer
                self._follow(at, data_in(value, package))

    def _visit_module(self, at: _Visit) -> None:
        name, contents = at.value.__name__, vars(at.value)
        self._note(at.place, name)
        if name.partition(".")[0] in NUMBAS_LANGUAGE:
            return
        if not self._is_users(name) and not name.startswith("sunwise"):
            self.is_whole = False
            return
        home = name if self._is_users(name) else at.place.partition(":")[0]
        for attribute in filter(contents.__contains__, at.attributes):
            rest = tuple(each for each in at.attributes if each != attribute)
            self._visit_variable(Variable(contents, attribute), f"{home}:{attribute}", rest)

    def _visit_variable(self, variable: Variable, place: str, attributes: tuple[str, ...] = ()) -> None:
        try:
            value = variable.get()
        except (ValueError, AttributeError):  # a cell or a slot is still empty
            return
        is_data = not (callable(value) or isinstance(value, ModuleType))
        if is_data or hasattr(value, "cache_info"):
            self.variables.append(variable)
        if isinstance(value, FunctionType) and self._is_users(module_of(value)):
            self.is_whole = False  # a kernel can call it only by an overload, whose code is elsewhere
        visit = _Visit(value, place, variable.is_shared, attributes)
        if is_data and self._code and _last_name(place) in self._code.written:
            first = _FIRST_DIGESTS.of(variable)
            if variable.name not in first:
                first[variable.name] = Fingerprint([value]).digests
            self._note(place, first[variable.name])
        else:
            self._waiting.append(visit)

    def _visit_function(self, at: _Visit, home: str) -> None:
        function, code = at.value, read_bytecode(at.value.__code__)
        place = f"{home}:{function.__code__.co_qualname}"
        self._note(at.place, place)
        self._note(place, code.digest)
        self.written |= code.written
        self.names |= set(code.names)
        own = [name for name in ("__defaults__", "__kwdefaults__") if getattr(function, name)]
        for name in *own, *(name for name in vars(function) if not name.startswith("__")):
            self._visit_variable(Variable(function, name), f"{place}.{name}", code.names)
        for name in code.globals:
            if name in function.__globals__ and not name.startswith("__"):
                self._visit_variable(Variable(function.__globals__, name), f"{home}:{name}", code.names)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._visit_variable(Variable(cell, "cell_contents"), f"{place}.{name}", code.names)
        for module in sorted(code.imports - self.imports):
            self.imports.add(module)
            self._visit_file(module or home)

    def _visit_file(self, module: str) -> None:
        """What a function imports as it runs may not be loaded yet, so it is known by its text."""
        spec = PathFinder.find_spec(module.partition(".")[0])
        if spec and spec.origin and spec.name != "sunwise" and not is_installed(spec.origin):
            file = Path(spec.origin)
            for each in sorted(file.parent.rglob("*.py")) if spec.submodule_search_locations else [file]:
                self._note(f"{spec.name}:{each.name}", each.read_bytes().splitlines())

    def _visit_class(self, kind: type, home: str) -> None:
        self.classes[kind.__qualname__] = kind
        at = _Visit(kind, f"{home}:{kind.__qualname__}", True)
        self._note(at.place, kind.__qualname__)
        self._follow(at, [base for base in kind.__bases__ if base is not object])
        for name, value in list(vars(kind).items()):
            if isinstance(value, FunctionType) or unwrapped(value) is not None:
                self._waiting.append(at._replace(value=value, place=f"{at.place}.{name}"))
            elif not name.startswith(("__", "_abc_")):  # those are Python's own notes
                self._visit_variable(Variable(kind, name), f"{at.place}.{name}")

    def _visit_attributes(self, at: _Visit, home: str, wanted: Set[str] | None = None) -> None:
        kind = type(at.value)
        slots = (
            name
            for base in kind.__mro__
            for name, each in vars(base).items()
            if isinstance(each, MemberDescriptorType)
        )
        for name in *getattr(at.value, "__dict__", ()), *slots:
            if not name.startswith("__") and (wanted is None or name in wanted):
                self._visit_variable(
                    Variable(at.value, name, at.is_shared), f"{home}:{kind.__qualname__}.{name}"
                )


def _last_name(place: str) -> str:
    return place.replace(":", ".").rpartition(".")[2]


def code_digests(roots: Iterable[object]) -> dict[str, str]:
    """For each of the user's functions, classes and variables behind these objects, by `module:name`."""
    roots = list(roots)
    found = Fingerprint(roots, code=Fingerprint(roots, skims=True))
    return {place: digest for place, digest in found.digests.items() if not place.startswith("sunwise.")}
