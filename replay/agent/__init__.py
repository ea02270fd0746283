"""Tests written by a coding agent, over the Model Context Protocol."""
