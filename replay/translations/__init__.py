"""An app's own strings in each of its languages, from its APKs or its catalogues."""
