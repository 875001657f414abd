"""The collector and the league, which know no algorithm."""
