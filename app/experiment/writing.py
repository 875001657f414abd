"""Writes a task's folder: its page, and the calls that it asks about."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sunwise.app.table.legend import legend
from sunwise.app.table.words import STATIC, page_words, phrase
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import fold
from sunwise.configs.io.writing import new_folder, write_folder
from sunwise.envs import Game, make_game
from sunwise.envs.art.boards import read_board
from sunwise.envs.art.calendar import LANGUAGES
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.risk.choices import FORMAT, TRIALS
from sunwise.evaluation.risk.design import TRIALS as USUAL_TRIALS
from sunwise.evaluation.risk.design import choose_calls

FILES = Path(__file__).with_name("files")
_FROM_THE_TABLE = "cards.css", "dom.js", "icon.svg", "outcomes.js"


def _words(game: Game, language: str) -> dict[str, Any]:
    known = legend(game, language)
    answers = {answer: phrase(f"do.{answer}", game.name, language) for answer in ("stop", "continue")}
    kinds = {
        key.removeprefix("kind."): text
        for key, text in page_words(language).items()
        if key.startswith("kind.")
    }
    own = {key: known[key] for key in ("names", "months", "combinations", "drawings", "ranks")}
    return own | {"answers": answers, "kinds": kinds}


def write_task(
    out: str | Path,
    game: str = "dovolno",
    trials: int = USUAL_TRIALS,
    show_odds: bool = False,
    seed: int = 0,
    *,
    rules: Mapping[str, Any] | None = None,
    agent: Any = None,
    language: str | None = None,
    progress: Progress | None = None,
) -> Path:
    """Writes an experiment into a new folder: index.html runs it, and trials.json describes its calls.

    Args:
        trials: how many real calls each participant answers.
        show_odds: shows the outcomes of continuing at each call.
        rules: rule options, `players` among them.
        agent: who plays up to each call, and on from it. Default: `ppo`.
        language: `en` or `ru`. By default each participant gets their browser's.
    """
    folder, table = new_folder(out), make_game(game, **(rules or {}))
    if language is not None and (language := fold(language)) not in LANGUAGES:
        raise InputError(unknown("language", language, LANGUAGES))
    design = choose_calls(table, trials, seed, agent, progress)
    calls, shown = [gamble.model_dump(exclude_none=True) for gamble in design.gambles], []
    for at, (view, call) in enumerate(zip(design.views, calls, strict=True)):
        call["id"] = call["id"] if at < design.practice else int(call["id"])
        keys = "id", "stop", "points", *["outcomes"] * (show_odds or at < design.practice)
        shown.append({key: call[key] for key in keys} | {"board": read_board(view)})
    name = "task-" + hashlib.sha256(json.dumps([calls, show_odds]).encode()).hexdigest()[:10]
    options = table.options.model_dump(mode="json", exclude={"deck"})
    facts = {"format": FORMAT, "task": name, "game": table.name, "rules": options, "show_odds": show_odds}
    stakes = {
        key: table.rules[key].item()
        for key in ("loser_pays", "penalty", "has_call_bonus", "doubling_from", "dealer_points")
    }
    page = facts | {
        "language": language,
        "stakes": stakes,
        "practice": shown[: design.practice],
        "trials": shown[design.practice :],
    }
    page["words"] = {each: _words(table, each) for each in LANGUAGES}
    described = facts | {"seed": seed, "agent": design.agent, "trials": calls[design.practice :]}
    files: dict[str, bytes | str] = {
        path.relative_to(FILES).as_posix(): path.read_bytes() for path in FILES.rglob("*") if path.is_file()
    }
    files |= {each: (STATIC / each).read_bytes() for each in _FROM_THE_TABLE}
    files |= {
        TRIALS: json.dumps(described),
        "calls.js": f"export default {json.dumps(page, ensure_ascii=False)};\n",
    }
    return write_folder(folder, files)
