"""The drills of project 2."""
