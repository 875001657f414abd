"""`sunwise score`: the scorepad of each game, for cards typed by name."""

import json
from typing import Annotated, Any

import typer

from sunwise.app.terminal import examples, quick_imports

app = typer.Typer(help="Score cards from a real game, line by line.", no_args_is_help=True)

Cards = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CARD]...",
        help="Captured cards, by English or Russian name, in any letter case.",
        show_default=False,
    ),
]
Captures = Annotated[list[str] | None, typer.Option(metavar="CARDS", help="Captured cards, between commas.")]
Rules = Annotated[
    list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help="A rule option; repeatable.")
]
Continued = Annotated[int, typer.Option(help="How often the player has continued in this round.")]
RivalContinued = Annotated[
    bool, typer.Option("--rival-continued", help="Another player has continued, which brings any penalty.")
]
Month = Annotated[
    int | None,
    typer.Option(
        help="The trump month, 1-12. Default: the rule first_month, if you give it. With neither, its "
        "cards are not scored."
    ),
]
AsJson = Annotated[
    bool,
    typer.Option(
        "--json", help="Print JSON: the `total`, and `lines`, which maps each line's name to its points."
    ),
]


def _examples(*commands: str) -> str:
    return examples(*(f"score {command}" for command in commands))


@app.command(
    epilog=_examples(
        'seasons --season winter --run "C11 C12 NY C1"',
        'seasons --season autumn --set "C10 M10 W HB" --hand "P3@spring"',
    )
)
def seasons(
    season: Annotated[str, typer.Option(help="The player's: spring, summer, autumn or winter.")],
    runs: Annotated[
        list[str] | None, typer.Option("--run", metavar="CARDS", help="A run, from low to high; repeatable.")
    ] = None,
    sets: Annotated[
        list[str] | None, typer.Option("--set", metavar="CARDS", help="A set; repeatable.")
    ] = None,
    hand: Annotated[list[str] | None, typer.Option(metavar="CARDS", help="The cards left in hand.")] = None,
    rules: Rules = None,
    as_json: AsJson = False,
) -> None:
    """Score a Seasons area and hand, or name the rule that a meld breaks.

    Cards are a suit (C, M, P, S) and a month, as in C7; NY, SB, SV, HM; HB; and W. C7@winter names a back.
    """
    with quick_imports():
        from sunwise.envs.seasons.scorepad import scorepad

    _print(scorepad(_game("seasons", rules), season, runs or [], sets or [], hand or []), as_json)


@app.command(
    epilog=_examples(
        'dovolno Hive "Birch Sap" Maslenitsa --rival-continued --rule doubling=true --rule penalty=2',
        'dovolno --captures "улей, берёзовый сок" --hand "первый снег"',
    )
)
def dovolno(
    cards: Cards = None,
    captures: Captures = None,
    hand: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CARDS",
            help="The cards in hand, which matter for First Snow. With no captures, this is the dealt "
            "hand, and it is checked for Reaping.",
        ),
    ] = None,
    month: Month = None,
    continued: Continued = 0,
    rival_continued: RivalContinued = False,
    rules: Rules = None,
    as_json: AsJson = False,
) -> None:
    """Score what a «Довольно!» player would get by stopping."""
    with quick_imports():
        from sunwise.envs.fishing.scorepad import score

    game = _game("dovolno", rules)
    taken = [*(cards or []), *(captures or [])]
    _print(score(game, taken, hand or [], _trump(game, month), continued, rival_continued), as_json)


@app.command(
    epilog=_examples('prigorok Boar Fox Hare "First Snow"', 'prigorok --captures "синица, соловей, снегирь"')
)
def prigorok(
    cards: Cards = None, captures: Captures = None, rules: Rules = None, as_json: AsJson = False
) -> None:
    """Score a «Пригорок» player's captures."""
    with quick_imports():
        from sunwise.envs.fishing.scorepad import score

    _print(score(_game("prigorok", rules), [*(cards or []), *(captures or [])]), as_json)


@app.command(
    epilog=_examples(
        "koikoi Boar Deer Butterflies",
        'koikoi Moon "Sake Cup" Curtain --continued 1',
        "koikoi Boar Deer Butterflies Geese --rival-continued --rule style=nintendo",
    )
)
def koikoi(
    cards: Cards = None,
    captures: Captures = None,
    hand: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CARDS",
            help="With no captures: a dealt hand, which is scored if the rules let a lucky hand win.",
        ),
    ] = None,
    month: Month = None,
    continued: Continued = 0,
    rival_continued: RivalContinued = False,
    rules: Rules = None,
    as_json: AsJson = False,
) -> None:
    """Score what a Koi-Koi player would get by stopping."""
    with quick_imports():
        from sunwise.envs.fishing.scorepad import score

    game = _game("koikoi", rules)
    taken = [*(cards or []), *(captures or [])]
    _print(score(game, taken, hand or [], _trump(game, month), continued, rival_continued), as_json)


def _trump(game: Any, month: int | None) -> int | None:
    if month is None and "first_month" in game.options.model_fields_set and game.trump_months:
        return int(game.trump_months[0])
    return month


def _game(name: str, rules: list[str] | None) -> Any:
    from sunwise.configs.io.yaml_files import parse_assignments
    from sunwise.envs import make_game

    return make_game(name, **parse_assignments(rules or [], "--rule"))


def _print(lines: dict[str, int], as_json: bool) -> None:
    total = sum(lines.values())
    if as_json:
        typer.echo(json.dumps({"total": total, "lines": lines}))
        return
    rows = [(name.replace("_", " "), points) for name, points in (*lines.items(), ("Total", total))]
    width = max(len(name) for name, _ in rows)
    for name, points in rows:
        typer.echo(f"{name[0].upper() + name[1:]:<{width}} {points:>5}")
