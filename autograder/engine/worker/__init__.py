"""Runs in a worker, which holds the tests, compares answers and enforces the limits."""
