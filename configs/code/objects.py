"""Where an object of any library comes from, and what code or data of the user it holds."""

import sys
import sysconfig
from pathlib import Path
from types import FunctionType
from typing import Any

_WRAPPED = "py_func", "__wrapped__", "__func__", "fget", "func", "pyfunc"  # of kernels, caches and the like
NUMBAS_LANGUAGE = {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator"}
HOLD_DATA = {
    "array",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
}  # libraries whose objects are read as pickle would


def is_installed(file: str) -> bool:
    """Whether a source file belongs to Python or to an installed library."""
    path = Path(file)
    in_python = path.is_relative_to(sysconfig.get_path("stdlib"))
    return in_python or bool({"site-packages", "dist-packages"} & set(path.parts))


def data_in(value: Any, package: str) -> list[object]:
    """What an object of a library holds for the user, such as weights or a table."""
    if package == "torch" and hasattr(value, "detach"):
        return [value.detach().cpu().double().numpy()]
    if package == "torch" and hasattr(value, "state_dict") and hasattr(value, "children"):
        return [value.extra_repr(), *value.children(), *value.parameters(False), *value.buffers(False)]
    if package in ("stable_baselines3", "sb3_contrib"):
        return [dict(getattr(value, "policy", value).state_dict())]
    if package == "sunwise" and hasattr(value, "act_batch"):  # an agent that helps a bot
        helpers = [each for each in vars(value).values() if hasattr(each, "act_batch")]
        return [value.name, value.code(), getattr(getattr(value, "network", None), "weights", None), *helpers]
    if package == "re":
        return [value.pattern, value.flags]
    is_data = (
        package in HOLD_DATA and not hasattr(value, "__name__") and "random" not in type(value).__module__
    )
    return list(value.__reduce_ex__(4)[1:3]) if is_data else []


def is_written_in(value: object, kind: type) -> bool:
    """Whether this is a method from the class's own source, and not one that a library made for it."""
    function = unwrapped(value) or value
    return isinstance(function, FunctionType) and module_of(function) == kind.__module__


def unwrapped(value: object) -> Any:
    """The function inside a kernel, a cache, a property or a library's decorator."""
    if isinstance(value, type):
        return None
    if isinstance(value, FunctionType) and not is_installed(value.__code__.co_filename):
        return None  # the user's own decorator is code too, and leads on through its closure
    if not callable(value) and not hasattr(type(value), "__get__"):
        return None
    names = set(dir(value))
    found = (getattr(value, name) for name in _WRAPPED if name in names)
    inner = next((each for each in found if isinstance(each, FunctionType)), None)
    is_users_object = not isinstance(value, FunctionType) and not _is_of_a_library(type(value))
    return None if is_users_object else inner


def _is_of_a_library(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in {*sys.stdlib_module_names, *NUMBAS_LANGUAGE}


def module_of(value: object) -> str:
    if inner := unwrapped(value):
        return module_of(inner)
    if isinstance(value, FunctionType):
        return str(value.__globals__.get("__name__", value.__module__))
    named = value if isinstance(value, type) or type(value).__module__ in NUMBAS_LANGUAGE else type(value)
    return str(getattr(named, "__module__", None) or type(value).__module__)
