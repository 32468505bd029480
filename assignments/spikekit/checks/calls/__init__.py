"""The two sides of a call to a student's function, and the data that passes between them."""
