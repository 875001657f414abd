"""Other people's players: programs, OpenSpiel's search, and what is checked of a user's bot."""
