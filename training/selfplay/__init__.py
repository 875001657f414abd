"""The collector and the league, which know no algorithm."""

from sunwise.configs.moved import released_names

__getattr__ = released_names(__name__)
