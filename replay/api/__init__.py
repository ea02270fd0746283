"""The steps as Python methods."""
