"""The networks that agents play by, their files, and the shipped weights."""
