"""Lesson + reference + questions -> student version, solution, otter tests and figures."""
