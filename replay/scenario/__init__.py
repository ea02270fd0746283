"""Scenarios on disk: steps, YAML, the snapshot store and format versions."""
