"""One training run: its folder, its records and its resumable state."""
