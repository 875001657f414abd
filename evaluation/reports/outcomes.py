"""A distribution of margins as a small picture, in a terminal."""

import numpy as np

from sunwise.evaluation.statistics import Distribution

_ROWS = 9  # at most
_LONGEST_BAR = 30


def outcome_lines(outcomes: Distribution, stop: float) -> list[str]:
    """A bar for each range of margins after continuing. No range spans zero, or the margin for stopping."""
    margins, chances = np.transpose(outcomes)
    sides = np.sign(margins) + (margins >= stop) + (margins > stop)
    step = 1
    while (
        len(groups := np.unique(bands := 1000 * sides + np.floor((margins - 0.5) / step).clip(-499, 499)))
        > _ROWS
    ):
        step += max(step // 2, 1)
    rows = []
    for group in groups[::-1]:
        own, chance = margins[bands == group], chances[bands == group].sum()
        span = " to ".join(f"{end:+g}" if end else "0" for end in dict.fromkeys([own[0], own[-1]]))
        rows.append((span, chance, "  as for stopping" if own[0] == own[-1] == stop else ""))
    width, most = max(len(span) for span, _, _ in rows), max(chance for _, chance, _ in rows)
    bars = [
        (
            f"  {span:>{width}} {f'{chance:.0%}' if chance >= 0.005 else '<1%':>4} "
            f"{'█' * round(_LONGEST_BAR * chance / most)}{note}"
        )
        for span, chance, note in rows
    ]
    return [f"Stopping is a sure margin of {stop:+g}. If you continue, it is:", *map(str.rstrip, bars)]
