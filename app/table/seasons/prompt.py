"""Seasons in words, for a language model. A play takes several actions, as it does in the engine."""

from collections import Counter

from sunwise.app.table.prompt import Prompter
from sunwise.envs import View
from sunwise.envs.art.artist import Board
from sunwise.envs.art.calendar import SEASONS, SUITS
from sunwise.envs.core.events import Event
from sunwise.envs.seasons import actions
from sunwise.envs.seasons.cards import FACES, FIRST_HOLIDAY, MONTHS, WILD
from sunwise.envs.seasons.play import played_card
from sunwise.envs.seasons.view import SeasonsView


class SeasonsPrompter(Prompter):
    def _season(self, season: int) -> str:
        return SEASONS[self.language][season]

    def scoring(self) -> list[str]:
        rules, points = self.game.rules[0], self.game.deck.points.model_dump()
        holidays = [
            self.say(
                "prompt.between",
                card=self.card(face).rpartition(" (")[0],
                before=(gap - 1) % MONTHS + 1,
                after=gap + 1,
            )
            for face, gap in enumerate(rules["gap"].tolist(), FIRST_HOLIDAY)
        ]
        lines = [
            f"- {self.say(f'line.{line}')}: {points[line]:+d}. {self.say(f'counts.{line}')}"
            for line in self.game.lines
        ]
        return [self.say("prompt.cards", holidays=self.listed(holidays)), self.say("help.lines"), *lines]

    def told(self, view: View, event: Event, **fields: object) -> str:
        if event.kind in ("draw", "open", "steal") and event.action is not None:
            return super().told(view, event._replace(kind="action"), move=self._opening(event.action))
        return super().told(view, event._replace(kind="add") if event.kind == "play" else event)

    def position(self, view: SeasonsView, board: Board) -> list[str]:
        lines = [self.say("prompt.round", round=board["round"])]
        for seat, own in enumerate(board["seats"]):
            hidden = [
                self.say("prompt.face_down", count=count, season=self._season(back))
                for back, count in Counter(own["hidden"]).items()
            ]
            top = "" if own["stock_back"] is None else self._season(own["stock_back"])
            lines += [
                self.say(
                    "prompt.out" if own["out"] else "prompt.total",
                    seat=self.seat(view, seat),
                    total=own["total"],
                    season=self._season(own["season"]),
                ),
                self.say("prompt.hand", cards=self.listed([*map(self.card, own["hand"]), *hidden])),
                self.say("prompt.stock" if top else "prompt.no_stock", count=own["stock"], season=top),
                self.say("prompt.pile", cards=self.cards(own["pile"])),
            ]
            for meld in own["melds"]:
                cards = (
                    self.card(card) + f" ={month}" * bool(month)
                    for card, month in zip(meld["cards"], meld["stands"], strict=True)
                )
                lines.append(self.say("prompt.meld", number=meld["index"] + 1, cards=self.listed(cards)))
        if view.legal_actions:
            lines.append(self.say(f"prompt.phase.{view.phase}", number=view.record["target"] + 1))
            lines += [] if view.dug is None else [self.say("prompt.dug", card=self.card(view.dug))]
        return lines

    def _opening(self, action: int) -> str:
        """An action that names no card in hand."""
        if action < actions.TAKE:
            return self.say("prompt.do.draw", season=self._season(action - actions.STOCK))
        if action < actions.NEW_SET:
            suit, month = divmod(action - actions.NEW_RUN, MONTHS)
            return self.say("prompt.do.run", card=f"{SUITS[self.language][suit]} {month + 1}")
        if action < actions.OPEN:
            return self.say("prompt.do.set", month=action - actions.NEW_SET + 1)
        if action < actions.STEAL:
            return self.say("prompt.do.lay", number=action - actions.OPEN + 1)
        return self.say("prompt.do.steal", card=self.card(FACES * ((action - actions.STEAL) // 2) + WILD))

    def move(self, view: SeasonsView, action: int) -> str:
        if actions.TAKE <= action < actions.TAKE_DEEPER:
            return self.say("prompt.do.take", card=self.card(action - actions.TAKE))
        if actions.TAKE_DEEPER <= action < actions.DISCARD:
            return self.say("prompt.do.deeper", card=self.card(FACES * (action - actions.TAKE_DEEPER) + WILD))
        if actions.DISCARD <= action < actions.NEW_RUN:
            return self.say("do.discard", cards=self.card(action - actions.DISCARD))
        if action == actions.COMMIT:
            return self.say("prompt.do.commit")
        if action >= actions.PLAY:
            card = self.card(played_card(view.record, self.game.rules[0], action))
            return self.say("prompt.do.add" if action < actions.PLAY_LOW else "prompt.do.add_low", card=card)
        if action >= actions.STEAL:
            meld, month = (
                view.record[name][action - actions.STEAL] + 1 for name in ("wild_meld", "wild_month")
            )
            return self.say("prompt.do.from", move=self._opening(action), month=month, number=meld)
        return self._opening(action)
