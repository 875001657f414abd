"""The requests that the page makes."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from sunwise.app.table.advice import Goal, advise
from sunwise.app.table.legend import legend
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.match import Match
from sunwise.app.table.moves import Cards, Gesture, Message, Small
from sunwise.app.table.replays import Shelf, Study
from sunwise.envs.records import as_line

Language = Literal["en", "ru"]
Step = Annotated[int, Query(ge=0)]


class Choice(Message):
    game: str


class NewMatch(Choice):
    opponents: Annotated[list[str], Field(max_length=16)]
    seat: int = 0
    rules: dict[str, bool | int | str | list[int] | list[str] | None] = Field(default_factory=dict)


class Answer(Message):
    turn: int  # the state that it answers


class Turn(Answer):
    move: Gesture


class Selection(Message):
    cards: Cards
    target: Small | None = None  # a meld, to ask about that one alone


class Position(Message):
    move: int  # the number of the record's action that comes next, from 1


def _state(lobby: Lobby, key: str, shown: dict[str, Any]) -> Response:
    # Replies are plain data already, and FastAPI's own encoder would take longer than the move.
    return JSONResponse(shown | {"saved": lobby.matches.is_saved(key)})


def _with_scenes(match: Match) -> dict[str, Any]:
    return match.as_json() | {"scenes": [scene._asdict() for scene in match.scenes]}


def _opened(lobby: Lobby, match: Match) -> Response:
    key = lobby.matches.add(match)
    return _state(lobby, key, _with_scenes(match) | {"id": key})


def lobby_routes(lobby: Lobby) -> APIRouter:
    routes = APIRouter(prefix="/api/matches")

    @routes.get("")
    def saved_matches() -> Response:
        return JSONResponse({"matches": lobby.matches.listing()})

    @routes.post("")
    def open_match(wanted: NewMatch) -> Response:
        return _opened(lobby, lobby.new_match(wanted.game, wanted.opponents, wanted.seat, wanted.rules))

    @routes.post("/prepare")
    def prepare(wanted: Choice) -> Response:
        return JSONResponse(lobby.prepare(wanted.game))

    return routes


def match_routes(lobby: Lobby) -> APIRouter:
    routes = APIRouter(prefix="/api/matches/{key}")

    @routes.get("")
    def state(key: str) -> Response:
        with lobby.matches.match(key) as match:
            return _state(lobby, key, match.as_json())

    @routes.delete("")
    def close(key: str) -> Response:
        lobby.matches.close(key)
        return JSONResponse({})

    @routes.get("/deck")
    def deck(key: str, language: Language = "en") -> Response:
        with lobby.matches.match(key) as match:
            return JSONResponse(legend(match.game, language))

    @routes.post("/moves")
    def move(key: str, turn: Turn) -> Response:
        with lobby.matches.match(key) as match:
            match.move(turn.move, turn.turn)
            shown = _with_scenes(match)
        return _state(lobby, key, shown)

    @routes.post("/take-back")
    def take_back(key: str, answer: Answer) -> Response:
        with lobby.matches.match(key) as match:
            match.take_back(answer.turn)
            shown = _with_scenes(match)
        return _state(lobby, key, shown)

    @routes.post("/plays")
    def plays(key: str, selection: Selection, turn: int | None = None) -> Response:
        with lobby.matches.match(key) as match:
            match.check_turn(turn)
            offers = [offer.as_json() for offer in match.plays(selection.cards, selection.target)]
            why = None if offers else match.why_not(selection.cards, selection.target)
            return JSONResponse({"offers": offers, "why": why})

    @routes.get("/hint")
    def hint(key: str, goal: Goal = "win", draft: Step = 0, turn: int | None = None) -> Response:
        with lobby.matches.match(key) as match:
            match.check_turn(turn)
            view = match.view_to_move()
        return JSONResponse(advise(match.adviser, view, goal, draft))  # a move need not wait for it

    @routes.get("/record")
    def record(key: str) -> Response:
        with lobby.matches.match(key) as match:
            saved = {"Content-Disposition": f'attachment; filename="{match.game.name}.jsonl"'}
            return Response(as_line(match.record()), headers=saved, media_type="application/jsonl")

    @lru_cache(maxsize=8)
    def study_of(match: Match) -> Study:
        since = match.retry.move - 1 if match.retry else 0
        return Study(match.record(), match.adviser, match.seat, since)  # refused until the match is over

    def study(key: str) -> Study:
        with lobby.matches.match(key) as match:
            return study_of(match)

    routes.include_router(_study_routes("/replay", study, lobby))
    return routes


def shelf_routes(shelf: Shelf, lobby: Lobby) -> APIRouter:
    """`lobby` holds the positions that are tried again."""

    def study(index: int) -> Study:
        return shelf.study(index)

    return _study_routes("/api/replays/{index}", study, lobby)


def _study_routes(prefix: str, find: Callable[..., Study], lobby: Lobby) -> APIRouter:
    """The same for a file's record and for a finished match of this table's own."""
    routes, found = APIRouter(prefix=prefix), Depends(find)

    @routes.get("")
    def position(
        step: Step = 0,
        seat: int | None = None,
        move: Annotated[int | None, Query(ge=1)] = None,
        scored: bool = False,
        hint: bool = True,
        study: Study = found,
    ) -> Response:
        replay = study.replay(seat)
        step = step if move is None else replay.step_before(move, scored)
        return JSONResponse(
            replay.position(step) | {"hint": replay.hint(step, study.adviser) if hint else None}
        )

    @routes.get("/deck")
    def deck(language: Language = "en", study: Study = found) -> Response:
        return JSONResponse(legend(study.record.game, language))

    @routes.get("/hint")
    def hint(
        step: Step = 0, seat: int | None = None, goal: Goal = "win", draft: Step = 0, study: Study = found
    ) -> Response:
        return JSONResponse({"hint": study.replay(seat).hint(step, study.adviser, goal, draft)})

    @routes.get("/review")
    def review(goal: Goal = "win", seat: int | None = None, study: Study = found) -> Response:
        return JSONResponse(study.review(goal, seat))

    @routes.post("/tries")
    def try_again(position: Position, request: Request, study: Study = found) -> Response:
        original = request.path_params.get("key")
        return _opened(lobby, lobby.try_again(study.record, position.move, study.adviser, original))

    return routes
