"""What a step changed, and whether a live step changed the same."""
