"""What a student calls: checks, progress, the export and figures."""
