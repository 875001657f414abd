"""One training run: its folder, its records and its resumable state."""

from sunwise.configs.moved import released_names

__getattr__ = released_names(__name__)
