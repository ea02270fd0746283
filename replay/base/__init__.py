"""Errors, settings and limits."""
