"""Seats at a table: who comes next, and who is ahead."""

from sunwise.envs.compile.bits import bit
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array


@kernel
def seat_after(seat: int, steps: int, players: int) -> int:
    """For fewer steps than players. A remainder would cost a division."""
    return seat + steps if seat + steps < players else seat + steps - players


@kernel
def leaders(points: Array) -> int:
    """Bits of the seats with the most points."""
    most, seats = points[0], 0
    for seat in range(len(points)):
        if points[seat] > most:
            most, seats = points[seat], 0
        if points[seat] == most:
            seats |= bit(seat)
    return seats
