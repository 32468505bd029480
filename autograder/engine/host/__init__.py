"""Runs in the command's own process: opens an autograder.zip and starts its workers."""
