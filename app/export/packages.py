"""The files of an export, by their paths in its folder."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2

from sunwise.app.export import matches
from sunwise.app.export.engine import ERRORS, Exporter
from sunwise.app.export.functions import library_of
from sunwise.app.export.linking import Linker
from sunwise.app.export.machine_code import PREFIX, WASM, object_code, offsets_of
from sunwise.app.export.opponent import Opponent
from sunwise.app.table.words import STATIC, page_labels
from sunwise.envs import CardEnv, Game
from sunwise.envs.art.calendar import LANGUAGES
from sunwise.envs.art.decks import DeckArt, deck_svgs
from sunwise.envs.records import as_line

FILES = Path(__file__).with_name("files")
_FROM_THE_TABLE = "cards.css", "dom.js", "icon.svg"
_TYPES = {
    "one": "number",
    "flag": "boolean",
    "maybe": "number | null",
    "list": "number[]",
    "lists": "number[][]",
}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FILES),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)


def _camel(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def _words(game: Game, language: str) -> dict[str, list[str]]:
    art, labels = DeckArt(game, language), page_labels(language)
    own = {each["key"]: each["name"] for each in art.artist.legend(game, language).get("combinations", ())}
    return {
        "cards": [art.name(card) for card in range(game.num_cards)],
        "actions": [name for name, _ in game.hook("exporter").actions(game, language)],
        "lines": [own.get(line) or labels.get(f"line.{line}", line) for line in game.lines],
    }


def _record_head(game: Game) -> dict[str, Any]:
    env = CardEnv(game)
    env.reset(seed=0)
    return json.loads(as_line(env.record())) | {"names": [], "rounds": []}


def _licence() -> str:
    return metadata.distribution("sunwise").read_text("licenses/LICENSE") or ""


def package(opponent: Opponent, name: str, linker: Linker) -> dict[str, bytes | str]:
    """`name` is what the page and the records call the opponent."""
    game, library = opponent.thinker.game, library_of(opponent, packs=linker.triple == WASM)
    engine: Exporter = game.hook("exporter")
    code, fields = object_code(library, linker.triple), [*matches.FIELDS, *engine.fields]
    linked = linker.link(code, [PREFIX + function.name for function in library.functions])
    words, facts = {language: _words(game, language) for language in LANGUAGES}, engine.facts(game)

    def filled(template: str, **more: Any) -> str:
        return _TEMPLATES.get_template(f"{template}.jinja").render(
            game=game, fields=fields, errors=ERRORS, **more
        )

    files: dict[str, bytes | str] = {linker.output: linked, "LICENSE": _licence()}
    if linker.triple != WASM:
        return files | {
            "sunwise.o": code,
            "sunwise.h": filled("sunwise.h", functions=library.functions, parts=matches.PARTS),
            "names.json": json.dumps(words, ensure_ascii=False, indent=1),
            "example.c": (FILES / "example.c").read_bytes(),
            "README.md": filled("README-c.md", linker=linker),
        }
    offsets, art = offsets_of(library), DeckArt(game)
    facts |= {
        "title": game.title,
        "players": game.players,
        "opponent": name,
        "record": _record_head(game),
        "keptBytes": offsets[library.kept],
        "matchBytes": offsets[-1],
        "errors": list(ERRORS.items()),
        "fields": [{"name": _camel(each.name), "shape": each.shape, "words": each.words} for each in fields],
        "eventKinds": game.event_kinds,
        "actionCards": [card for _, card in engine.actions(game, "en")],
        "pictures": {"card": art.cards, "back": art.backs},
        "words": words,
    }
    manifest = {
        "name": f"sunwise-{game.name}",
        "version": "1.0.0",
        "private": True,
        "license": "MIT",
        "type": "module",
    }
    pictures = ((language, deck_svgs(DeckArt(game, language))) for language in LANGUAGES)
    copied = "index.js", "index.html", *(f"page/{each.name}" for each in (FILES / "page").iterdir())
    return (
        files
        | {path: (FILES / path).read_bytes() for path in copied}
        | {f"page/{each}": (STATIC / each).read_bytes() for each in _FROM_THE_TABLE}
        | {f"cards/{language}-{card}.svg": svg for language, svgs in pictures for card, svg in svgs.items()}
        | {
            "facts.js": f"export default {json.dumps(facts, ensure_ascii=False)};\n",
            "index.d.ts": filled("index.d.ts", facts=facts, camel=_camel, types=_TYPES),
            "package.json": json.dumps(manifest | {"main": "index.js", "types": "index.d.ts"}, indent=2),
            "README.md": filled("README-js.md"),
        }
    )
