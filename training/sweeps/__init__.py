"""Many runs over a grid of settings."""

from sunwise.configs.moved import released_names

__getattr__ = released_names(__name__)
