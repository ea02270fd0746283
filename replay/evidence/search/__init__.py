"""Finding the one control that a target means, or where to scroll for it."""
