"""Touches and screens in, steps out; and repairs to a recording."""
