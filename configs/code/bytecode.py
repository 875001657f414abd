"""What a function's bytecode reads, changes and imports."""

import dis
import hashlib
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_MUTATORS = {
    "add",
    "append",
    "appendleft",
    "clear",
    "extend",
    "insert",
    "pop",
    "remove",
    "setdefault",
    "update",
}


class Bytecode(NamedTuple):
    """With the functions and comprehensions inside it."""

    digest: str  # comments, docstrings and line numbers make no difference to it
    globals: tuple[str, ...]
    names: tuple[str, ...]  # of attributes too
    written: frozenset[str]  # the variables that it sets or adds to, unless it is a constructor
    imports: frozenset[str]


@lru_cache(maxsize=4096)
def read_bytecode(code: CodeType) -> Bytecode:
    steps = [step for step in dis.get_instructions(code) if step.opname != "NOP"]
    inner = [read_bytecode(each) for each in code.co_consts if isinstance(each, CodeType)]
    facts = code.co_argcount, code.co_exceptiontable, [*map(_step, steps)], [each.digest for each in inner]
    read = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    imports = frozenset(step.argval for step in steps if step.opname == "IMPORT_NAME")
    written = frozenset() if code.co_name in ("__init__", "__post_init__") else _written(code, steps)
    return Bytecode(
        digest=hashlib.sha256(ascii(facts).encode()).hexdigest(),
        globals=tuple(dict.fromkeys([*read, *(name for each in inner for name in each.globals)])),
        names=tuple(dict.fromkeys([*code.co_names, *(name for each in inner for name in each.names)])),
        written=written.union(*(each.written for each in inner)),
        imports=imports.union(*(each.imports for each in inner)),
    )


def _step(step: dis.Instruction) -> tuple[str, object]:
    """In a form that is the same in every process."""
    if isinstance(step.argval, frozenset):
        return step.opname, sorted(map(repr, step.argval))
    return step.opname, None if isinstance(step.argval, CodeType) else step.argval


def _written(code: CodeType, steps: list[dis.Instruction]) -> frozenset[str]:
    """All the steps of `self.seen.add(…)` or `cache[key] = …` begin at one place in the source."""
    written: set[str] = set()
    loaded: dict[object, str] = {}  # the latest name, by place
    for step in steps:
        place = step.positions and (step.positions.lineno, step.positions.col_offset)
        is_method = step.opname in ("LOAD_METHOD", "LOAD_ATTR") and step.argval in _MUTATORS
        is_outer = step.opname == "STORE_DEREF" and step.argval in code.co_freevars
        if is_outer or step.opname in ("STORE_GLOBAL", "STORE_ATTR"):
            written.add(step.argval)
        elif (is_method or step.opname == "STORE_SUBSCR") and place in loaded:
            written.add(loaded[place])
        elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR"):
            loaded[place] = step.argval
    return frozenset(written)
