"""The table of statements, from events and roles."""
