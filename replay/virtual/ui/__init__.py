"""A small view toolkit: layout in dp, drawing, and the accessibility tree."""
