"""The variables through which users' code reaches its data."""

import weakref
from typing import Any, NamedTuple


class Variable(NamedTuple):
    """A name in a module, a class, a function or an object, or a cell of a closure."""

    owner: Any  # a module is given as its dictionary
    name: str
    is_shared: bool = True  # whether copies of an object would still share it

    def get(self) -> Any:
        return self.owner[self.name] if type(self.owner) is dict else getattr(self.owner, self.name)

    def set(self, value: Any) -> None:
        if type(self.owner) is dict:
            self.owner[self.name] = value
        elif isinstance(self.owner, type):
            setattr(self.owner, self.name, value)
        else:
            object.__setattr__(self.owner, self.name, value)  # even if it is frozen


class ByVariable:
    """A note for each variable, which lasts as long as its owner."""

    def __init__(self) -> None:
        self._notes: dict[int, tuple[object, dict[str, Any]]] = {}

    def of(self, variable: Variable) -> dict[str, Any]:
        """The notes of its owner, by name."""
        key = id(variable.owner)
        if key not in self._notes:
            try:
                keeper: object = weakref.finalize(variable.owner, self._notes.pop, key)
            except TypeError:
                keeper = variable.owner  # so that its id is never used again
            self._notes[key] = keeper, {}
        return self._notes[key][1]
