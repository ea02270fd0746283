"""Errors, limits, safe files and text: what every other package may use."""
