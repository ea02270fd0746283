"""The device shell and its commands."""
