"""The steps that put text into a field, a row of code boxes or a pad."""
