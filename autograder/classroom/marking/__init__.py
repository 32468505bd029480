"""The marking page: a local web server over the gradebook."""
