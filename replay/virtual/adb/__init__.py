"""The adbd wire protocol, its services, and what can go wrong on the way."""
