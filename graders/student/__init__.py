"""What a student calls in a notebook: check, hint, solution, reference, predict and progress."""
