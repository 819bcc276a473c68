"""What this project's drills share: agents to test, and the trial of a test."""
