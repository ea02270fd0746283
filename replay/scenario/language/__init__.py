"""The YAML form of the step definitions: reading, writing, the JSON Schema and the reference page."""
