"""Training presets, deck data, and the one reader for files that people type."""

from pathlib import Path

from sunwise.configs import moved  # noqa: F401 - every package of ours imports this one

FOLDER = Path(__file__).parent
DECKS = FOLDER / "decks"


def presets() -> dict[str, Path]:
    """The shipped training presets, by name."""
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}
