"""A small card game with all the optional parts: fixed deals, records, pictures and a place at the table.

    python tricks.py
    sunwise play tricks:Tricks search --terminal --save match.jsonl
    sunwise --game tricks:Tricks replay match.jsonl --gif match.gif

Each player gets three of the cards 1 to 9. The higher of two cards takes the trick, and its player leads to
the next. A trick is worth a point. A card's id, which is also the action that plays it, is its number.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sunwise.app.table.moves import Gesture, Moves, Offer, Scene
from sunwise.configs.errors import InputError
from sunwise.envs import View
from sunwise.envs.art.artist import Artist, Canvas
from sunwise.envs.art.boards import read_board
from sunwise.envs.art.shapes import box, label
from sunwise.envs.authoring import (
    NOBODY,
    Array,
    Deal,
    Game,
    Options,
    Record,
    Verbs,
    derive,
    end_round,
    kernel,
    narrate_openly,
    register_game,
    scratch,
    shuffle,
    start_round,
    start_view,
    state_dtype,
)

CARDS, HAND = 9, 3
UNSEEN, PLAYED = 2, 3  # where a card is, if not in the hand of seat 0 or 1


@kernel
def draw(state: Record, seat: int, key: int) -> None:
    """Gives a seat as many unseen cards as it should hold."""
    pool, count = scratch(CARDS, np.int8), 0
    for card in range(1, CARDS + 1):
        if state.places[card] == UNSEEN:
            pool[count], count = card, count + 1
    shuffle(pool, count, key)
    for at in range(state.held[seat]):
        state.places[pool[at]] = seat


def begin(state: Record, rules: Record, key: int, setup: Record) -> None:
    state.key, state.seat = key, NOBODY


def deal(state: Record, rules: Record, setup: Record) -> None:
    key = start_round(state, state.round % 2)
    for card in range(1, CARDS + 1):
        state.places[card] = UNSEEN
    for seat in range(2):
        state.held[seat], state.tricks[seat], state.shown[seat] = HAND, 0, 0
        if setup.cards[0]:
            for at in range(HAND):
                state.places[setup.cards[seat * HAND + at]] = seat
        else:
            draw(state, seat, derive(key, seat))


def legal(state: Record, rules: Record, actions: Array) -> int:
    count = 0
    for card in range(1, CARDS + 1):
        if state.places[card] == state.player:
            actions[count], count = card, count + 1
    return count


def play(state: Record, rules: Record, action: int) -> None:
    seat, rival = state.player, 1 - state.player
    state.places[action], state.shown[seat] = PLAYED, action
    state.held[seat] -= 1
    if state.held[seat] < state.held[rival]:  # it was the lead
        state.player, state.shown[rival] = rival, 0
        return
    state.player = seat if action > state.shown[rival] else rival
    state.tricks[state.player] += 1
    if not state.held[seat]:
        for each in range(2):
            state.scores[each] += state.tricks[each]
        end_round(state, 2, state.round == rules.rounds)


def conceal(state: Record, rules: Record, seat: int) -> None:
    start_view(state, seat)
    for card in range(1, CARDS + 1):
        if state.places[card] == 1 - seat:
            state.places[card] = UNSEEN


def resample(view: Record, rules: Record, key: int) -> None:
    draw(view, 1 - view.seat, derive(key, 0))
    view.key, view.seat = derive(key, 1), NOBODY


def hand_of(record: np.void, seat: int) -> list[int]:
    return [card for card in range(1, CARDS + 1) if record["places"][card] == seat]


class TricksArtist(Artist):
    def name(self, game: Game, card: int, language: str) -> str:
        return str(card)

    def face(self, game: Game, card: int, language: str) -> list[Any]:
        return box(0, 0, 100, 150, "#fbf5e6", r=8) + label(str(card), 50, 100, 70)

    def back(self, back: int, language: str) -> list[Any]:
        return box(0, 0, 100, 150, "#c62f2f", r=8)

    def board(self, view: View) -> dict[str, Any]:
        record, seats = view.record, []
        for seat in range(2):
            hand = hand_of(record, seat)
            backs = [-1] * (int(record["held"][seat]) - len(hand))
            seats.append(
                {"hand": hand + backs} | {key: int(record[key][seat]) for key in ("shown", "tricks")}
            )
        return {"seats": seats}

    def height(self, game: Game) -> int:
        return 2 * 150

    def draw(self, canvas: Canvas, game: Game, board: dict[str, Any], titles: list[str]) -> None:
        for seat, own in enumerate(board["seats"]):
            top = 48 + 150 * seat
            canvas.panel(top, 150, titles[seat], to_move=board["mover"] == seat)
            canvas.row(own["hand"], 16, top + 36, room=220, width=64)
            if own["shown"]:
                canvas.card(own["shown"], 448, top + 36, width=64)
            canvas.text(f"tricks: {own['tricks']}", 800, top + 72)


class TricksMoves(Moves):
    def offer(self, view: View, actions: Sequence[int]) -> Offer:
        cards = list(actions)
        return Offer(Gesture(kind="card", cards=cards), {"verb": "play", "cards": cards}, tuple(actions))

    def offers(self, view: View) -> list[Offer]:
        return [self.offer(view, [action]) for action in view.legal_actions]

    def why_not(self, view: View, gesture: Gesture) -> str:
        return "play_a_card"

    def scenes(self, before: View, after: View, mover: int, actions: Sequence[int]) -> list[Scene]:
        return [Scene(read_board(after), {"verb": "play", "seat": mover, "cards": list(actions)})]

    def score_lines(self, view: View, seat: int, points: int) -> dict[str, int]:
        return {"tricks": points}


class TricksOptions(Options):
    rounds: Annotated[int, Field(ge=1, le=1000)] = 2


@register_game
class Tricks(Game):
    name = "tricks"
    title = "Tricks"
    options_schema = TricksOptions
    num_actions = num_cards = CARDS + 1
    state_dtype = state_dtype(
        2, [("places", "i1", CARDS + 1), ("held", "i1", 2), ("shown", "i1", 2), ("tricks", "i1", 2)]
    )
    setup_dtype = np.dtype([("cards", "i1", 2 * HAND)])
    verbs = Verbs(begin, deal, legal, play, conceal, resample, narrate=narrate_openly)
    art, table_moves = TricksArtist(), TricksMoves()

    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        """`reset(options={"cards": [1, 5, 9, 2, 3, 4]})` gives seat 0 the first three."""
        setup = np.zeros(1, self.setup_dtype)
        if (cards := options.get("cards")) is not None:
            # Compiled code checks no bounds, and a record may come from anywhere.
            if len(cards) != 2 * HAND or sum(card in cards for card in range(1, CARDS + 1)) != 2 * HAND:
                raise InputError(f"cards should be {2 * HAND} different numbers from 1 to {CARDS}")
            setup["cards"] = cards
        return setup

    def dealt_cards(self, state: np.void) -> list[int]:
        return hand_of(state, 0) + hand_of(state, 1)

    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        return self.parse_setup({"cards": deal.cards})

    def action_name(self, action: int) -> str:
        return str(action)

    def render(self, record: np.void) -> str:
        return "\n".join(
            f"player_{seat}: hand {hand_of(record, seat) or '-'}, played {record['shown'][seat] or '-'}, "
            f"tricks {record['tricks'][seat]}, total {record['scores'][seat]}"
            for seat in range(2)
        )


if __name__ == "__main__":
    from sunwise import load_agent, make

    env = make("tricks", rounds=1, render_mode="rgb_array")
    env.reset(seed=0, options={"cards": [1, 5, 9, 2, 3, 4]})
    agent = load_agent("search", env, 0)
    while not env.view().over:
        env.step(agent.act(env.view()))
    print(env.record().rounds[0])
    print("A picture of the table has the shape", np.shape(env.render()))
