"""What can be known about scenarios with no device: `replay check`, and the check before a run."""
