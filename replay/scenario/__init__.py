"""Scenarios and settings on disk: their steps, their YAML, their snapshots and their checks."""
