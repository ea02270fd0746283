"""What each kind of step does. `registry` maps a step's class to its function."""
