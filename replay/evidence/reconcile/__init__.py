"""Holding a node against the windows above it and the pixels at its place."""
