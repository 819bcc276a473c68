"""Turns a student's answers to lessons 5 and 6, and to the projects, into a project."""
