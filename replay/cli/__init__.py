"""The `replay` command, one module a subcommand."""
