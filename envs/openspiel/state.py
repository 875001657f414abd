"""A match as an OpenSpiel state, and what each seat observes of it."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from itertools import takewhile
from random import Random
from typing import Any, NoReturn, Self

import numpy as np
import pyspiel

from sunwise.configs.errors import InputError
from sunwise.envs.core.events import events_text
from sunwise.envs.core.game import Game
from sunwise.envs.core.rewards import margins
from sunwise.envs.core.tables import Tables, checked_actions
from sunwise.envs.core.verbs import ROUND_OVER
from sunwise.envs.core.view import View
from sunwise.envs.openspiel.dealing import DEALINGS, Dealing, Odds

_LANE = np.zeros(1, np.int64)
_TRIES = 200
NO_TENSOR = (
    "a Sunwise game has no information state tensor; use information_state_string, or observation_tensor, "
    "which does not recall earlier moves"
)


class _Match:
    """All that a state holds. OpenSpiel clones a state by copying its attributes deeply."""

    def __init__(self, tables: Tables, starter: int | None, dealt: bool, one_round: bool = False) -> None:
        self.tables, self.starter, self.one_round = tables, starter, one_round
        self.dealing: Dealing | None = None
        self.dealt: Dealing | None = None  # of the present round
        self.is_imagined = dealt  # so that its history does not begin with a deal
        self.is_trusted = False  # whether outcomes go unchecked, as when a history is played again
        self._odds: Odds = {}
        if not dealt:
            self.shuffle()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = copy(self)
        other.tables = self.tables.take(_LANE)
        if self.dealing:
            other.dealing = copy(self.dealing)
            other.dealing.drawn = self.dealing.drawn.copy()
        return other

    def shuffle(self) -> None:
        self.dealing = DEALINGS[self.tables.game.engine](self.tables, self.starter)

    @property
    def odds(self) -> Odds:
        """Of the next chance event."""
        if self.dealing and not self._odds:
            self._odds = self.dealing.odds()
        return self._odds

    def draw(self, dealing: Dealing, outcome: int) -> None:
        if not self.is_trusted and outcome not in self.odds:
            raise InputError(f"{outcome} is not among the chance outcomes, {sorted(self.odds)}")
        dealing.drawn.append(outcome)
        self._odds = {}
        if not dealing.is_complete:
            return
        setup = self.tables.game.setup_for(self.tables.states[0], dealing.deal())
        self.dealing, self.dealt = None, dealing
        if self.tables.states["round"][0]:
            self.tables.deal(setup)
        else:
            self.tables.begin(_LANE, _LANE, setup)

    def view(self, seat: int) -> View | None:
        """None before the first deal."""
        return self.tables.views(_LANE, np.array([seat]))[0] if self.tables.states["round"][0] else None


class SpielState(pyspiel.State):
    """Players are seats, and actions have their usual numbers. A seat's return is its margin at the end."""

    @cached_property
    def _match(self) -> _Match:
        """Made on first use, since a clone starts as a new state and is then given another's."""
        game = self.get_game()
        return _Match(Tables(game.game, 1), game.starter, dealt=False)

    @classmethod
    def imagined(cls, game: pyspiel.Game, view: View, seed: int, one_round: bool = False) -> Self:
        """A state that this view's seat cannot tell from its own. Its `history()` starts empty.

        With `one_round`, it ends with the round, and its information states leave earlier rounds out.
        """
        state = cls(game)
        state._match = _Match(Tables.resampled(view.batch, np.array([seed])), None, True, one_round)
        return state

    def view(self, player: int | None = None) -> View:
        """What a seat knows (default: the one to move), for a Sunwise agent to act on."""
        seat = self.current_player() if player is None else player
        if seat not in range(self.num_players()) or not (view := self._match.view(seat)):
            raise InputError(f"there is no view for player {seat} here; one needs a seat, and a deal")
        return view

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Self:
        if self.current_player() < 0:
            raise InputError("only a state in which a seat is to move can be resampled")
        match, view, seed = self._match, self.view(player), int(sampler() * 2**53)
        if match.is_imagined or not match.dealt:
            return self.imagined(self.get_game(), view, seed, match.one_round)
        moves = list(takewhile(lambda each: each.player >= 0, reversed(self.full_history())))[::-1]
        before, chance = type(self)(self.get_game()), Random(seed)
        before._match.is_trusted = True
        for action in self.history()[: -len(moves) - len(match.dealt.drawn)]:
            before.apply_action(action)
        for _ in range(_TRIES):
            imagined = Tables.resampled(view.batch, np.array([chance.getrandbits(62)])).states[0]
            outcomes = match.dealt.redrawn(match.tables.states[0], imagined, player, chance)
            state = before.clone()
            if (
                state._play_again(outcomes, moves, player)
                and state.view(player).information_state == view.information_state
            ):
                return state
        raise InputError(f"no deal was found that gives player {player} this history")

    def _play_again(self, outcomes: list[int], moves: list[Any], seat: int) -> bool:
        """Deals a round, and makes these moves. Gives whether the rules allowed it."""
        try:
            for outcome in outcomes:
                self.apply_action(outcome)
            assert self._match.dealt
            self._match.is_trusted, unseen = False, self._match.dealt.unseen_action
            for move in moves:
                while self._is_asked(unseen, seat) and not self._allows(move):
                    self.apply_action(unseen)
                if self._allows(move):
                    self.apply_action(move.action)
                elif move.action != unseen:
                    return False
            is_first_move = all(move.action == unseen for move in moves)
            while is_first_move and self._is_asked(unseen, seat):
                self.apply_action(unseen)
        except InputError:
            return False
        return self.current_player() >= 0

    def _allows(self, move: Any) -> bool:
        return move.player == self.current_player() and move.action in self.legal_actions()

    def _is_asked(self, action: int | None, other_than: int) -> bool:
        return 0 <= self.current_player() != other_than and action in self.legal_actions()

    def information_state_tensor(self, player: int | None = None) -> NoReturn:
        raise InputError(NO_TENSOR)

    def current_player(self) -> int:
        if self._match.dealing:
            return pyspiel.PlayerId.CHANCE
        return (
            pyspiel.PlayerId.TERMINAL if self.is_terminal() else int(self._match.tables.states["player"][0])
        )

    def is_terminal(self) -> bool:
        return not self._match.dealing and not self._match.tables.counts[0]

    def _legal_actions(self, player: int) -> list[int]:
        tables = self._match.tables
        return tables.options[0, : tables.counts[0]].tolist()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        odds = self._match.odds
        total = sum(odds.values())
        return [(outcome, ways / total) for outcome, ways in sorted(odds.items())]

    def _apply_action(self, action: int) -> None:
        match = self._match
        if match.dealing:
            match.draw(match.dealing, action)
        elif (
            match.tables.play(checked_actions([action], match.tables)).status[0] == ROUND_OVER
            and not match.one_round
        ):
            match.shuffle()

    def _action_to_string(self, player: int, action: int) -> str:
        match = self._match
        if player == pyspiel.PlayerId.CHANCE:
            return match.dealing.name(action) if match.dealing else f"chance {action}"
        return match.tables.game.action_name(action)

    def returns(self) -> list[float]:
        return margins(self._match.tables.scores * self.is_terminal())[0].tolist()

    def __str__(self) -> str:
        match = self._match
        shown = [str(match.tables.revealed()[0])] if match.tables.states["round"][0] else []
        return "\n".join([*shown, f"History: {self.history()}"])  # some algorithms tell states apart by this


class Observer:
    """One seat's information state as a string, or else its view as a string and the `cards` observation."""

    def __init__(self, game: Game, perfect_recall: bool) -> None:
        self.perfect_recall = perfect_recall
        self.tensor = None if perfect_recall else np.zeros(game.cards_layout.size, np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            view = state._match.view(player)
            self.tensor[:] = view.observation() if view else 0

    def string_from(self, state: SpielState, player: int) -> str:
        if not (view := state._match.view(player)):
            return f"seat {player}"
        if not self.perfect_recall:
            return str(view)
        if state._match.one_round:
            return f"seat {player}{events_text(view.batch.told(latest=True).rows, view.game.event_kinds)}"
        return view.information_state
