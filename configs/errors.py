"""The error for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 20


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with status 2."""


def short_list(names: Iterable[str], most: int = MOST_LISTED) -> str:
    """Names between commas, for a message. Those after the first `most` are only counted."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def unknown(what: str, name: object, choices: Iterable[str]) -> str:
    """Words for a name that is not among `choices`, with the nearest one or else a list of them."""
    choices = list(choices)
    folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(str(name).casefold(), folded, n=1)
    hint = f"did you mean {folded[near[0]]!r}?" if near else f"choose from {short_list(choices)}"
    return f"unknown {what} {name!r}; {hint}"
