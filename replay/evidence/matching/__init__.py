"""Which control of a live tree is the one that was touched on a recorded tree."""
