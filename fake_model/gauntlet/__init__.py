"""Tests any agent from outside: by what it sends, what it prints and how it exits."""
