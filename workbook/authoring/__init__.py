"""Builds `lessons/` from `solutions/`, and verifies both with stock nbgrader."""
