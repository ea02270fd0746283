"""The `call` step, which runs a Python function of the project."""
