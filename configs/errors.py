"""The error for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 20


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with status 2."""


def unknown(what: str, name: object, choices: Iterable[str]) -> str:
    """Words for a name that is not among `choices`, with the nearest one or else a list of them."""
    choices = list(choices)
    folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(str(name).casefold(), folded, n=1)
    listed = ", ".join(choices[:MOST_LISTED])
    if len(choices) > MOST_LISTED:
        listed += f" and {len(choices) - MOST_LISTED} more"
    hint = f"did you mean {folded[near[0]]!r}?" if near else f"choose from {listed}"
    return f"unknown {what} {name!r}; {hint}"
