"""Positions and moves in words. Unmarked cards have their holder's back; seats go spring, summer and so on.

A move is one of:  stock spring | take C7@summer | discard C7 | run W C4 C5 C6 | set C2 M2 P2 HB
| on 0 C8 <C3 (lay off on meld 0; `<` is the low end) | steal W@summer M5
"""

from copy import deepcopy

from brute_force import month
from sunwise.envs import make_game
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import card_name, parse_card
from sunwise.envs.seasons.positions import env_at

SEASONS = ["spring", "summer", "autumn", "winter"]
FACES = [f"{suit}{number}" for suit in "CMPS" for number in range(1, 13)] + [
    "NY",
    "SB",
    "SV",
    "HM",
    "HB",
    "W",
    "W",
]


def deck(season):
    return [f"{face}@{season}" for face in FACES]


def names(cards):
    return sorted(map(card_name, cards))


def at(*hands, rules=None, reward="margin", drawn=True, **position):
    """Seat 0 has drawn, unless `drawn` or `player` say otherwise."""
    game = make_game("seasons", players=len(hands), **(rules or {}))
    return env_at(game, hands, env={"reward": reward}, drawn=drawn, **position)


def _steps(view, move):
    verb, *words = move.split()
    if verb == "stock":
        return [actions.stock(words[0])]
    if verb == "take":
        return [actions.take(words[0], deeper="deeper" in words)]
    target = words.pop(0) if verb in ("on", "steal") else None
    cards = [parse_card(word.lstrip("<"), SEASONS.index(view.seasons[view.seat])) for word in words]
    assert all(cards.count(card) <= view.hand.count(card) for card in cards), f"not in the hand: {move}"
    if verb == "discard":
        return [actions.discard(cards[0])]
    if verb == "steal":
        return [actions.steal(target.partition("@")[2]), actions.play(cards[0])]
    if verb == "on":
        ends = [actions.play_low if word.startswith("<") else actions.play for word in words]
        return [
            actions.open_meld(int(target)),
            *(end(card) for end, card in zip(ends, cards, strict=True)),
            actions.COMMIT,
        ]
    first = next(index for index, word in enumerate(words) if month(word))
    opener = actions.new_run(words[first]) if verb == "run" else actions.new_set(month(words[first]))
    earlier = map(actions.play_low if verb == "run" else actions.play, reversed(cards[:first]))
    return [opener, *map(actions.play, cards[first:]), *earlier, actions.COMMIT]


def do(env, moves):
    """Makes moves that are separated by semicolons, and gives the view of the seat then to move."""
    for move in moves.split(";"):
        for action in _steps(env.view(), move):
            env.step(action)
    return env.view()


def allowed(env, move):
    """Whether the masks let one move through. `env` stays as it was."""
    trial = deepcopy(env)
    for action in _steps(env.view(), move):
        if action not in trial.view().legal_actions:
            return False
        trial.step(action)
    return True
