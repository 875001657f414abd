"""Users' own code: loading it by name, and telling whether it has changed."""
