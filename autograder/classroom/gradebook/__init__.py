"""The store of results and marks, and scores as pure functions of it."""
