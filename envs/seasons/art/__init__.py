"""The Seasons cards and table, drawn."""
