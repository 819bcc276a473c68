"""The drills of project 1."""
