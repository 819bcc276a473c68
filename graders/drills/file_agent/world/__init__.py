"""What this project's drills share: a job, and folders with traps in them."""
