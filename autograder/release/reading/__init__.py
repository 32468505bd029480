"""Reads a lesson's sources and the course's settings, and joins them into a Unit."""
