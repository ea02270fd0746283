"""Touches and screens in, steps out."""
