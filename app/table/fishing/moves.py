"""Moves in the fishing games, where each is one step of the engine."""

from collections.abc import Sequence
from typing import Any

from sunwise.app.table.fishing import rules as fishing_rules
from sunwise.app.table.moves import Form, Gesture, Moves, Offer, Scene, Topics
from sunwise.app.table.words import Event
from sunwise.configs.errors import InputError
from sunwise.envs import Game
from sunwise.envs.art.boards import Board, read_board
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.calls import at_call, has_calls, stopped
from sunwise.envs.fishing.game import FishingGame, KoiKoi
from sunwise.envs.fishing.limits import DealError
from sunwise.envs.fishing.options import HOUSE_RULES
from sunwise.envs.fishing.state import CARDS, CONTINUE, NO_CARD, STOP
from sunwise.envs.fishing.view import FishingView
from sunwise.evaluation.moves.trials import Trial
from sunwise.evaluation.moves.values import Valuation

_CALLS = {STOP: "stop", CONTINUE: "continue"}
_REAPINGS = {STOP: "reap", CONTINUE: "decline"}


def _landed(board: Board, mover: int, card: int, took: list[int]) -> Board:
    """The board once the card on the spot has gone to the table, or to the captures with what it took."""
    seats = [dict(seat) for seat in board["seats"]]
    seats[mover]["captures"] = sorted(seats[mover]["captures"] + ([card, *took] if took else []))
    table = sorted(set(board["table"]) - set(took)) if took else sorted([*board["table"], card])
    return board | {"seats": seats, "table": table, "spot": None, "marked": []}


class FishingMoves(Moves):
    house_rules = HOUSE_RULES

    def offer(self, view: FishingView, actions: Sequence[int]) -> Offer:
        (action,) = actions
        if action < CARDS:
            event = {"verb": "play" if view.phase == "play" else "choose", "cards": [action]}
            event |= {"takes": view.matches(action)} if view.phase == "play" else {}
            return Offer(Gesture(kind="card", cards=[action]), event, (action,))
        kind: Any = _CALLS[action]
        verb = _REAPINGS[action] if view.phase == "reaping" else kind
        return Offer(Gesture(kind=kind), {"verb": verb}, (action,))

    def offers(self, view: FishingView) -> list[Offer]:
        return [self.offer(view, [action]) for action in view.legal_actions]

    def why_not(self, view: FishingView, gesture: Gesture) -> str:
        return {"play": "play_a_card", "take": "choose_a_match"}.get(view.phase, "answer_the_call")

    def topics(self, game: FishingGame) -> Topics:
        return fishing_rules.topics(game)

    def adapted_form(self, game: FishingGame, form: Form) -> Form:
        form = form | {"deals": game.deals}
        if isinstance(game, KoiKoi):
            rules = {rule["name"]: rule for rule in form["rules"]}
            form["styles"] = {
                style: game.options.model_copy(update={"style": style}).defaults() | {"style": style}
                for style in rules["style"]["choices"]
            }
            if not game.trump_months:
                form["rules"].remove(rules["first_month"])
        return form

    def why_not_rules(self, error: InputError) -> str:
        causes = {"starting_points": "starting_points", "a round could pay": "too_many_points"}
        named = (code for words, code in causes.items() if words in str(error))
        return "deal" if isinstance(error, DealError) else next(named, "rules")

    def has_calls(self, game: Game) -> bool:
        return has_calls(game)

    def is_call(self, view: FishingView) -> bool:
        return bool(at_call(view.batch)[0])

    def call_figures(self, trial: Trial, valuation: Valuation) -> dict[str, Any]:
        values = {move.actions: move for move in valuation.moves}
        stop, more = values[STOP,], values[CONTINUE,]
        wins, loses, drawn = trial.stop_chances(trial.moves.index(more.actions))
        margin, *ends = more.margin
        endings = {"wins": wins, "loses": loses, "drawn": drawn}
        return {
            "agent": valuation.basis.agent,
            "points": int(stopped(trial.view.batch)[1][0, trial.view.seat]),
            "stop": {"margin": stop.margin.value, "match": stop.match.value},
            "continue": {"margin": margin, "interval": ends, "match": more.match.value, **endings},
            "outcomes": more.outcomes,
        }

    def endings(self, before: FishingView, after: FishingView, mover: int) -> list[Event]:
        return fishing_rules.endings(before, after, mover)

    def is_private(self, view: FishingView, action: int) -> bool:
        return view.phase == "reaping" and action == CONTINUE

    def scenes(
        self, before: FishingView, after: FishingView, mover: int, actions: Sequence[int]
    ) -> list[Scene]:
        (action,), last = actions, read_board(after)
        if action >= CARDS:
            verb = (_CALLS if before.phase == "call" else _REAPINGS)[action]
            return [Scene(last, {"verb": verb, "seat": mover})]

        # The engine plays a card and turns up the next in one step, but people need to see each in turn.
        board, scenes = read_board(before), []
        gained = set(after.captures[mover]) - set(before.captures[mover])
        if before.pending is None:
            board["seats"][mover] |= {key: last["seats"][mover][key] for key in ("hand", "hidden")}
            turned = [(action, "play", before.matches(action))]
        else:
            from_hand = before.record["drawn_card"] == NO_CARD
            turned = [(before.pending, "play" if from_hand else "turn", [action])]
        if after.stock_size < before.stock_size:
            drawn, (first, _, first_took) = int(after.record["drawn_card"]), turned[0]
            earlier = {first, *first_took} if first_took else set()
            turned.append((drawn, "turn", sorted(gained - earlier - {drawn})))
        for place, (card, verb, took) in enumerate(turned):
            if card == after.pending:
                break
            board = board | {
                "spot": card,
                "marked": took,
                "stock": last["stock"] if place else board["stock"],
            }
            event = {"verb": f"{verb}_take" if took else verb, "seat": mover, "cards": [card], "took": took}
            scenes.append(Scene(board, event))
            board = _landed(board, mover, card, took)
        if fishing_rules.was_forced(before, after, mover):
            scenes.append(Scene(last, {"verb": "forced", "seat": mover}))
        return scenes

    def score_lines(self, view: FishingView, seat: int, points: int) -> dict[str, int]:
        game = view.game
        assert isinstance(game, FishingGame)
        # A rival's captures may show more than it scored, if First Snow is in its hand.
        worth = game.dealt_lines | game.standing(view.record, seat)[1]
        made = [game.lines[line] for line in members(view.record["made"][seat])]
        lines = {name: int(worth.get(name, points)) for name in made}
        if game.rules["has_calls"][0] and made and made[0] in worth:
            return game.with_stakes(view.record, seat, lines)
        if rest := points - sum(lines.values()):
            lines["payment" if game.rules["has_calls"][0] else "card_values"] = rest
        return lines


MOVES = FishingMoves()
