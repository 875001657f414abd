"""`sunwise advise`, and the flags with which a position is typed."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from sunwise.app.terminal import (
    AsJson,
    Goal,
    Rules,
    Seed,
    escaped,
    examples,
    print_json,
    print_table,
    quick_imports,
    rule_options,
)
from sunwise.configs.errors import InputError

app = typer.Typer()


def typed(words: str, metavar: str = "CARDS") -> Any:
    return typer.Option(metavar=metavar, help=words)


def position_flags(file: Path | None, flags: dict[str, Any]) -> dict[str, Any]:
    """Those that were given. They cannot be mixed with a file."""
    given = {key: value for key, value in flags.items() if value is not None}
    if file is not None and given:
        raise InputError(
            f"give the position as a file or as flags, not both; put {', '.join(given)} in the file"
        )
    return given


@app.command(
    epilog=examples(
        'advise dovolno --hand "Titmouse, Thaw, Nightingale, Grasshopper, Boar, Fox, Hare, Bee" '
        '--table "Hive, Birch Sap, Spruce 1, Lilac 1, Jasmine 1, Maple 1, Oak 1, Rowan 1"',
        'advise seasons --phase play --hand "C4 C5 C6 C7 M7 P7 W S1 S2 M11" --piles "S8 C2; P9" '
        '--rival "M3 M4 M5 M6" --holds 7',
        "advise koikoi position.yaml --reward win --json",
    )
)
def advise(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME", help="dovolno, prigorok, seasons or koikoi.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The position, instead of flags.")
    ] = None,
    hand: Annotated[
        str | None, typed("Your hand: names between commas, or in Seasons codes such as C7. Required.")
    ] = None,
    table: Annotated[str | None, typed("Fishing: the cards on the table. Required.")] = None,
    captures: Annotated[str | None, typed("Fishing: all your captures, plain cards too.")] = None,
    rival: Annotated[str | None, typed("The captures, or the melds, of the player who moves next.")] = None,
    rival2: Annotated[str | None, typed("Those of the player after that.")] = None,
    rival3: Annotated[str | None, typed("Those of the third rival.")] = None,
    rival4: Annotated[str | None, typed("«Пригорок»: those of the fourth rival.")] = None,
    rival5: Annotated[str | None, typed("«Пригорок»: those of the fifth rival.")] = None,
    rival6: Annotated[str | None, typed("«Пригорок»: those of the sixth rival.")] = None,
    pending: Annotated[
        str | None,
        typed(
            "Fishing: a played or drawn card that must take one of two table cards. Leave --phase "
            "out, and name the card nowhere else.",
            "CARD",
        ),
    ] = None,
    new: Annotated[
        str | None,
        typed(
            "Fishing: the table cards laid since the last rival's turn, or none. That rival left the "
            "others lying there, which says something about its hand. Default: not known."
        ),
    ] = None,
    continued: Annotated[
        str | None,
        typed(
            "Fishing: how often each player has continued in this round, you first. It changes the "
            "points in Koi-Koi, and with continue_bonus or penalty. Default: 1 for a player with an "
            "earlier combination, and otherwise 0.",
            "N,N",
        ),
    ] = None,
    dealer: Annotated[
        str | None,
        typer.Option(
            help="Fishing: you, rival, rival2 and so on. Default: found by counting the face-up cards."
        ),
    ] = None,
    melds: Annotated[
        str | None, typed("Seasons: your melds, between semicolons. Write a run from low to high.")
    ] = None,
    piles: Annotated[
        str | None, typed("Seasons: each seat's discards, yours first, each with its top last.")
    ] = None,
    holds: Annotated[
        str | None, typed("Seasons: how many cards each rival holds. Default: 12.", "N,N")
    ] = None,
    known: Annotated[
        str | None, typed("Seasons: the cards in each rival's hand that you saw it take.")
    ] = None,
    foreign: Annotated[
        str | None,
        typed(
            "Seasons, after the first round: the unseen cards of other backs in each seat's deck, "
            "yours first."
        ),
    ] = None,
    phase: Annotated[
        str | None,
        typer.Option(
            help="Fishing: play before your turn, or call after it; by default whichever fits the cards, "
            "and required if both do. Seasons: draw, or play if you have drawn; required."
        ),
    ] = None,
    totals: Annotated[
        str | None,
        typed(
            "Each player's total before this round, yours first. It needs --round. Default: the "
            "starting totals.",
            "N,N",
        ),
    ] = None,
    number: Annotated[
        int | None,
        typer.Option(
            "--round", help="The round, which sets the rounds left and the trump month. Default: 1."
        ),
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="Seats at the table. Default: as many as are named, or 2.")
    ] = None,
    rules: Rules = None,
    agent: Annotated[
        str | None, typer.Option(help="Who plays on for you. Default: ppo, or hard with --reward win.")
    ] = None,
    rivals: Annotated[str | None, typer.Option(help="Who plays the other seats. Default: the agent.")] = None,
    reward: Goal = "margin",
    samples: Annotated[
        int | None, typer.Option(help="Deals of the hidden cards. Default: up to 2000.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Value every legal move of a typed position, and explain the best one.

    You are the player to move, and the rivals follow you in turn order. Give the position either as options
    or as a YAML file, whose keys are the options' names.
    """
    with quick_imports():
        from sunwise.envs.positions import typed_view
        from sunwise.evaluation.moves import value_moves
        from sunwise.evaluation.reports.outcomes import outcome_lines

    options = [str(option.name) for option in context.command.params]  # from --hand to --totals
    flags = {key: context.params[key] for key in options[options.index("hand") : options.index("number")]}
    flags = position_flags(file, flags | {"round": number, "rules": rule_options(rules, players) or None})
    if file is None and "hand" not in flags:
        raise InputError("give a position file, or flags: --hand, and all the cards that lie face up")
    view = typed_view(game, file or flags)
    with redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        valued = value_moves(view, agent, rivals, samples, seed, reward)
    if as_json:
        print_json(valued.summary())
        return
    print(*map(escaped, [*str(view).split("\n"), "", valued.verdict()]), sep="\n")
    for first, *twins in (map(valued.moves.__getitem__, group) for group in valued.shortlist[1:]):
        alike = f" (and {len(twins)} like it)" if twins else ""
        print(escaped(f"- {first.name}{alike}: {first.reason}"))
    print_table(valued.table())
    named = {move.name: move for move in valued.moves}
    if set(named) == {"stop", "continue"}:
        print("", *outcome_lines(named["continue"].outcomes, named["stop"].margin.value), sep="\n")
