"""Playing and watching matches: in a browser, in a terminal and as a GIF."""
