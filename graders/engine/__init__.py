"""Plays a drill to a verdict. It shows and stores nothing."""
