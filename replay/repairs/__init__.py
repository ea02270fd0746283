"""Repairs to a recording: a run proposes them, and a person accepts them."""
