"""Makes the files of a release, and puts them in place."""
