"""Reads and runs a saved file: its cells, statements, magics and written answers."""
