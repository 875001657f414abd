"""Card drawings and pictures of a table. Environments import none of this until a picture is asked for."""
