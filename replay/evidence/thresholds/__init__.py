"""Every number that a verdict depends on, each with its reason."""
