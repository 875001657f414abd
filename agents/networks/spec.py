"""What a torch network is made from: a model, its keywords and an encoder. Torch is not imported here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from sunwise.configs.code.parts import import_part, part_name
from sunwise.configs.errors import InputError, unknown

SCORER = "scorer"  # the default network, which is compiled
MLP = "mlp"  # the one torch model that is built in


def name_of(part: object) -> str:
    """A part's name, whether it is given by that name or as an object."""
    return part if isinstance(part, str) else part_name(part)


def is_private(name: str) -> bool:
    """Whether only the program that defined this part can find it."""
    return name.startswith("__main__:") or "<" in name


def loaded(part: Any, what: str) -> Any:
    """The object behind `module:attribute`. A built-in part stays a name, and an object stays itself."""
    if not isinstance(part, str) or ":" not in part:
        return part
    try:
        return import_part(part, what)
    except InputError as error:
        if not is_private(part):
            raise
        raise InputError(
            f"the {what} {part} was defined in a script, a notebook or a function, so no other program "
            "can find it; move it into a module, and name it as module:attribute"
        ) from error


@dataclass(frozen=True)
class NetworkSpec:
    """It holds the code itself, so it can go to a worker that has none of the user's files."""

    model: Any  # MLP, a class or function that makes a module, or a module to copy
    model_name: str
    keywords: Mapping[str, Any]
    encoder: Any  # as `make_encoder` takes it
    encoder_name: str
    seed: int = 0  # of the constructor's draws, some of which it may keep outside its weights

    @classmethod
    def of(cls, model: Any, keywords: Mapping[str, Any], encoder: Any, seed: int = 0) -> Self:
        """From names or objects. It imports what they name."""
        if isinstance(model, str) and model != MLP and ":" not in model:
            raise InputError(unknown("network", model, [SCORER, MLP]) + " (or module:attribute)")
        model_name, encoder_name = name_of(model), name_of(encoder)
        return cls(
            loaded(model, "network"), model_name, keywords, loaded(encoder, "encoder"), encoder_name, seed
        )
