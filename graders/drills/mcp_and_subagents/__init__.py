"""The drills of project 3."""
