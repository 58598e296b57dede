"""The rulebook file: its schema, and how files are read, merged and checked against it."""
