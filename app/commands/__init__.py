"""A module for each command. Each imports what it needs as it runs, so that --help is quick."""
