"""The recordings that lessons load."""
