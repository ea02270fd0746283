"""Keeping secrets and masked text out of a recording."""
