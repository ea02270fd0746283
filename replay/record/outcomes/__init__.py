"""Writing a recorded step's outcome, and revising it by later readings and runs."""
