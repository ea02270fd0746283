"""The Device protocol, the pool that opens devices, and one package for each back end."""
