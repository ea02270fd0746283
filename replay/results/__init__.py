"""Saved runs: their files, their summary and their HTML page. It only reads events."""
