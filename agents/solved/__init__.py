"""The equilibrium of a small fishing game as an agent: its keys, its file and its play."""
