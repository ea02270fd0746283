"""The small Device protocol, and Android behind it."""
