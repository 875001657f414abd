"""The base of every validated setting: lenient about spelling, strict about meaning."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Annotated, Any, Self, TypeGuard, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from sunwise.configs.errors import InputError, unknown

_MOST_DIGITS = 100


def fold(name: str) -> str:
    """A name with case, quotes, spacing and ё set aside, for comparing."""
    name = unicodedata.normalize("NFC", name)  # macOS may write й and ё as two characters
    words = re.sub(r"[«»\"“”!]", "", name).casefold().replace("ё", "е").replace("’", "'")
    return " ".join(words.split())


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    """Any sequence but text counts as a list, such as a tuple, a range or one from Hydra."""
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


class BeforeComma(str):
    """The 1 of `[1,5]`. Only its key's type can tell whether that comma might be a decimal one."""

    after: str  # the 5


def has_number_comma(text: str) -> bool:
    """Whether this is one number, written with a decimal comma or with commas between thousands."""
    return bool(re.fullmatch(r"[-+]?[\d,]*,\d+(\.\d+)?([eE][-+]?\d+)?", text))


def comma_advice(number: str) -> str:
    return f"{number!r} has a comma; write decimals as 0.5 and thousands as 1_000"


def _ambiguity(first: BeforeComma) -> ValueError:
    """The advice needs no spaces or brackets, so it holds on the command line as well as in a file."""
    both = f"{first},{first.after}"
    if re.match(r"0\d", first.after):
        return ValueError(comma_advice(both))
    return ValueError(
        f"{both!r} could be one number or two; "
        f"write {first}.{first.after} for one, or {first}.0,{first.after} for two"
    )


def _real(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {value}")
    if isinstance(value, BeforeComma):
        raise _ambiguity(value)
    if isinstance(value, str):
        if has_number_comma(value):
            raise ValueError(comma_advice(value))
        try:
            return float(value.replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            raise ValueError(f"should be a number, not {value!r}") from None
    return value


def _whole(value: Any) -> Any:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, BeforeComma) and re.match(r"[-+]?(\d+,0\d|[1-9],\d+[eE])", f"{value},{value.after}"):
        raise _ambiguity(value)  # 10,000 and 1,5e6 are whole numbers either way
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(_\d+)*", value):
        if len(value) > _MOST_DIGITS:
            raise ValueError("has too many digits")
        return int(value)  # exact, where a float would round a long seed
    return _real(value)


Real = Annotated[float, BeforeValidator(_real)]
Whole = Annotated[int, BeforeValidator(_whole)]
# Add to a Literal or str to accept any letter case: Annotated[Literal["hand", "never"], AnyCase].
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)


class Schema(BaseModel):
    """Frozen settings that refuse unknown keys. Build them with `parse`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known: dict[str, Any] = {}
        for key, value in data.items():
            name = fold(str(key))
            if name not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
            if name in known:
                raise ValueError(f"the key {name!r} is repeated")
            known[name] = list(value) if is_list(value) else value
        return {
            name: value for name, value in known.items() if value is not None or not cls._is_section(name)
        }

    @classmethod
    def _is_section(cls, name: str) -> bool:
        """Whether a key holds `key: value` lines. With none under it, it is as if it were left out."""
        kind = cls.model_fields[name].annotation
        return get_origin(kind) is dict or isinstance(cls.model_fields[name].default, Schema)

    @classmethod
    def parse(cls, data: Mapping[str, Any], source: str) -> Self:
        """Validates `data`, or raises an InputError that names `source` and the key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
        key = ".".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"])
        if first["type"] == "value_error":
            problem = first["msg"].removeprefix("Value error, ")
        elif first["type"] == "missing":
            problem = "this key is required"
        elif first["type"] == "model_type":
            problem = f"should hold `key: value` lines, not {first['input']!r:.60}"
        else:
            problem = f"{first['msg'].removeprefix('Input ')}, not {first['input']!r:.60}"
        raise InputError(": ".join(part for part in (source, key, problem) if part))


def check_format(data: Mapping[str, Any], newest: int, source: str) -> None:
    """Refuses a newer file before its unknown keys can give a misleading error."""
    for found in (str(value) for key, value in data.items() if fold(str(key)) == "format"):
        number = 0.0
        with suppress(ValueError):  # the file's schema names that mistake
            number = float(found)
        if number > newest:
            raise InputError(
                f"{source} has format {found:.20}, but this Sunwise reads up to {newest}; upgrade it"
            )


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """Checks an integer argument of a public function."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):
        limits = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{name} should be a whole number {limits}, not {value!r}")
    return int(value)
