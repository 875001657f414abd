"""Deals of Koi-Koi by card names."""

from sunwise.envs import make, make_game
from sunwise.envs.fishing.scorepad import score
from sunwise.envs.fishing.state import CONTINUE, STOP


def ids(cards):
    return [4 * int(card.split("/")[0]) + int(card.split("/")[1]) - 5 for card in cards.split()]


def lines(cards, continued=0, **options):
    game = make_game("koikoi", **options)
    return score(game, [game.deck.cards[card].name for card in ids(cards)], continued=continued)


def deal(*parts):
    """Two hands, the table and the top of the stock; the other cards follow in order."""
    typed = ids(" ".join(parts))
    return typed + [card for card in range(48) if card not in typed]


def start(cards, dealer=0, **options):
    env = make("koikoi", **options)
    env.reset(seed=0, options={"dealer": dealer, "deals": [cards] * 8})
    return env


def play(env, moves):
    for move in moves.split():
        env.step({"stop": STOP, "koi-koi": CONTINUE}.get(move) or ids(move)[0])
    return env.view()


# Seat 0 takes the Curtain, then the Sake Cup, then the Moon. Nothing else is captured meanwhile.
VIEWINGS = deal(
    "3/1 9/1 8/1 1/3 1/4 2/3 2/4 4/3",
    "5/1 6/1 7/1 10/1 5/2 6/2 7/2 10/2",
    "3/3 9/3 8/3 12/2 12/3 12/4 11/4 11/2",
    "1/1 2/1 4/1 7/3 10/3",
)
TO_THE_CALL = "3/1 5/1 9/1"
