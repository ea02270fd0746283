"""Faults of layout, language and accessibility that one screen shows. The checks need no device and no clock."""
