"""Search, beliefs about hidden cards, and the value of a move."""
