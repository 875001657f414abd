"""The fishing games' cards and table, drawn."""
