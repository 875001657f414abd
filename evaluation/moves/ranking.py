"""Puts a trial's moves in order, gives each its reason, and picks the few that a player needs to see."""

from typing import NamedTuple

from sunwise.agents.search.rollouts import Move
from sunwise.evaluation.moves.reasons import reasons_of
from sunwise.evaluation.moves.trials import Figures, Trial
from sunwise.evaluation.moves.wording import BETTER, Fact, Reason
from sunwise.evaluation.statistics import Distribution, Estimate, after_selection

SHORTLIST = 3  # groups of near twins; the move that tempts most may be one more


class MoveValue(NamedTuple):
    """One move and its value. Each `Estimate` has a 95% interval over the sampled deals.

    Losses are measured against the best move, on the same deals.
    """

    actions: Move
    name: str
    margin: Estimate  # of this round, as `reward="margin"` pays it
    match: Estimate  # the chance of winning the match; a win that k seats share counts 1/k
    loss: Estimate
    match_loss: Estimate
    clear: bool  # whether it is worse than the best beyond noise; for the best move, whether the next one is
    reason: Reason | None  # why it is worse than the best move; for that, what it does that others do not
    outcomes: Distribution  # each margin that it led to, with its probability
    verdict: str | None  # "won", "shared" or "lost", if it settles the match


class Ranking:
    """Moves go by their index in the trial, where the policy's likeliest come first."""

    def __init__(self, trial: Trial, reward: str) -> None:
        self.trial, self.reward, self.hook = trial, reward, reasons_of(trial.view.game)
        self.values = [trial.value(move) for move in range(len(trial.moves))]
        top, *others = sorted(range(len(self.values)), key=self._rank, reverse=True)
        losses = {move: trial.loss(move, top) for move in others}
        # The top one was picked on these very samples, from all the moves that it does not clearly beat.
        self.contenders = 1 + sum(loss.of(reward).low <= 0 < loss.of(reward).high for loss in losses.values())
        level = [top, *(move for move in others if not self._is_clear(move, top, losses[move]))]
        self.best = min(level, key=lambda move: (self.hook.oddness(trial.view, trial.moves[move]), move))
        self.order = [self.best, *(move for move in (top, *others) if move != self.best)]

    def _tier(self, move: int) -> int:
        """A sure loss comes last whatever the goal, and for the match a sure win comes first."""
        verdict = self.trial.verdict(move)
        return -1 if verdict == "lost" else int(verdict == "won" and self.reward == "win")

    def _rank(self, move: int) -> tuple[int, float, float]:
        margin, match = self.values[move]
        return self._tier(move), round(match.value, 4) if self.reward == "win" else 0, margin.value

    def _deciding(self, loss: Figures) -> str:
        """Points decide between equal chances of winning the match."""
        return self.reward if round(loss.match.value, 4) else "margin"

    def _is_clear(self, move: int, best: int, loss: Figures) -> bool:
        return self._tier(move) < self._tier(best) or loss.of(self._deciding(loss)).low > 0

    def _row(self, move: int, value: Figures, loss: Figures, clear: bool, reason: Reason | None) -> MoveValue:
        trial, actions = self.trial, self.trial.moves[move]
        name = self.hook.name(trial.view, actions)
        return MoveValue(
            actions, name, *value, *loss, clear, reason, trial.distribution(move), trial.verdict(move)
        )

    def rows(self) -> list[MoveValue]:
        """Best first. Of level moves, the natural one is the best."""
        trial, best, rows = self.trial, self.best, []
        for move in self.order[1:]:
            loss = Figures(*(after_selection(each, self.contenders) for each in trial.loss(move, best)))
            is_clear = self._is_clear(move, best, loss)
            reward = self.reward if self._tier(move) != self._tier(best) else self._deciding(loss)
            reason = trial.reason(move, best, reward, is_clear)._replace(other=Fact("best_move"))
            rows.append(self._row(move, self.values[move], loss, is_clear, reason))
        margin, match = (after_selection(each, self.contenders) for each in self.values[best])
        value = Figures(margin, match._replace(low=max(match.low, 0.0)))
        first = self._row(best, value, trial.loss(best, best), all(row.clear for row in rows[:1]), None)
        return [first._replace(reason=self._praise(first, rows)) if rows else first, *rows]

    def _tempting(self, rows: list[MoveValue]) -> MoveValue:
        return max(rows, key=lambda row: self.hook.appeal(self.trial.view, row.actions))

    def _deed(self, level: MoveValue) -> Fact | None:
        """Something that the best move does and a level one does not. It explains no gap, but it is true."""
        tried = (self.trial.tried(move) for move in (self.trial.moves.index(level.actions), self.best))
        deeds = [each for each in self.hook.causes(self.trial.view, *tried) if each.facts[0].is_active]
        return max(deeds, key=lambda each: each.points).facts[0] if deeds else None

    def _praise(self, best: MoveValue, rows: list[MoveValue]) -> Reason:
        """What the best move does that a clearly worse one does not, and then which move is as good."""
        view, hook = self.trial.view, self.hook
        likeness = hook.likeness(view, best.actions)
        unlike = (row for row in rows if not row.clear and hook.likeness(view, row.actions) != likeness)
        level, worse, tempting = (
            next(unlike, None),
            [row for row in rows if row.clear],
            self._tempting([best, *rows]),
        )
        foils = [tempting] if tempting is not best and tempting.clear else []
        foils += worse[:SHORTLIST]
        leads = [(row, row.reason.facts[0]) for row in foils if row.reason]
        if hook.appeal(view, best.actions):  # what it does comes before what it avoids
            leads.sort(key=lambda each: not each[1].is_active)
        foil = next((row for row, lead in leads if lead.key != "unexplained"), None) or (level or rows[0])
        assert foil.reason
        reason = foil.reason._replace(side=BETTER, other=hook.gist(view, foil.actions))
        if not foil.clear and (deed := self._deed(foil)):
            level, reason = foil, reason._replace(facts=(deed,))
        if level and reason.facts[0].key != "level":
            reason = reason._replace(
                facts=(*reason.facts, Fact(("also_level"), {"name": hook.gist(view, level.actions)}))
            )
        return reason

    def shortlist(self, rows: list[MoveValue]) -> list[list[int]]:
        """Groups of near twins, by their places in `rows`."""
        groups: dict[object, list[int]] = {}
        for place, row in enumerate(rows):
            groups.setdefault(self.hook.likeness(self.trial.view, row.actions), []).append(place)
        tempting = rows.index(self._tempting(rows))
        return [group for at, group in enumerate(groups.values()) if at < SHORTLIST or tempting in group]
