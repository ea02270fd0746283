"""JavaScript as Maestro runs it: the `script` step and condition, their engine, and what a script may ask of it."""
