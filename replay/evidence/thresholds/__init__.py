"""The thresholds of `evidence`, each with its reason."""
