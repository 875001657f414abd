"""A fishing game in words, for a language model."""

from typing import Any

from sunwise.app.table.prompt import Prompter
from sunwise.app.table.turns import moves_of
from sunwise.envs.art.artist import Board
from sunwise.envs.art.calendar import month_name
from sunwise.envs.compile.bits import members
from sunwise.envs.fishing.view import FishingView


class FishingPrompter(Prompter):
    def card(self, card: int) -> str:
        return f"{super().card(card)} ({month_name(card // 4 + 1, self.language)})"

    def scoring(self) -> list[str]:
        legend, name = self.artist.legend(self.game, self.language), super().card
        lines = [self.say("prompt.cards")]
        for month in sorted({card // 4 for card in members(self.game.rules["in_play"][0])}):
            cards = []
            for card in range(4 * month, 4 * month + 4):
                marks = [self.word("kind", kind) for kind in legend["kinds"][card]]
                marks += [
                    self.say("prompt.worth", points=points) for points in [legend["values"][card]] if points
                ]
                cards.append(f"{name(card)} [{self.listed(marks)}]")
            lines.append(f"- {month_name(month + 1, self.language)}: {self.listed(cards)}")
        combinations = [each for each in legend["combinations"] if each["in_play"]]
        return [
            *lines,
            self.say("prompt.combinations"),
            *(self._combination(each, combinations) for each in combinations),
        ]

    def _combination(self, own: dict[str, Any], every: list[dict[str, Any]]) -> str:
        needs = [self.say("prompt.trumps")] if own["trump"] else list(map(self.card, own["cards"]))
        needs += [f"{own['need']} × {self.word('kind', own['kind'])}"] if own["need"] else []
        fellows = [other["name"] for other in every if own["group"] and other["group"] == own["group"]]
        notes = [
            self.say("prompt.worth", points=own["points"]),
            own["further"] and self.say("further", points=own["further"]),
            own["once_continued"] and self.say("once_continued", points=own["once_continued"]),
            len(fellows) > 1 and self.say("best_of", names=self.listed(fellows)),
            own["spoiled_by"] and self.say("spoiled_by", names=self.cards(own["spoiled_by"])),
        ]
        return (
            f"- {own['name']}: {self.listed(needs)}; {'; '.join(note.rstrip('.') for note in notes if note)}"
        )

    def position(self, view: FishingView, board: Board) -> list[str]:
        lines = [
            self.say(
                "prompt.round",
                dealer=self.seat(view, view.dealer),
                **{key: board[key] for key in ("round", "rounds", "stock")},
            )
        ]
        if board["trump"]:
            lines.append(self.say("prompt.trump", month=month_name(board["trump"], self.language)))
        lines.append(self.say("prompt.table", cards=self.cards(board["table"])))
        names = [each["name"] for each in self.artist.legend(self.game, self.language)["combinations"]]
        for seat, own in enumerate(board["seats"]):
            made = [
                f"{name} {row['points']}{'?' * ('unsure' in row)}"
                for name, row in zip(names, own["progress"], strict=True)
                if row["points"]
            ]
            hidden = self.say("prompt.hidden", count=len(own["hidden"]))
            lines += [
                self.say("prompt.total", seat=self.seat(view, seat), total=own["total"]),
                self.say("prompt.hand", cards=self.cards(own["hand"]) if seat == view.seat else hidden),
                self.say("prompt.captures", cards=self.cards(own["captures"])),
                self.say("prompt.made", combinations=self.listed(made), points=own["points"]),
            ]
        own = board["seats"][view.seat]
        if view.legal_actions and view.phase != "play":
            card = "" if view.pending is None else self.card(view.pending)
            points = own["declaring" if view.phase == "reaping" else "stake"]
            lines.append(self.say(f"prompt.phase.{view.phase}", card=card, points=points))
        return lines

    def move(self, view: FishingView, action: int) -> str:
        event = moves_of(self.game).offer(view, [action]).event
        return self.say(f"do.{event['verb']}", cards=self.cards(event.get("cards", ())))
