"""Runs in the warm server and in its confined children, which execute student code."""
