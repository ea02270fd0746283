"""Converting Maestro flows into scenarios."""
