"""Users' own code, named as `module:attribute`: bots, encoders, rewards, networks, algorithms and games."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.configs.errors import InputError

FAILURES = (Exception, SystemExit)  # what a user's code may raise. Ctrl-C is not its fault


def names_code(name: object) -> bool:
    """Whether this has the form `module:attribute`."""
    return isinstance(name, str) and bool(re.fullmatch(r"\w[\w.-]*:[\w.]+", name))


def import_part(name: str, what: str) -> Any:
    """The object of this name, from an installed module or one in the working folder."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:  # as `python -m` would have it, but shadowing nothing
        sys.path.append(str(Path.cwd()))
    try:
        return attrgetter(attribute)(import_module(module))
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"cannot load the {what} {name}: {error}") from error
    except FAILURES as error:
        raise InputError(f"cannot load the {what} {name}: {describe_failure(error)}") from error


def part_name(part: object) -> str:
    """`module:attribute` for a function or class, or for an object's class."""
    named: Any = part if hasattr(part, "__qualname__") else type(part)
    return f"{named.__module__}:{named.__qualname__}"


def wanted_by(maker: Callable[..., Any], offered: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the offered keywords for which a class or function has parameters."""
    parameters = inspect.signature(maker).parameters
    return {key: value for key, value in offered.items() if key in parameters}


def describe_failure(error: BaseException) -> str:
    """An exception and the line that raised it, without a traceback."""
    trace = inspect.getinnerframes(error.__traceback__) if error.__traceback__ else []
    where = ""
    if trace:  # code that came to a worker by value has lost its file name, but its module has not
        places = [(Path(at.frame.f_globals.get("__file__") or at.filename), at.lineno) for at in trace]
        own = [place for place in places[1:] if "site-packages" not in place[0].parts]  # not deep in torch
        file, line = (own or places)[-1]
        where = f" ({file.name}, line {line})"
    return f"{type(error).__name__}: {error}{where}"


def typed_setting(text: str) -> Any:
    """A setting as the number or truth value that it spells, or else as text."""
    for convert in int, float, lambda word: {"true": True, "false": False}[word.lower()]:
        try:
            return convert(text)
        except (ValueError, KeyError):
            continue
    return text


def checked_array(
    who: str, function: Callable[[Any], Any], given: object, shape: Mapping[str, int | None], dtype: type
) -> np.ndarray:
    """A copy of what a user's function returns, if it is finite numbers of this shape. None is any length."""
    try:
        answer = function(given)
    except FAILURES as error:
        raise InputError(f"{who} failed: {describe_failure(error)}") from error
    wanted = " × ".join(name if size is None else f"{size} {name}" for name, size in shape.items())
    try:
        with np.errstate(over="ignore"):
            array: np.ndarray = np.asarray(answer).astype(dtype, order="C", casting="same_kind")
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{who} should return numbers, {wanted}, but gave {answer!r:.80}") from None
    sizes = zip(shape.values(), array.shape, strict=False)
    if array.ndim != len(shape) or not all(found if size is None else found == size for size, found in sizes):
        raise InputError(f"{who} should return {wanted}, but gave the shape {array.shape}")
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise InputError(f"{who} gave {'NaN' if np.isnan(array[*place]) else 'infinity'} at {place}")
    return array
