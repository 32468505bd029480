"""From files and downloads to who handed in what, and when."""
