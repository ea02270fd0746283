"""The checks of `replay doctor`."""
