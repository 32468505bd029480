"""A module for each learning management system (LMS)."""
