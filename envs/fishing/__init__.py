"""The engine of the fishing games, in which a played card captures table cards of its month."""
