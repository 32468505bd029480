"""What is written from the gradebook: sheets, feedback and the report."""
