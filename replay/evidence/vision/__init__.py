"""Finding by pixels what the tree cannot single out."""
