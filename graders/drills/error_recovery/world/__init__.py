"""What this lesson's drills share: scripts, data and ways to judge a run."""
