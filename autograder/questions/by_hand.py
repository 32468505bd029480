"""The library functions that would do the work of a blank whose point is to build the thing."""

BY_HAND: dict[str, dict[str, str]] = {}
