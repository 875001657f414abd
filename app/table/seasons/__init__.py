"""Seasons' moves and rules, as the table shows them."""
