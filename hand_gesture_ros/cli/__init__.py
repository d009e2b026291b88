"""The `hand-gesture` command."""
