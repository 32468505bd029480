"""Runs a Unit: freezes its tests, and proves that they are sound and that nothing leaks."""
