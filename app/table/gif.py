"""A recorded match as an animated GIF."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image

from sunwise.app.table.moves import Scene
from sunwise.app.table.replays import Replay
from sunwise.app.table.words import endings_in_words, in_words
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.io.writing import new_path, write_new
from sunwise.envs.art.decks import DeckArt
from sunwise.envs.art.pictures import draw_board, seat_labels

MOVE_MS, SCORE_MS = 900, 3000
MAX_FRAMES = 1000  # the encoder keeps them all in memory


def _pictures(replay: Replay, scenes: Sequence[Scene]) -> Iterator[Image.Image]:
    game, names = replay.record.game, seat_labels(replay.record.names)
    art = DeckArt(game)
    for board, event in scenes:
        caption = in_words("did", event, game.name, names, art.name)
        if "totals" in event:
            caption = " ".join([f"{caption}.", *endings_in_words(event, game.name, names)])
        yield draw_board(art, board, replay.record.names, caption, event.get("points", ()))


def write_gif(replay: Replay, path: Path, round: int | None = None) -> int:
    """Writes a new file of the whole match or one round, and counts its frames."""
    scenes, path = replay.scenes, new_path(path)
    if round is not None:
        whole_number("round", round, 1, len(replay.record.rounds))
        scenes = [scene for scene in scenes if scene.board["round"] == round]
    if len(scenes) > MAX_FRAMES:
        raise InputError(f"{len(scenes):,} frames are more than a GIF's {MAX_FRAMES:,}; choose one --round")

    # One palette for all frames keeps colours steady, and lets the encoder store only what changes.
    samples = list(_pictures(replay, scenes[:: max(len(scenes) // 6, 1)]))
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for place, sample in enumerate(samples):
        strip.paste(sample, (0, place * sample.height))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    frames = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in _pictures(replay, scenes))
    durations, data = [SCORE_MS if "totals" in event else MOVE_MS for _, event in scenes], BytesIO()
    next(frames).save(data, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    write_new(path, data.getvalue())
    return len(scenes)
