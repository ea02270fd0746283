"""Targets: what their keys mean on a screen, and which keys the recorder writes for a control."""
