"""Training presets, deck data, and the one reader for files that people type."""

from pathlib import Path

FOLDER = Path(__file__).parent
DECKS = FOLDER / "decks"
RECIPES = FOLDER / "shipped"  # presets that only reproduce the shipped weights


def presets() -> dict[str, Path]:
    """The training presets by name: those to start from, and then the recipes of the shipped weights."""
    return {path.stem: path for folder in (FOLDER, RECIPES) for path in sorted(folder.glob("*.yaml"))}
