"""The recorded screens and outcomes that back a scenario's steps, and their files."""
