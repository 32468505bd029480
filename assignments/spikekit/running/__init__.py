"""Runs a saved file against the tests. Grading, `otter run` and the export all use this code."""
