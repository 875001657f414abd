"""The fishing games' moves and rules, as the table shows them."""
